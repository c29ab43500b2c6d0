"""Connects to a network stream, or to a camera of this machine."""

import time
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import av
import cv2
from av.container import InputContainer

from topogait.errors import InputError
from topogait.io import tls
from topogait.io.containers import OPENING
from topogait.io.options import InputOptions
from topogait.io.playlists import fetch
from topogait.values.walks import Frame

_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "rtp", "udp", "tcp", "tls")
_SELF_CONTAINED = ",".join(sorted(av.formats_available - {"hls", "dash", "concat", "imf"}))
_PATIENCE_S = 5.0

# A plain address may redirect to an encrypted one, so the TLS options are always given.
warnings.filterwarnings("ignore", "The demuxer did not use", module=__name__)


def open_stream(url: str, options: InputOptions) -> InputContainer:
    """Connect. A refusal raises `OSError`, whose ``strerror`` holds no part of the URL."""
    scheme, separator, rest = url.partition("://")
    if (scheme := scheme.lower()) not in _SCHEMES:
        raise InputError(f"is not a kind of stream that can be read: {', '.join(_SCHEMES)}")
    url, certificate = scheme + separator + rest, options.certificate
    settings = {"protocol_whitelist": ",".join((*_SCHEMES, "crypto", "httpproxy"))}
    settings |= tls.tls_options(certificate)
    if scheme.startswith("rtsp"):
        # TCP loses nothing and passes firewalls. FFmpeg changes transport only on its own timeout.
        settings |= {"rtsp_flags": "prefer_tcp", "timeout": str(round(_PATIENCE_S * 1e6))}
    if certificate and (name := tls.pinned_name(url, certificate, _PATIENCE_S)):
        settings["verifyhost"] = name
    try:
        try:
            return _connect(url, settings | {"format_whitelist": _SELF_CONTAINED})
        except av.ArgumentError:  # the format is not on that list
            if not scheme.startswith("http"):
                raise
        context = tls.context_for(certificate)
        context.check_hostname = "verifyhost" not in settings
        fetching = partial(fetch, context, _PATIENCE_S)
        return _connect(url, settings | {"http_persistent": "0"}, format="hls", io_open=fetching)
    except av.FFmpegError as error:
        cause = None if "verifyhost" in settings else tls.refusal(url, certificate, _PATIENCE_S)
        is_silent = isinstance(error, av.error.ExitError)
        raise OSError(0, cause or ("no answer" if is_silent else error.strerror)) from None


def _connect(url: str, settings: dict[str, str], **how: Any) -> InputContainer:
    container: InputContainer = av.open(
        url,
        container_options=settings,
        timeout=(3 * _PATIENCE_S, _PATIENCE_S),
        **OPENING,
        **how,
    )
    return container


def device_frames(index: int) -> Iterator[Frame]:
    """The frames of a camera of this machine, timed by their arrival."""
    # OpenCV prints its own complaints. The call that stops them moved in version 4.13.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)
    camera, start_s = cv2.VideoCapture(index), None
    try:
        while (capture := camera.read())[0]:
            start_s = start_s or time.monotonic()
            yield Frame(0, time.monotonic() - start_s, capture[1])
        raise OSError(0, "no such camera, or it is in use")
    finally:
        camera.release()
