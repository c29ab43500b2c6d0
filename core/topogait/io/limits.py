"""How large an input may be. Each limit lies well above real use."""

from topogait.errors import InputError

MAX_FRAME_PIXELS = 8192 * 4608
MAX_FRAMES = 5_000_000
MAX_FOLDER_FRAMES = 200_000
MAX_ARRAY_BYTES = 2**31
MAX_TABLE_BYTES = 2**27
MAX_SEGMENT_BYTES = 2**28


def check_frame_size(height: int, width: int) -> None:
    """Refuse frames larger than 8K video."""
    if height * width > MAX_FRAME_PIXELS:
        raise InputError(
            f"frames of {width} x {height} are past the limit of {MAX_FRAME_PIXELS:,} pixels"
        )


def check_frame_count(count: int, limit: int = MAX_FRAMES) -> None:
    """Refuse more frames than `limit`."""
    if count > limit:
        raise InputError(f"{count:,} frames are past the limit of {limit:,}")


def check_array_size(size_bytes: int) -> None:
    """Refuse an array that would crowd memory."""
    if size_bytes > MAX_ARRAY_BYTES:
        raise InputError(
            f"an array of {size_bytes:,} bytes is past the limit of {MAX_ARRAY_BYTES >> 30} GiB"
        )
