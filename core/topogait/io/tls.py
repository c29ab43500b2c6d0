"""Verifies the certificates of encrypted streams, whichever TLS library FFmpeg was built with."""

import socket
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from topogait.errors import UsageError

_PORTS = {"https": 443, "rtsps": 322, "rtmps": 443, "tls": 443}


def tls_options(certificate: Path | None) -> dict[str, str]:
    """FFmpeg's options to trust only `certificate` or, without one, what the system trusts."""
    if certificate:
        context_for(certificate)
    trusted = certificate or ssl.get_default_verify_paths().cafile
    return {"tls_verify": "1", **({"ca_file": str(trusted)} if trusted else {})}


def refusal(url: str, certificate: Path | None, timeout_s: float) -> str | None:
    """Why a server's certificate is refused, if it is. FFmpeg says only "Input/output error"."""
    try:
        _shake_hands(url, context_for(certificate), timeout_s)
    except ssl.SSLCertVerificationError as error:
        return refused(error)
    except (OSError, ValueError):
        pass
    return None


def refused(error: ssl.SSLCertVerificationError) -> str:
    """The words for a refusal."""
    cause = error.verify_message.rstrip(".")
    return f"its certificate is refused: {cause}; name the camera's own with --certificate"


def pinned_name(url: str, certificate: Path, timeout_s: float) -> str | None:
    """The name in a server's certificate, if that is the very one in the file.

    A camera's own certificate seldom holds the address that the camera was given later.
    """
    context = context_for(certificate)
    context.check_hostname = False
    with suppress(OSError, ValueError):
        fields, encoded = _shake_hands(url, context, timeout_s)
        body = "".join(ssl.DER_cert_to_PEM_cert(encoded).split())
        if body in "".join(certificate.read_text("ascii", "ignore").split()):
            names = [name for _, name in fields.get("subjectAltName", ())]
            names += [value for part in fields["subject"] for k, value in part if k == "commonName"]
            return next(iter(names), None)
    return None


def context_for(certificate: Path | None) -> ssl.SSLContext:
    """Python's own verification, with the same trust as `tls_options`."""
    try:
        context = ssl.create_default_context(cafile=certificate)
    except ssl.SSLError as error:
        raise UsageError(f"{certificate}: is not a certificate in PEM form") from error
    except OSError as error:
        raise UsageError(f"{certificate}: {error.strerror}") from error
    context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN  # as lenient as FFmpeg, in any Python
    return context


def _shake_hands(url: str, context: ssl.SSLContext, timeout_s: float) -> tuple[Any, bytes]:
    parts = urlsplit(url)
    if parts.scheme not in _PORTS:
        raise ValueError("not encrypted")
    address = (parts.hostname, parts.port or _PORTS[parts.scheme])
    with (
        socket.create_connection(address, timeout_s) as plain,
        context.wrap_socket(plain, server_hostname=parts.hostname) as secure,
    ):
        return secure.getpeercert(), secure.getpeercert(binary_form=True) or b""
