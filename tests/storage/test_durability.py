"""Real processes that are killed, run out of space, or share a gallery."""

import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from helpers import COMMAND, errors, json_lines, run, save_people, save_walk, walk_array
from topogait import Gallery
from topogait.storage.database import sqlite_uri


def start(*arguments):
    return subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.PIPE, text=True)


def assert_whole(path):
    assert Gallery(path).identify(walk_array(0, 2))[0].candidates[0].name == "ada"
    assert Gallery(path).people().items() >= {"ada": 2, "bo": 2, "cy": 2}.items()
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("delay_s", [0, 0.01, 0.04])
@pytest.mark.parametrize("command", ["enroll", "rebuild"])
def test_a_kill_in_the_middle_of_a_write_loses_nothing(gallery, tmp_path, command, delay_s):
    walks = [save_walk(tmp_path / f"{take}.npz", 5, take) for take in range(3)]
    calls = {
        "enroll": ["enroll", gallery.path, *walks, "--name", "di"],
        "rebuild": ["gallery", "rebuild", gallery.path, "--set", "vectoriser.columns=12"],
    }
    with start(*calls[command]) as process:
        while not (tmp_path / "gallery.db-journal").exists():
            assert process.poll() is None
            time.sleep(0.0002)
        time.sleep(delay_s)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert_whole(gallery.path)


def test_a_full_disk_loses_nothing(gallery, tmp_path):
    limit = gallery.path.stat().st_size + 20_000
    walk = save_walk(tmp_path / "di.npz", 5)
    done = run(
        "enroll",
        gallery.path,
        walk,
        "--name",
        "di",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert done.returncode == 1
    assert [str(gallery.path) in line for line in errors(done)] == [True]
    assert_whole(gallery.path)


def test_a_failed_output_leaves_the_old_one(tmp_path):
    walk, out = save_walk(tmp_path / "a.npz", 0), tmp_path / "out.npz"
    run("signature", walk, "--out", out)
    before = out.read_bytes()
    done = run(
        "signature",
        walk,
        walk,
        "--out",
        out,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2),
    )
    assert done.returncode == 1
    assert out.read_bytes() == before
    assert sorted(tmp_path.iterdir()) == [walk, out]


def test_writers_that_race_to_create_a_gallery_all_land(tmp_path):
    people = save_people(tmp_path / "people", people=4, takes=2)
    writers = [
        start("enroll", tmp_path / "new.db", folder, "--name", folder.name)
        for folder in people.iterdir()
    ]
    assert [writer.communicate() and writer.returncode for writer in writers] == [0] * 4
    assert Gallery(tmp_path / "new.db").people() == {f"p{seed}": 2 for seed in range(4)}


def test_readers_get_answers_while_others_write(gallery, tmp_path):
    walks = [save_walk(tmp_path / f"{seed}.npz", seed) for seed in (5, 6, 7)]
    writers = [start("enroll", gallery.path, walk, "--name", walk.stem) for walk in walks]
    while any(writer.poll() is None for writer in writers):
        assert gallery.identify(walk_array(0, 2))[0].candidates[0].name == "ada"
    assert [writer.communicate() and writer.returncode for writer in writers] == [0] * 3
    assert len(json_lines(run("gallery", "list", gallery.path, "--json"))) == 6


def test_waiting_for_a_lock_says_so_and_heeds_ctrl_c(gallery):
    with closing(sqlite3.connect(gallery.path)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        call = [*COMMAND, "gallery", "list", gallery.path]
        with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as process:
            assert "locked by another process" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 1


def test_a_network_share_makes_a_valid_address():
    address = sqlite_uri(PureWindowsPath(r"\\nas\share\my office.db"))
    assert address == "file:////nas/share/my%20office.db"
