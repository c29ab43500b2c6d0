"""Connects to a network stream, or to a camera of this machine."""

import time
import warnings
from collections.abc import Iterator

import av
import cv2
from av.container import InputContainer

from topogait.errors import InputError
from topogait.io import tls
from topogait.io.containers import ANY_METADATA, DECODER_OPTIONS
from topogait.io.options import InputOptions
from topogait.values.walks import Frame

_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "rtp", "udp", "tcp", "tls")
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
        container: InputContainer = av.open(
            url,
            container_options=settings,
            options=DECODER_OPTIONS,
            timeout=(3 * _PATIENCE_S, _PATIENCE_S),
            **ANY_METADATA,
        )
    except av.FFmpegError as error:
        cause = None if "verifyhost" in settings else tls.refusal(url, certificate, _PATIENCE_S)
        is_silent = isinstance(error, av.error.ExitError)
        raise OSError(0, cause or ("no answer" if is_silent else error.strerror)) from None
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
