"""Sets names and labels in type, in whatever script they are written."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from topogait.values.arrays import Array

_SIZE_PX = 15


@lru_cache(256)
def lettering(text: str) -> Array:
    """The (y, x) ink of a line, from 0 to 255. A script that no font here has is romanised."""
    from anyascii import anyascii
    from PIL import Image, ImageDraw, ImageFont

    if (path := _font_for(text)) is None:
        text, path = anyascii(text), next(_fonts())
    font = ImageFont.truetype(path, _SIZE_PX)
    left, top, right, bottom = map(int, font.getbbox(text))
    ink = Image.new("L", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(ink).text((-left, -top), text, 255, font)
    return np.asarray(ink)


def _font_for(text: str) -> str | None:
    from matplotlib.ft2font import FT2Font

    for path in _fonts():
        with suppress(RuntimeError, OSError):  # not a font that FreeType reads
            font = FT2Font(path)
            if font.scalable and all(font.get_char_index(ord(letter)) for letter in text):
                return path
    return None


def _fonts() -> Iterator[str]:
    """Matplotlib's own, which has Europe's scripts, Arabic and Hebrew, and then the system's."""
    import matplotlib

    yield str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    from matplotlib.font_manager import findSystemFonts

    # A font of last resort has a mere placeholder for every letter.
    yield from sorted(path for path in findSystemFonts() if "LastResort" not in path)
