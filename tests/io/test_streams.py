import json
import signal
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import av
import cv2
import numpy as np
import pytest

from helpers import COMMAND, by_track, errors, run
from topogait.io import live
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker


@contextmanager
def serving(answer):
    """The URL of a server on 127.0.0.1 that passes each request to `answer`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(OSError):
                answer(self)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://user:hunter2@127.0.0.1:{server.server_port}/live?key=hunter2"
        server.shutdown()


@contextmanager
def streaming(path, connections):
    """Serve a transport stream, once for each release of the yielded semaphore."""
    allowed = threading.Semaphore(connections)

    def answer(request):
        if not allowed.acquire(blocking=False):
            request.send_error(503)
            return
        request.send_response(200)
        request.end_headers()
        content = path.read_bytes()
        for start in range(0, len(content), step := len(content) // 40):
            request.wfile.write(content[start : start + step])
            time.sleep(0.03)

    with serving(answer) as url:
        yield url, allowed


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    path = tmp_path_factory.mktemp("stream") / "ada.ts"
    film(path, [Crossing(Walker.from_seed(0))], take=2, duration_s=6)
    return path


def test_a_stream_is_followed_through_a_drop_and_ctrl_c(stream, filmed, tmp_path):
    with streaming(stream, connections=1) as (url, allowed):
        call = [
            *COMMAND,
            "monitor",
            url,
            "--gallery",
            filmed.path,
            "--render",
            tmp_path / "out.mp4",
        ]
        with subprocess.Popen(
            call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as process:
            watchdog = threading.Timer(120, process.kill)
            watchdog.start()
            early = [json.loads(process.stdout.readline()) for _ in range(2)]  # while it still runs
            allowed.release()
            early += [json.loads(process.stdout.readline()) for _ in range(3)]
            process.send_signal(signal.SIGINT)
            rest, notices = process.stdout.read(), process.stderr.read()
            watchdog.cancel()
    events = early + [json.loads(line) for line in rest.splitlines()]
    assert process.returncode == 0
    assert [[kind for kind, _ in track if kind != "unknown"] for track in by_track(events)] == [
        ["entered", "identified", "left"]
    ] * 2
    assert "reconnected" in notices
    assert "hunter2" not in notices + rest
    with av.open(tmp_path / "out.mp4") as video:
        assert video.streams.video[0].frames > 150


def test_a_slow_reader_skips_frames_and_says_so(stream, monkeypatch, caplog):
    monkeypatch.setattr(live, "_BACKLOG_FRAMES", 5)
    with streaming(stream, connections=1) as (url, _):
        frames = live.LiveFeed(url, threading.Event()).frames()
        first = next(frames)
        time.sleep(1.5)
        assert next(frames).number > first.number + 5
        frames.close()
    assert "to keep up" in caplog.text


def test_a_stream_that_never_answers_is_an_error_without_its_password(stream):
    with streaming(stream, connections=0) as (url, _):
        done = run("monitor", url)
    assert (done.returncode, len(errors(done))) == (1, 1)
    assert "127.0.0.1" in done.stderr
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://me:hun@ter2@camera:554/hunter2", "rtsp://camera:554"),
        ("rtsp://me:hun/ter2@camera/live", "rtsp://..."),
        ("http://camera/live?password=hun@ter2", "http://..."),
    ],
)
def test_identify_names_a_stream_without_its_password(url, shown, enrolled):
    (failure,) = enrolled.identify_all([url])
    assert failure.source == shown
    assert "monitor" in failure.error


def test_bare_jpegs_are_timed_by_their_arrival():
    jpeg = cv2.imencode(".jpg", np.zeros((48, 64), np.uint8))[1].tobytes()

    def answer(request):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        header = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
        while request.wfile.write(header.encode() + jpeg + b"\r\n"):
            time.sleep(0.125)

    with serving(answer) as url, closing(live.LiveFeed(url, threading.Event()).frames()) as frames:
        times_s = [frame.time_s for frame in islice(frames, 12)]
    assert np.median(np.diff(times_s)) > 0.08  # FFmpeg's own stamps are 0.04 apart


def test_a_missing_camera_is_one_line():
    done = run("monitor", 63)
    assert (done.returncode, errors(done)) == (
        1,
        ["error: camera 63: gives no video: no such camera, or it is in use"],
    )
