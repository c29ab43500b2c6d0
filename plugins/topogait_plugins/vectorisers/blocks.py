"""One block for each sweep and homology dimension."""

from collections.abc import Callable, Sequence

from topogait import Barcodes, Signature, Sweep
from topogait.values.arrays import Floats


def block_by_block(
    barcodes: Barcodes,
    sweeps: Sequence[Sweep],
    for_sweep: Callable[[Sweep], Callable[[Floats], Floats]],
) -> Signature:
    """Make a signature from `for_sweep`, which gives the function from intervals to numbers."""
    blocks: dict[str, Floats] = {}
    for sweep, diagrams in zip(sweeps, barcodes.diagrams(), strict=True):
        summarise = for_sweep(sweep)
        blocks |= {f"{sweep.name} H{p}": summarise(bars) for p, bars in enumerate(diagrams)}
    return Signature(blocks)
