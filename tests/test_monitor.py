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

import topogait
from helpers import COMMAND, errors, json_lines, run
from topogait.sources import live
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


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """Ada with a bag crosses a stranger, and later comes back without it."""
    path = tmp_path_factory.mktemp("story") / "story.mp4"
    crossings = [
        Crossing(Walker.from_seed(0, bag=True)),
        Crossing(Walker.from_seed(5), -1, 0.4),
        Crossing(Walker.from_seed(0), -1, 10),
    ]
    film(path, crossings, take=2, shape=(240, 640))
    return path


def by_track(events):
    tracks = {}
    for event in events:
        tracks.setdefault(event["track"], []).append(
            (event["event"], event.get("label", event.get("identity")))
        )
    return list(tracks.values())


def test_a_crossing_and_a_left_bag_from_end_to_end(story, filmed, bag_model, tmp_path):
    done = run(
        "monitor",
        story,
        "--gallery",
        filmed.path,
        "--model",
        bag_model.path,
        "--render",
        tmp_path / "out.mp4",
    )
    events = json_lines(done)
    assert done.returncode == 0
    carrier, stranger, back = (
        sorted(by_track(events)[:2], key=lambda t: ("labelled", "bag") not in t)
        + by_track(events)[2:]
    )
    assert ("labelled", "bag") in carrier
    assert stranger == [("entered", None), ("unknown", None), ("labelled", "none"), ("left", None)]
    assert back == [
        ("entered", None),
        ("identified", "ada"),
        ("labelled", "none"),
        ("alarm", "ada"),
        ("left", "ada"),
    ]
    assert [event["time_s"] for event in events] == sorted(event["time_s"] for event in events)
    named = next(event for event in events if event["event"] == "identified")
    assert list(named) == ["event", "track", "time_s", "box", "identity", "score"]
    assert 120 < named["box"][3] < 140

    with av.open(tmp_path / "out.mp4") as video:
        frames = np.stack([frame.to_ndarray(format="gray") for frame in video.decode()][::20])
    assert np.ptp(frames[:, :40]) < 12  # the wall's bricks are not there
    assert (frames < 170).any()


def test_the_alarm_needs_no_gallery(story, bag_model):
    assert [event["event"] for event in topogait.monitor(story, models=[bag_model])].count(
        "alarm"
    ) == 1


def test_identify_renders_too(filmed, clip, tmp_path):
    assert run("identify", filmed.path, clip, "--render", tmp_path / "out.mp4").returncode == 0
    with av.open(tmp_path / "out.mp4") as ours, av.open(clip) as theirs:
        assert ours.streams.video[0].frames == theirs.streams.video[0].frames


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
