import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import topogait
from helpers import COMMAND, errors, json_lines, run, save_people, save_walk


def test_enrol_identify_verify_and_manage(tmp_path):
    save_people(tmp_path / "people", people=3, takes=2)
    save_walk(tmp_path / "member.npz", 1, 2)
    save_walk(tmp_path / "stranger.npz", 5)

    def here(*arguments):
        return run(*arguments, cwd=tmp_path)

    assert "6 walks of 3 people" in here("enroll", "g.db", "people").stdout
    done = here("identify", "g.db", "./member.npz", "stranger.npz", "--json", "--top", 2)
    member, stranger = json_lines(done)
    assert done.returncode == 0
    assert list(member) == [
        "source",
        "frames",
        "identity",
        "candidates",
        "false_match_rate",
        "advice",
    ]
    assert (member["source"], member["frames"], member["identity"]) == (
        "./member.npz",
        [0, 60],
        "p1",
    )
    assert (stranger["identity"], [list(c) for c in stranger["candidates"]]) == (
        None,
        [["name", "score"]] * 2,
    )
    accepted = here("verify", "g.db", "p1", "member.npz", "--json")
    assert (accepted.returncode, list(json_lines(accepted)[0])) == (
        0,
        ["source", "frames", "name", "accepted", "score", "false_match_rate"],
    )
    assert here("verify", "g.db", "p0", "member.npz").returncode == 3
    assert here("gallery", "remove", "g.db", "p1").returncode == 0
    assert here("gallery", "rebuild", "g.db", "--recipe", "paper-betti").returncode == 0
    assert json_lines(here("gallery", "list", "g.db", "--json")) == [
        {"name": n, "walks": 2} for n in ("p0", "p2")
    ]


@pytest.mark.parametrize(
    "wrong",
    [
        ["--recipe", "nothing"],
        ["--set", "backend=gudi"],
        ["--set", "matcher.weights=[1, 2]"],
        ["--jobs", "0"],
    ],
)
def test_a_wrong_call_is_one_line_with_status_2_and_no_gallery(wrong, tmp_path):
    done = run("enroll", tmp_path / "g.db", save_walk(tmp_path / "a.npz", 0), "--name", "a", *wrong)
    assert (done.returncode, len(errors(done))) == (2, 1)
    assert not (tmp_path / "g.db").exists()


def test_signatures_are_saved_as_python_gives_them(tmp_path, pipeline):
    walk = save_walk(tmp_path / "a.npz", 0)
    assert run("signature", walk, "--out", tmp_path / "out.npz").returncode == 0
    with np.load(tmp_path / "out.npz") as saved:
        np.testing.assert_array_equal(saved["signatures"], [pipeline.signatures(walk)[0].vector])
        assert saved["sources"].tolist() == [str(walk)]
        assert saved["block_sizes"].sum() == saved["signatures"].shape[1]


@pytest.mark.parametrize("name", ["<b>x</b>", "[red]", "=1+1", "../x", "x'); DROP TABLE walks;--"])
def test_a_name_stays_text(name, gallery, tmp_path):
    gallery.enroll(name, save_walk(tmp_path / "a.npz", 5))
    assert name in run("gallery", "list", gallery.path).stdout
    assert gallery.identify(tmp_path / "a.npz")[0].identity == name


def test_piped_output_has_no_colour_or_control_codes(enrolled, tmp_path):
    people = save_people(tmp_path / "a\x1b[31m", people=4, takes=3)
    done = run("identify", enrolled.path, people)
    assert len(done.stdout.splitlines()) == 12
    assert "\x1b" not in done.stdout + done.stderr


def test_an_output_replaces_only_an_earlier_output(gallery, clip, tmp_path):
    walk, other = (save_walk(tmp_path / name, 0) for name in ("a.npz", "b.npz"))
    footage, page = Path(shutil.copy(clip, tmp_path)), tmp_path / "index.html"
    page.write_text("<p>mine</p>")
    calls = {
        "out.npz": (["signature", walk, "--out"], [walk, other, gallery.path, footage]),
        "out.html": (["inspect", walk, "--out"], [page, footage]),
        "out.mp4": (["identify", gallery.path, walk, "--render"], [footage]),
        "out.mkv": (["monitor", walk, "--render"], [gallery.path]),
    }
    for out, (call, precious) in calls.items():
        for path in precious:
            before = path.read_bytes()
            assert (run(*call, path).returncode, path.read_bytes()) == (2, before)
        assert [run(*call, tmp_path / out).returncode for _ in range(2)] == [0, 0]


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "plugins"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_version_and_completion():
    from importlib.metadata import version

    assert run("--version").stdout == f"topogait {version('topogait')}\n"
    asking = {
        "_TOPOGAIT_COMPLETE": "bash_complete",
        "COMP_WORDS": "topogait ide",
        "COMP_CWORD": "1",
    }
    assert run(env=os.environ | asking).stdout.split() == ["plain,identify"]
    asking |= {"COMP_WORDS": "topogait run weiz", "COMP_CWORD": "2"}
    assert run(env=os.environ | asking).stdout.split() == ["plain,weizmann-actions"]


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "topogait", *map(str, arguments)],
        capture_output=True,
        text=True,
        check=True,
    )
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_heavy_libraries_load_only_when_they_are_used(enrolled, clip):
    assert not imported_by("--help") & {"numpy", "rich", "yaml"}
    assert not imported_by("identify", enrolled.path, clip) & {
        "sklearn",
        "gudhi",
        "ripser",
        "matplotlib",
        "joblib",
        "scipy.linalg",
    }


def test_every_public_name_loads():
    assert all(getattr(topogait, name) is not None for name in topogait.__all__)


def test_a_rate_never_replaces_the_decider(enrolled, tmp_path):
    call = ["identify", enrolled.path, save_walk(tmp_path / "a.npz", 0, 2)]
    done = run(*call, "--set", "decider=threshold", "--false-match-rate", 0.1)
    assert (done.returncode, "no option 'false_match_rate'" in done.stderr) == (2, True)


def test_a_person_named_unknown_does_not_read_as_a_stranger(gallery, tmp_path):
    gallery.enroll("Unknown", *(save_walk(tmp_path / f"{k}.npz", 5, k) for k in (0, 1)))
    done = run("identify", gallery.path, tmp_path / "0.npz", save_walk(tmp_path / "s.npz", 6))
    member, stranger = (line.split("  ")[1] for line in done.stdout.splitlines())
    assert (member, stranger) == ('the person named "Unknown"', "unknown")


def test_a_printed_recipe_says_what_it_sweeps_and_still_loads(tmp_path):
    text = run("recipes", "default").stdout
    assert text.splitlines()[-1].startswith("# The filtration sweeps (1,1,1)+ (1,1,1)- (1,1,-1)+")
    (tmp_path / "copy.yaml").write_text(text)
    assert run("recipes", tmp_path / "copy.yaml").stdout == text
