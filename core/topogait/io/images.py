"""Decodes pictures with Pillow, which reads a picture's size before its pixels."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from kornia_rs import io as kornia

from topogait.errors import InputError
from topogait.io import limits
from topogait.values.arrays import Array
from topogait.values.walks import NOMINAL_RATE_HZ, Frame

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "PPM", "WEBP", "GIF", "JPEG2000", "TGA")
_PNG_HEADER = struct.Struct(">12x4sIIBB")
_PLAIN_PNG_MODES = {(8, 0): "mono", (8, 2): "rgb"}  # by depth and colour type
_FEWEST_PAGES = 4  # a photograph may hold a thumbnail and a depth map
_MOST_LABELS = 64


def read_image(path: str) -> Array:
    """A picture, upright, as (y, x) or as (y, x, 3 or 4) in BGR order, with its own depth."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs a tenth more)
            data = file.readall()
    except OSError as error:
        raise InputError(f"{Path(path).name}: {error.strerror}") from error
    if (image := _plain_png(data)) is not None:
        return image
    with _opened(io.BytesIO(data), f"{Path(path).name} ") as picture:
        return _as_array(picture)


def is_stack(path: str) -> bool:
    """Whether a picture's file holds a walk, as the pages of a TIFF or as an animation."""
    suffix = path.rpartition(".")[2].lower()
    with suppress(InputError, OSError, EOFError):
        if suffix == "png":
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123
                if b"acTL" not in file.read(4096):
                    return False
        elif suffix not in ("tif", "tiff", "gif", "webp"):
            return False
        with _opened(Path(path)) as picture:
            picture.seek(_FEWEST_PAGES - 1)
            return True
    return False


def read_stack(path: Path, fps: float | None) -> Iterator[Frame]:
    """The pages of a stack. An animation's own durations time it, and otherwise `fps`."""
    from PIL import ImageSequence

    time_s = 0.0
    with _opened(path) as stack:
        for number, page in enumerate(ImageSequence.Iterator(stack)):
            limits.check_frame_count(number, limits.MAX_FOLDER_FRAMES)
            yield Frame(number, time_s, _as_array(page))
            time_s += page.info.get("duration", 0) / 1000 or 1 / (fps or NOMINAL_RATE_HZ)


def image_area(path: str) -> int:
    """How many pixels a picture has."""
    height, width = read_image(path).shape[:2]
    return int(height * width)


def _plain_png(data: bytes) -> Array | None:
    """The usual form of silhouettes, which Kornia decodes several times as fast."""
    if len(data) < _PNG_HEADER.size or b"eXIf" in data or b"tRNS" in data:
        return None
    chunk, width, height, depth, colours = _PNG_HEADER.unpack_from(data)
    if chunk != b"IHDR" or not (mode := _PLAIN_PNG_MODES.get((depth, colours))):
        return None
    limits.check_frame_size(height, width)
    try:
        image = np.asarray(kornia.decode_image_png_u8(data, (height, width), mode))
    except Exception:  # all that it raises; Pillow will name the cause
        return None
    return image[..., 0] if mode == "mono" else cv2.cvtColor(image, cv2.COLOR_RGB2BGR)


@contextmanager
def _opened(file: Path | io.BytesIO, name: str = "") -> Iterator["Image"]:
    from PIL import Image

    _allow_double_precision()
    try:
        with warnings.catch_warnings(action="ignore"):  # about sizes, which `limits` checks
            picture = Image.open(file, formats=_FORMATS)
        with picture:
            yield picture
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(
            f"{name}is past the limit of {limits.MAX_FRAME_PIXELS:,} pixels"
        ) from error
    except Exception as error:  # a damaged picture can raise nearly anything
        raise InputError(f"{name}is cut off, or not a picture of a known kind") from error


@cache
def _allow_double_precision() -> None:
    """Pillow can unpack the TIFFs that numpy's default floats make, but does not list them."""
    from PIL.TiffImagePlugin import II, OPEN_INFO

    OPEN_INFO.setdefault((II, 1, (3,), 1, (64,), ()), ("F", "F;64F"))


def _as_array(picture: "Image") -> Array:
    from PIL import ImageOps

    limits.check_frame_size(picture.height, picture.width)
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):
        image = np.asarray(picture)
        return image.astype(image.dtype.newbyteorder("="), copy=False)
    if picture.mode == "P":
        _tell_labels_apart(picture)
    if picture.has_transparency_data:
        return cv2.cvtColor(np.asarray(picture.convert("RGBA")), cv2.COLOR_RGBA2BGRA)
    if picture.mode in ("1", "L"):
        return np.asarray(picture.convert("L"))
    return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def _tell_labels_apart(picture: "Image") -> None:
    """Give a colour of its own to each index in use, since a palette may be short or all black."""
    used = np.flatnonzero(picture.histogram())
    palette = np.zeros((256, 3), np.uint8)
    given = (picture.getpalette() or [])[: palette.size]
    palette.flat[: len(given)] = given
    repeats = np.delete(used, np.unique(palette[used], axis=0, return_index=True)[1])
    if len(repeats) and len(used) <= _MOST_LABELS and picture.palette.mode == "RGB":  # type: ignore[union-attr]
        palette[repeats] = (repeats[:, None] * (37, 91, 53) + (0, 128, 64)) % 256
        picture.putpalette(palette.tobytes())
