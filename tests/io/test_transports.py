"""RTSP and TLS, against servers that these tests start."""

import io
import re
import socketserver
import ssl
import struct
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from itertools import count, islice

import av
import numpy as np
import pytest

from topogait import InputError
from topogait.errors import UsageError
from topogait.io.footage import open_live
from topogait.io.options import InputOptions

SDP = (
    "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=door\r\nt=0 0\r\n"
    "m=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:track\r\n"
)


def encoded(shape=(48, 64), frames=60):
    """The H.264 packets of a white bar that moves over black."""
    codec = av.CodecContext.create("libx264", "w")
    (codec.height, codec.width), codec.pix_fmt, codec.framerate = shape, "yuv420p", 25
    codec.options = {"tune": "zerolatency"}
    packets = []
    for number in range(frames):
        image = np.zeros((*shape, 3), np.uint8)
        image[8:-8, number % 40 :][:, :12] = 255
        frame = av.VideoFrame.from_ndarray(image, "bgr24")
        frame.pts = number
        packets += map(bytes, codec.encode(frame))
    return packets


def rtsp(connection):
    """A camera behind a firewall: it agrees to UDP, but only TCP gets through."""
    is_tcp = False
    while request := b"".join(iter(lambda: connection.readline().strip(b"\r"), b"\n")).decode():
        headers, body = f"CSeq: {re.search(r'CSeq: ([0-9]+)', request)[1]}\r\nSession: 1\r\n", ""
        if request.startswith("DESCRIBE"):
            headers, body = headers + f"Content-Length: {len(SDP)}\r\n", SDP
        if request.startswith("SETUP"):
            is_tcp = "TCP" in request
            headers += re.search("Transport: .*\n", request)[0]
        connection.write(f"RTSP/1.0 200 OK\r\n{headers}\r\n{body}".encode())
        connection.flush()
        if request.startswith("PLAY") and is_tcp:
            serial = count()
            for number, packet in enumerate(encoded()):
                for unit in re.split(b"\0?\0\0\1", packet)[1:]:
                    rtp = struct.pack(">BBHII", 128, 96, next(serial), 3600 * number, 1) + unit
                    connection.write(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)
            return


def http(content):
    def answer(connection):
        while connection.readline().strip():
            pass
        connection.write(content() if callable(content) else b"HTTP/1.0 200 OK\r\n\r\n" + content)

    return answer


@contextmanager
def serving(scheme, answer, certificate=None):
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError, TypeError):
                plain = self.request
                wire = context.wrap_socket(plain, server_side=True) if certificate else plain
                with wire, wire.makefile("rwb") as connection:
                    answer(connection)

    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"{scheme}://127.0.0.1:{server.server_address[1]}/live"
        finally:
            server.shutdown()


def read(url, frames=20, **options):
    stop = threading.Event()
    (watchdog := threading.Timer(60, stop.set)).start()
    try:
        footage = open_live(url, stop, InputOptions(**options))
        with closing(footage.masks or footage.frames) as items:
            return list(islice(items, frames))
    finally:
        watchdog.cancel()


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """Self-signed ones, for this address and, as cameras have them, for another."""
    folder = tmp_path_factory.mktemp("certificates")
    names = {"here": "IP:127.0.0.1", "other": "IP:127.0.0.1", "factory": "DNS:camera.invalid"}
    for name, holder in names.items():
        call = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        call += (
            f" -subj /CN={name} -addext subjectAltName={holder} -keyout {name}.key -out {name}.pem"
        )
        subprocess.run(call.split(), cwd=folder, check=True, capture_output=True)
    return {name: folder / f"{name}.pem" for name in names}


SECURE = pytest.mark.parametrize(
    ("scheme", "answer"),
    [("https", http(b"".join(encoded()))), ("rtsps", rtsp)],
    ids=["https", "rtsps"],
)


def test_rtsp_gets_through_where_udp_does_not():
    with serving("rtsp", rtsp) as url:
        assert len(read(url)) == 20


@SECURE
def test_a_certificate_that_is_not_trusted_is_refused(scheme, answer, certificates):
    with serving(scheme, answer, certificates["here"]) as url:
        with pytest.raises(InputError, match=r"certificate is refused.*--certificate"):
            read(url)
        with pytest.raises(InputError, match="certificate is refused"):
            read(url, certificate=certificates["other"])


@SECURE
@pytest.mark.parametrize("name", ["here", "factory"])
def test_a_cameras_own_certificate_may_be_named(scheme, answer, name, certificates):
    with serving(scheme, answer, certificates[name]) as url:
        assert len(read(url, certificate=certificates[name])) == 20


@SECURE
def test_the_systems_trust_holds_only_for_the_right_name(scheme, answer, certificates, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates["here"]))
    with serving(scheme, answer, certificates["here"]) as url:
        assert len(read(url)) == 20
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates["factory"]))
    with (
        serving(scheme, answer, certificates["factory"]) as url,
        pytest.raises(InputError, match=r"certificate is refused.*mismatch"),
    ):
        read(url)


def test_a_file_that_is_no_certificate_is_refused(tmp_path):
    (tmp_path / "a.pem").write_text("text")
    with serving("https", http(b"")) as url, pytest.raises(UsageError, match="not a certificate"):
        read(url, certificate=tmp_path / "a.pem")


def test_srt_is_refused_by_name():
    with pytest.raises(InputError, match="not a kind of stream that can be read: rtsp"):
        read("srt://127.0.0.1:1")


def test_frames_go_on_at_a_new_resolution():
    with serving("http", http(b"".join(encoded(frames=20) + encoded((96, 128), 20)))) as url:
        frames = read(url, 36, fps=25)
    assert {frame.image.shape for frame in frames} == {(48, 64, 3)}
    assert [frame.pixel_size for frame in frames] == [1] * 20 + [2] * 16


def test_a_stream_is_masks_only_if_that_is_said():
    with serving("http", http(b"".join(encoded()))) as url:
        assert read(url, fps=25)[0].image.shape == (48, 64, 3)
        assert read(url, kind="masks", fps=25)[5].pixels.sum() == 32 * 12


def segment():
    content, source = io.BytesIO(), io.BytesIO(b"".join(encoded()))
    with av.open(content, "w", format="mpegts") as video, av.open(source) as bare:
        stream = video.add_stream_from_template(bare.streams.video[0])
        for number, packet in enumerate(filter(lambda each: each.size, bare.demux())):
            packet.stream, packet.pts, packet.dts = stream, 48_000 * number, 48_000 * number
            video.mux(packet)
    return content.getvalue()


@pytest.mark.parametrize(
    "pointer",
    [
        "HTTP/1.0 302 Found\r\nLocation: {}\r\n\r\n",
        "HTTP/1.0 200 OK\r\nContent-Type: application/vnd.apple.mpegurl\r\n\r\n"
        "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:2.4,\n{}.ts\n#EXT-X-ENDLIST\n",
    ],
    ids=["redirect", "playlist"],
)
def test_an_address_that_another_points_to_is_verified_too(pointer, certificates):
    with (
        serving("https", http(segment()), certificates["here"]) as target,
        serving("http", http(pointer.format(target).encode)) as url,
    ):
        with pytest.raises(InputError):
            read(url)
        assert len(read(url, certificate=certificates["here"])) == 20
