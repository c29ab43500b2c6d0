"""Persistence barcodes that remember where each bar arose."""

from attrs import frozen

from topogait.values.arrays import Floats


@frozen(eq=False)
class Bars:
    """The bars of one sweep in one homology dimension, by birth and then by death.

    Attributes
    ----------
    intervals : (n, 2) float
        Birth and death values. A bar that never dies ends at ``inf``; none has length zero.
    birth_places : (n, 3) float
        The (t, y, x) of the vertex at which each bar is born.
    death_places : (n, 3) float
        Likewise for deaths, and NaN for a bar that never dies.
    """

    intervals: Floats
    birth_places: Floats
    death_places: Floats


@frozen(eq=False)
class Barcodes:
    """Bars for several sweeps: ``barcodes.bars[k][p]`` is sweep k in homology dimension p."""

    bars: tuple[tuple[Bars, Bars], ...]

    def diagrams(self) -> list[list[Floats]]:
        """Only the (n, 2) intervals, as GUDHI and persim take them, indexed like `bars`."""
        return [[components.intervals, tunnels.intervals] for components, tunnels in self.bars]
