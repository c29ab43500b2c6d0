"""Fetches the parts of an HLS stream, since FFmpeg drops its TLS options for them."""

import base64
import io
import ssl
from collections.abc import Mapping
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

from topogait.io import limits, tls


def fetch(
    context: ssl.SSLContext, timeout_s: float, url: str, _: int, options: Mapping[str, str]
) -> io.BytesIO:
    """One playlist or segment. An error's ``strerror`` holds no part of the URL."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise OSError(0, "its playlist names encrypted parts, or parts that are not on the web")
    login, _at, host = parts.netloc.rpartition("@")
    request = Request(parts._replace(netloc=host).geturl())
    if login:
        secret = base64.b64encode(unquote(login).encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {secret}")
    if "end_offset" in options:
        request.add_header("Range", f"bytes={options['offset']}-{int(options['end_offset']) - 1}")
    try:
        with urlopen(request, timeout=timeout_s, context=context) as answer:
            return io.BytesIO(answer.read(limits.MAX_SEGMENT_BYTES))
    except HTTPError as error:
        raise OSError(0, f"the server answers {error.code}") from None
    except (URLError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", None)
        cause = tls.refused(reason) if isinstance(reason, ssl.SSLCertVerificationError) else None
        raise OSError(0, cause or "no answer") from None
