"""Unusable input gets one line that names the file and the cause."""

import io
import os
import pickle
import resource
import socket
import struct
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import errors, json_lines, run, save_frames, save_walk, walk_array
from topogait import Failure, InputError
from topogait.io.discovery import find_inputs
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker

WHITE = walk_array(0).astype(np.uint8) * 255


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.fixture(scope="module")
def bad(tmp_path_factory):
    """Each bad input, with words that its error must hold."""
    folder = tmp_path_factory.mktemp("bad")
    (folder / "zero.mp4").touch()
    (folder / "text.mp4").write_text("not a video")
    (folder / "empty").mkdir()
    film(folder / "nobody.mp4", [], duration_s=2)
    film(folder / "cut.mp4", [Crossing(Walker.from_seed(0))])
    os.truncate(folder / "cut.mp4", (folder / "cut.mp4").stat().st_size * 6 // 10)
    for suffix in ("png", "jpg"):
        picture = save_frames(folder / f"cut-{suffix}", WHITE, "{:03d}." + suffix) / f"030.{suffix}"
        os.truncate(picture, picture.stat().st_size * 7 // 10)
    np.save(folder / "short.npy", WHITE[:8])
    np.save(folder / "still.npy", WHITE[[10] * 40])
    np.save(folder / "blank.npy", WHITE * 0)
    np.save(folder / "nan.npy", np.where(np.arange(60)[:, None, None] == 20, np.nan, WHITE))
    np.save(folder / "flat.npy", WHITE[0])
    np.save(folder / "objects.npy", np.array([Trap(folder / "ran")]))
    np.savez(folder / "two.npz", a=WHITE, b=WHITE)
    (folder / "trap.pkl").write_bytes(pickle.dumps(Trap(folder / "ran")))
    causes = {
        "missing.mp4": "no such file",
        "zero.mp4": "zero bytes",
        "text.mp4": "not a video",
        "empty": "holds no",
        "nobody.mp4": "no moving person in 50 frames",
        "cut.mp4": "cut off",
        "cut-png": "030.png is cut off",
        "cut-jpg": "030.jpg is cut off",
        "short.npy": "too short",
        "still.npy": "stay in place",
        "blank.npy": "nobody in view",
        "nan.npy": "NaN",
        "flat.npy": "shape",
        "objects.npy": "plain array",
        "two.npz": "'masks'",
        "trap.pkl": "only plain arrays",
    }
    return {str(folder / name): cause for name, cause in causes.items()}


def test_each_gets_one_line_and_the_batch_goes_on(bad, enrolled, tmp_path):
    done = run("identify", enrolled.path, *bad, save_walk(tmp_path / "good.npz", 0, 2), "--json")
    *failures, answer = json_lines(done)
    assert (done.returncode, answer["identity"]) == (1, "ada")
    for (path, cause), failure, line in zip(bad.items(), failures, errors(done), strict=True):
        assert failure["source"] == path
        assert cause in failure["error"]
        assert line == f"error: {path}: {failure['error']}"
    assert not os.path.exists(os.path.join(os.path.dirname(path), "ran"))  # noqa: PTH110, PTH118, PTH120


def test_enrolling_them_changes_nothing_and_creates_nothing(bad, gallery, tmp_path):
    before = gallery.path.read_bytes()
    for path in (gallery.path, tmp_path / "new.db"):
        assert run("enroll", path, *bad, "--name", "x").returncode == 1
    assert gallery.path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [gallery.path]


def test_sizes_past_the_limits_are_refused_within_little_memory(enrolled, tmp_path):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    (tmp_path / "huge").mkdir()
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 30_000, 30_000, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes(30_000 * 3751), 1))
    (tmp_path / "huge/1.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
    )
    np.lib.format.open_memmap(tmp_path / "sparse.npy", "w+", np.uint8, (3000, 1000, 1000))
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        claim, {"descr": "|u1", "fortran_order": False, "shape": (10**5, 10**3, 10**3)}
    )
    with zipfile.ZipFile(tmp_path / "claim.npz", "w") as archive:
        archive.writestr("masks.npy", claim.getvalue())
    (tmp_path / "memo.pkl").write_bytes(b"\x80\x02Nr\xff\xff\xff\x7f.")
    np.save(tmp_path / "long.npy", np.zeros((200_001, 8, 8), bool))

    with (
        zipfile.ZipFile(tmp_path / "zipped.npz", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("masks.npy", "w") as member,
    ):
        np.lib.format.write_array_header_1_0(
            member, {"descr": "|u1", "fortran_order": False, "shape": (400_000, 64, 64)}
        )

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    inputs = sorted(tmp_path.iterdir())
    done = run(
        "identify",
        enrolled.path,
        *inputs,
        preexec_fn=cap,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode == 1
    assert ["past the limit" in line for line in errors(done)] == [
        True,
        True,
        True,
        False,
        True,
        True,
    ]


def test_a_playlist_in_a_local_file_opens_no_connection(pipeline, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
        for name in ("list.m3u8", "list.mp4"):
            (tmp_path / name).write_text(playlist)
        (tmp_path / "join.txt").write_text(f"ffconcat version 1.0\nfile {url}\n")
        assert find_inputs(tmp_path) == [str(tmp_path / "list.mp4")]
        for source in (*tmp_path.iterdir(), url):
            with pytest.raises(InputError, match=r"playlist|live"):
                pipeline.signatures(source)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    np.save(folder / "a.npy", WHITE[:16, ::2, :160:2])
    np.savez_compressed(folder / "a.npz", masks=WHITE[:16])
    (folder / "a.pkl").write_bytes(pickle.dumps(WHITE[:16, ::2, :160:2]))
    film(folder / "a.mp4", [Crossing(Walker.from_seed(0))], shape=(60, 80), duration_s=1)
    return sorted(folder.iterdir())


@given(st.integers(0, 3), st.integers(-400, 200), st.binary(min_size=1, max_size=4), st.booleans())
def test_a_damaged_file_gives_an_answer_or_a_failure(
    originals, enrolled, tmp_path, kind, at, junk, cut
):
    content = bytearray(originals[kind].read_bytes())
    content[at : None if cut else at + len(junk)] = junk
    damaged = tmp_path / originals[kind].name
    damaged.write_bytes(content)
    (outcome,) = enrolled.identify_all([damaged])
    assert outcome.source == str(damaged)
    assert not isinstance(outcome, Failure) or "\n" not in outcome.error
