"""What every kind of file or folder is opened as."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from attrs import Factory, frozen

from topogait.io.clock import thinned
from topogait.io.sampling import spread_over
from topogait.values.arrays import Array
from topogait.values.walks import Frame


@frozen
class Remarks:
    """What a reader found that the user should know, each as words to follow the input's name.

    Attributes
    ----------
    faults : list of str
        Why a part of the input is lost.
    notices : list of str
        What was assumed or left out.
    """

    faults: list[str] = Factory(list)
    notices: list[str] = Factory(list)


@frozen(eq=False)
class Recording:
    """Frames as they are stored, before it is known what they show.

    Attributes
    ----------
    read : callable
        Gives the frames from the first, each time that it is called.
    sample : sequence of arrays
        A few from all over it, if any one can be had without those before it.
    """

    read: Callable[[Remarks], Iterator[Frame]]
    sample: Sequence[Array] = ()

    @classmethod
    def of(
        cls, images: Sequence[Array], times_s: Sequence[float], notices: Sequence[str] = ()
    ) -> "Recording":
        """Images that are each at hand."""
        sample = spread_over(images)

        def read(remarks: Remarks) -> Iterator[Frame]:
            remarks.notices.extend(notices)
            period_s = times_s[-1] / (len(times_s) - 1) if len(times_s) > 1 else 1
            for time_s, number in thinned(zip(times_s, count()), period_s):
                yield Frame(number, time_s, sample[number] if number in sample else images[number])

        return cls(read, list(sample.values()))


class Lazy(Sequence[Array]):
    """Images that are made when asked for."""

    def __init__(self, make: Callable[[int], Array], length: int) -> None:
        self._make, self._numbers = make, range(length)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: int) -> Array:  # type: ignore[override]
        return self._make(self._numbers[number])
