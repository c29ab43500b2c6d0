"""The signature of a volume's persistent homology."""

from attrs import frozen

from topogait import (
    ComplexBuilder,
    Filtration,
    InputError,
    PersistenceBackend,
    Signature,
    Vectoriser,
    Volume,
)


@frozen
class Topological:
    """Vectorise the barcodes, by the recipe's complex, filtration, backend and vectoriser."""

    complex: ComplexBuilder
    filtration: Filtration
    backend: PersistenceBackend
    vectoriser: Vectoriser

    def encode(self, volume: Volume) -> Signature:
        complex_ = self.complex.build(volume)
        sweeps = self.filtration.sweeps(complex_)
        barcodes = self.backend.compute(complex_, sweeps)
        if not any(len(components.intervals) for components, _ in barcodes.bars):
            raise InputError("the silhouettes are too thin or small to have a border")
        return self.vectoriser.vectorise(barcodes, complex_, sweeps)
