"""The page that shows each stage of one walk."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from topogait.errors import InputError
from topogait.gallery.gallery import Gallery
from topogait.io.discovery import PathLike, Source
from topogait.io.files import replacing
from topogait.io.footage import source_name
from topogait.io.outputs import check_output
from topogait.pictures import pages, plots
from topogait.pictures.nobody import FrameSample, nobody_page
from topogait.pipeline.pipeline import Pipeline
from topogait.pipeline.tracking import TrackingLog
from topogait.values.arrays import Array
from topogait.values.barcodes import Barcodes
from topogait.values.complexes import Complex, Sweep
from topogait.values.names import shown
from topogait.values.walks import Volume, Walk

_MOST_FACES = 120_000
_SWEEPS_PER_ROW = 4


def inspect_walk(
    source: Source,
    out: PathLike,
    *,
    pipeline: Pipeline | None = None,
    gallery: Gallery | None = None,
    walk: int | None = None,
) -> None:
    """Write a self-contained page about an input's longest walk.

    Parameters
    ----------
    source
    out
        The ``.html`` file to write.
    pipeline
        By default the gallery's, or else the default one.
    gallery
        Whose nearest people are shown.
    walk
        Take this walk, counted from 1.

    Examples
    --------
    >>> topogait.inspect_walk("probes/walker-1.mp4", "walk.html")
    """
    check_output(out, [".html", ".htm"], pages.is_ours)
    stages = gallery.pipeline if gallery else (pipeline or Pipeline()).fit_inputs([source])
    try:
        walks = _usable_walks(source, stages, out)
        if walk is not None and not 1 <= walk <= len(walks):
            raise InputError(f"has no walk {walk}, only 1 to {len(walks)}")
        chosen, volume = walks[walk - 1] if walk else max(walks, key=lambda found: len(found[0]))
        barcodes, complex_, sweeps = stages.topology(volume)
        comparison = _comparison(gallery, chosen) if gallery else None
    except InputError as error:
        raise InputError(f"{source_name(source)}: {error}") from error
    page = pages.render(
        "inspection.html",
        source=source_name(source),
        span=chosen.span,
        walk_count=len(walks),
        cells=complex_.cells,
        surface=_surface(complex_, sweeps, barcodes),
        comparison=comparison,
        recipe=stages.recipe.to_yaml(),
        pictures=_pictures(chosen, stages.recipe.cycle.detect(chosen), volume, barcodes, sweeps),
    )
    _save(page, out)


def _usable_walks(source: Source, stages: Pipeline, out: PathLike) -> list[tuple[Walk, Volume]]:
    """The walks by first frame. If there is none, a page says why before the error does."""
    log, sample, usable, refused = TrackingLog(), FrameSample(), [], []
    try:
        for walk in log.walks(stages.recipe.tracker, sample.taken_from(stages.detections(source))):
            try:
                usable.append((walk, stages.volume(walk)))
            except InputError as error:
                refused.append((walk, str(error)))
        if not usable:
            raise InputError(max(refused, key=lambda found: len(found[0]))[1])
    except InputError as error:
        if not sample.frames:
            raise
        name, recipe = source_name(source), stages.recipe.to_yaml()
        _save(nobody_page(name, str(error), sample, log.dropped, refused, recipe), out)
        raise InputError(f"{error}; {out} shows what was found") from error
    return sorted(usable, key=lambda found: found[0].span)


def _save(page: str, out: PathLike) -> None:
    with replacing(out) as draft:
        draft.write_text(page, "utf-8", "backslashreplace")


def _pictures(
    walk: Walk, used: Walk, volume: Volume, barcodes: Barcodes, sweeps: Sequence[Sweep]
) -> dict[str, str]:
    silhouettes, (axis,) = pages.figure(1, 1, (10, 1.7))
    plots.plot_silhouettes(volume, axis, 14)
    strides, (axis,) = pages.figure(1, 1, (10, 2))
    plots.plot_strides(walk, axis, used)
    births, axes = pages.figure(1, 2, (8, 4))
    for dimension, title in enumerate(("components (H0)", "tunnels (H1)")):
        plots.plot_birth_places(barcodes, volume, axes[dimension], dimension).set_title(title)

    rows = -(-len(sweeps) // _SWEEPS_PER_ROW)
    bars, axes = pages.figure(2 * rows, _SWEEPS_PER_ROW, (10, 3.6 * rows))
    bars.subplots_adjust(0.04, 0.05, 0.99, 0.95, 0.25, 0.45)
    for k, sweep in enumerate(sweeps):
        upper = k + k // _SWEEPS_PER_ROW * _SWEEPS_PER_ROW
        plots.plot_barcode(barcodes.bars[k], axes[upper]).set_title(sweep.name, parse_math=False)
        plots.plot_betti_curves(barcodes.bars[k], axes[upper + _SWEEPS_PER_ROW])
    for axis in axes:
        axis.set(xlabel="", visible=axis.has_data())
    made = {"silhouettes": silhouettes, "strides": strides, "births": births, "bars": bars}
    return {name: pages.inline(figure) for name, figure in made.items()}


def _surface(complex_: Complex, sweeps: Sequence[Sweep], barcodes: Barcodes) -> dict[str, Any]:
    """What the page's script draws: each face as a point with a normal, and a value per sweep."""
    vertices = complex_.cells.vertices
    faces = complex_.cells.faces[:: 1 + len(complex_.cells.faces) // _MOST_FACES]
    corners = vertices[faces]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-12)
    described = []
    for sweep, bars in zip(sweeps, barcodes.bars, strict=True):
        values = sweep.at(vertices)
        low, span = float(values.min()), float(np.ptp(values) or 1)
        levels = np.rint((values[faces].max(axis=1) - low) / span * 65535).astype("<u2")
        endless = [
            np.column_stack([np.minimum(b.intervals, low + 2 * span), b.birth_places]) for b in bars
        ]
        described.append(
            {
                "name": sweep.name,
                "direction": sweep.direction,
                "low": low,
                "span": span,
                "levels": _encoded(levels),
                "bars": [table.round(4).tolist() for table in endless],
            }
        )
    return {
        "bounds": [corner.tolist() for corner in complex_.bounds],
        "centres": _encoded(corners.mean(axis=1).astype("<f4")),
        "normals": _encoded(np.rint(127 * normals).astype(np.int8)),
        "sweeps": described,
    }


def _comparison(gallery: Gallery, walk: Walk) -> dict[str, Any]:
    probe = gallery.pipeline.features(walk)
    answer = gallery.match(walk)
    rows = []
    for candidate in answer.candidates:
        cosines = probe.block_cosines(gallery.person(candidate.name).vectors).reshape(
            -1, len(probe.block_sizes)
        )
        rows.append((candidate, cosines[cosines.mean(axis=1).argmax()].tolist()))
    return {
        "identity": shown(answer.identity),
        "answer": answer,
        "blocks": list(gallery.pipeline.signature(walk).blocks),
        "rows": rows,
    }


def _encoded(array: Array) -> str:
    return base64.b64encode(array.tobytes()).decode()
