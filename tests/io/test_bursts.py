from itertools import count

import pytest

from topogait import InputError
from topogait.io.bursts import in_bursts


def test_what_was_read_before_an_error_is_not_lost():
    def frames():
        yield from range(40)
        raise InputError("cannot be read")

    seen = []
    with pytest.raises(InputError):
        seen.extend(in_bursts(frames(), lambda _: 1))
    assert seen == list(range(40))


def test_large_frames_are_not_read_ahead():
    frames = count()
    assert next(in_bursts(frames, lambda _: 1280 * 720 * 3)) == 0
    assert next(frames) == 1
