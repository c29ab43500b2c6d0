"""Frames from a camera or a network stream, which will not wait for a slow reader."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Full, Queue

import av
from attrs import evolve

from topogait.errors import InputError
from topogait.io.addresses import without_secrets
from topogait.io.containers import main_stream
from topogait.io.options import InputOptions
from topogait.io.recording import Remarks
from topogait.io.streams import device_frames, open_stream
from topogait.io.video import decode, is_untimed
from topogait.values.walks import Frame

_BACKLOG_FRAMES = 100
_LONGEST_PAUSE_S = 8.0
_NOTICE_PERIOD_S = 5.0

_log = logging.getLogger(__name__)


class LiveFeed:
    """Reads on its own thread, reconnects when the source drops, and skips frames if it must."""

    def __init__(
        self, source: str | int, stop: threading.Event, options: InputOptions | None = None
    ) -> None:
        self._options = options or InputOptions()
        self._source, self._name, self._stop = source, without_secrets(source), stop
        self._backlog: Queue[Frame | Exception | None] = Queue(_BACKLOG_FRAMES)
        self._closed = threading.Event()
        self._is_recording = False
        self._skipped, self._notice_due_s = 0, 0.0

    def frames(self) -> Iterator[Frame]:
        """Frames until `stop` is set. Raises `InputError` if the source never answers."""
        threading.Thread(target=self._read, daemon=True).start()
        try:
            while not self._stop.is_set():
                with suppress(Empty):
                    item = self._backlog.get(timeout=0.1)
                    if item is None:
                        return
                    if isinstance(item, Exception):
                        raise item
                    yield item
        finally:
            self._closed.set()
            self._report_skips()

    def _read(self) -> None:
        try:
            self._read_until_closed()
            self._put(None, wait=True)
        except Exception as error:  # handed to the thread that can report it
            self._put(error, wait=True)

    def _read_until_closed(self) -> None:
        count, last_s, seen_at, pause_s = 0, 0.0, time.monotonic(), 0.0
        last_cause = ""
        while not self._closed.wait(pause_s):
            offset_s, cause = None, "it ended"
            try:
                for frame in self._connect():
                    if offset_s is None:
                        offset_s = last_s + time.monotonic() - seen_at if count else 0.0
                        if count:
                            _log.warning("%s: reconnected.", self._name)
                    last_s, seen_at = offset_s + frame.time_s, time.monotonic()
                    self._put(evolve(frame, number=count, time_s=last_s), wait=self._is_recording)
                    count += 1
                    if self._closed.is_set():
                        return
            except (av.FFmpegError, OSError) as error:
                cause = error.strerror or "no answer"  # the error's own text holds the whole URL
            except InputError as error:
                if not count:
                    raise
                cause = str(error)  # a camera that is starting up may answer without video
            if not count:
                raise InputError(f"gives no video: {cause}")
            if self._is_recording:
                return
            if offset_s is not None:
                _log.warning("%s: dropped (%s); reconnecting.", self._name, cause)
            elif cause != last_cause:
                _log.warning("%s: still reconnecting (%s).", self._name, cause)
            last_cause = cause
            pause_s = 0.25 if offset_s is not None else min(2 * pause_s, _LONGEST_PAUSE_S)

    def _connect(self) -> Iterator[Frame]:
        if isinstance(self._source, int):
            yield from device_frames(self._source)
            return
        with open_stream(self._source, self._options) as container:
            # A file on a web server has a length: it can wait, and it ends.
            has_size = (container.size or 0) > 0
            self._is_recording = has_size and bool(container.duration)
            stream = main_stream(container)
            rate_hz = self._options.fps if is_untimed(container) else None
            by_arrival = is_untimed(container) and not has_size and not rate_hz
            packets = container.demux(stream)
            yield from decode(stream, packets, Remarks(), rate_hz, by_arrival=by_arrival)

    def _put(self, item: Frame | Exception | None, *, wait: bool) -> None:
        while not self._closed.is_set():
            try:
                return self._backlog.put(item, wait, 0.1)
            except Full:
                if not wait:
                    with suppress(Empty):
                        self._backlog.get_nowait()
                        self._skipped += 1
                    if time.monotonic() >= self._notice_due_s:
                        self._report_skips()
        return None

    def _report_skips(self) -> None:
        if self._skipped:
            _log.warning("%s: skipped %d frames to keep up.", self._name, self._skipped)
            self._skipped, self._notice_due_s = 0, time.monotonic() + _NOTICE_PERIOD_S
