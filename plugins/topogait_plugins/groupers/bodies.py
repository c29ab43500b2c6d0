"""Puts a body that the background has broken into pieces back together."""

from collections.abc import Sequence

from topogait_plugins.shared.pieces import Piece, is_upright, joined, united

# Frames cut out around one walker, as data sets have them, are about square and filled in height.
_CROPPED_WIDTH, _CROPPED_FILL = 1.1, 0.85


def is_cropped(pieces: Sequence[Piece], shape: tuple[int, ...]) -> bool:
    """Whether a frame was cut out around a walker, so that all that it shows is them."""
    height, width = shape
    narrow = bool(pieces) and width <= _CROPPED_WIDTH * height
    return narrow and united(pieces).height >= _CROPPED_FILL * height


def bodies(pieces: Sequence[Piece]) -> list[Piece]:
    """Group pieces, given largest first, by where they lie."""
    groups = list(pieces)
    count = 1
    while count != len(groups) > 1:
        count, merged = len(groups), list[Piece]()
        for piece in groups:
            for position, body in enumerate(merged):
                if _belongs(piece, body, both := joined(body, piece)):
                    merged[position] = both
                    break
            else:
                merged.append(piece)
        groups = merged
    return groups


def _belongs(piece: Piece, body: Piece, both: Piece) -> bool:
    left, top, right, bottom, _, _ = both
    width, height = right - left, bottom - top
    gap_x = width - (piece.right - piece.left) - (body.right - body.left)
    gap_y = height - (piece.bottom - piece.top) - (body.bottom - body.top)
    if piece.area > 0.35 * body.area and is_upright(piece) and is_upright(body):
        # Two people side by side or one behind the other, unless together they are no thicker.
        return gap_x < -0.4 * min(piece.width, body.width) and gap_y < 0.22 * height < 1.3 * width
    if piece.area < 0.12 * body.area:
        return _is_extremity(piece, body, gap_x / height, gap_y / height)
    if gap_x < 0:
        return gap_y < 0.22 * height
    return gap_x < 0.08 * height and gap_y < 0.05 * height and piece.area < 0.35 * body.area


def _is_extremity(piece: Piece, body: Piece, gap_x: float, gap_y: float) -> bool:
    """Whether a small piece is a head, hand or foot, and not a reflection or a fluttering tape."""
    if piece.top < body.top - 0.03 * body.height:
        centred = abs(piece.centre[0] - body.centre[0]) < 0.1 * body.height
        return centred and gap_y < 0.045 and piece.area > 0.04 * body.area
    return gap_x < 0.03 and gap_y < 0.015 and piece.width < 0.35 * body.height
