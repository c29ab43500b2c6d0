"""Decodes a folder of pictures with FFmpeg's codecs, which take a size limit."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from kornia_rs import io as kornia

from topogait.errors import InputError
from topogait.io import limits
from topogait.io.video import DECODER_OPTIONS, upright
from topogait.values.arrays import Array

_KEPT_FORMATS = {"gray", "gray16be", "gray16le", "grayf32le", "bgr24", "bgra"}
_FORMATS = "png_pipe,jpeg_pipe,bmp_pipe,tiff_pipe,pgm_pipe,ppm_pipe,pbm_pipe,webp_pipe"
_PNG_HEADER_BYTES = 33  # they fix the size, the depth and the channels
_KORNIA_MODES = {"gray": "mono", "rgb24": "rgb"}

# The shape and mode that FFmpeg has found behind each PNG header.
_png_forms: dict[bytes, tuple[tuple[int, int], str]] = {}


def read_images(paths: Sequence[str]) -> Iterator[Array]:
    """Each picture as (y, x), or (y, x, 3 or 4) in BGR order, with its own depth."""
    limits.check_frame_count(len(paths), limits.MAX_FOLDER_FRAMES)
    codecs: dict[str, av.VideoCodecContext] = {}
    shape = None
    for path in paths:
        try:
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs a tenth more)
                image = _decode(file.readall(), path.rpartition(".")[2], codecs)
        except (av.FFmpegError, IndexError) as error:
            raise InputError(
                f"{Path(path).name} is cut off, not a picture of a known kind, "
                f"or past the limit of {limits.MAX_FRAME_PIXELS:,} pixels"
            ) from error
        except OSError as error:
            raise InputError(f"{Path(path).name}: {error.strerror}") from error
        shape = shape or image.shape[:2]
        if image.shape[:2] != shape:
            raise InputError(
                f"has frames of mixed sizes: {Path(path).name} is {image.shape[1]} x "
                f"{image.shape[0]} and {Path(paths[0]).name} is {shape[1]} x {shape[0]}"
            )
        yield image


def _decode(data: bytes, suffix: str, codecs: dict[str, av.VideoCodecContext]) -> Array:
    # Kornia inflates silhouettes eight times as fast as zlib. It has to be told their form, and
    # heeds neither orientation nor a see-through colour.
    header = data[:_PNG_HEADER_BYTES] if b"eXIf" not in data and b"tRNS" not in data else b""
    if form := _png_forms.get(header):
        with suppress(Exception):  # all that it raises; FFmpeg will name the cause
            image = np.asarray(kornia.decode_image_png_u8(data, *form))
            return image[..., 0] if form[1] == "mono" else cv2.cvtColor(image, cv2.COLOR_RGB2BGR)

    codec = codecs.get(suffix) or codecs.setdefault(suffix, _codec_for(data))
    packet = av.Packet(data)
    packet.is_keyframe = True  # or the PNG decoder may add it to the picture before
    picture = converted = codec.decode(packet)[0]
    layout = picture.format
    if header and codec.name == "png" and layout.name in _KORNIA_MODES:
        _png_forms[header] = (picture.height, picture.width), _KORNIA_MODES[layout.name]
    if layout.name not in _KEPT_FORMATS:
        see_through = layout.has_palette or any(part.is_alpha for part in layout.components)
        converted = picture.reformat(format="bgra" if see_through else "bgr24")
    return upright(np.asarray(converted.to_ndarray()), picture)


def _codec_for(data: bytes) -> av.VideoCodecContext:
    options = {"format_whitelist": _FORMATS}
    with av.open(
        io.BytesIO(data), "r", container_options=options, options=DECODER_OPTIONS
    ) as probe:
        name = str(probe.streams.video[0].name)
    codec = cast(av.VideoCodecContext, av.CodecContext.create(name, "r"))
    # Otherwise the rest of a JPEG that is cut off is quietly painted over.
    strict = {"err_detect": "explode"} if name == "mjpeg" else {}
    codec.options, codec.thread_count = DECODER_OPTIONS | strict, 1
    return codec
