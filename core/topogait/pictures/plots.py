"""Static plots. Each draws on the axis that it is given, and returns it."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from topogait.values.arrays import Floats
from topogait.values.barcodes import Barcodes, Bars
from topogait.values.walks import Volume, Walk

COLOURS = ("#0072b2", "#d55e00")
"""For components (H0) and tunnels (H1)."""


def plot_silhouettes(volume: Volume, ax: Axes, count: int = 12) -> Axes:
    """Evenly spaced frames of a volume, side by side.

    Parameters
    ----------
    volume
    ax
    count
        How many frames.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> pipeline = topogait.Pipeline()
    >>> volume = pipeline.volume(next(pipeline.walks("probes/walker-1.mp4")))
    >>> ax = plot_silhouettes(volume, Figure().subplots())
    """
    frames = volume.voxels[np.unique(np.linspace(0, len(volume.voxels) - 1, count).astype(int))]
    used = np.flatnonzero(frames.any(axis=(0, 1)))
    frames = frames[:, :, used[0] : used[-1] + 1] if len(used) else frames
    ax.imshow(np.hstack(list(np.pad(frames, ((0, 0), (1, 1), (1, 1))))), cmap="Greys", vmax=1.25)
    ax.set_axis_off()
    return ax


def plot_strides(walk: Walk, ax: Axes, chosen: Walk | None = None) -> Axes:
    """The spread of the legs over time, with the frames that a cycle detector chose.

    Parameters
    ----------
    walk
    ax
    chosen
        The part of the walk to shade.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> walk = next(topogait.Pipeline().walks("probes/walker-1.mp4"))
    >>> ax = plot_strides(walk, Figure().subplots())
    """
    ax.plot(walk.times_s, walk.stride_widths(), color=COLOURS[0])
    if chosen is not None:
        ax.axvspan(*chosen.times_s[[0, -1]], color=COLOURS[1], alpha=0.12, label="frames used")
        ax.legend(loc="lower right")
    ax.set(xlabel="time (s)", ylabel="stride / height", ylim=0)
    return ax


def plot_barcode(bars: Sequence[Bars], ax: Axes) -> Axes:
    """One sweep's bars, as in ``barcodes.bars[k]``. Endless ones run to the edge.

    Parameters
    ----------
    bars
        The components and the tunnels of one sweep.
    ax

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> pipeline = topogait.Pipeline()
    >>> volume = pipeline.volume(next(pipeline.walks("probes/walker-1.mp4")))
    >>> barcodes, _, _ = pipeline.topology(volume)
    >>> ax = plot_barcode(barcodes.bars[0], Figure().subplots())
    """
    row, (_, end) = 0, _value_range(bars)
    for dimension, group in enumerate(bars):
        births, deaths = np.minimum(group.intervals, end).T
        rows = row + np.arange(len(births))
        ax.hlines(
            rows, births, deaths, color=COLOURS[dimension], linewidth=0.7, label=f"H{dimension}"
        )
        row += len(births) + 3
    ax.set(xlabel="value", yticks=[])
    ax.margins(x=0)
    return ax


def plot_betti_curves(bars: Sequence[Bars], ax: Axes) -> Axes:
    """How many components and tunnels one sweep has at each value.

    Parameters
    ----------
    bars
        The components and the tunnels of one sweep.
    ax

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> pipeline = topogait.Pipeline()
    >>> volume = pipeline.volume(next(pipeline.walks("probes/walker-1.mp4")))
    >>> barcodes, _, _ = pipeline.topology(volume)
    >>> ax = plot_betti_curves(barcodes.bars[0], Figure().subplots())
    """
    levels = np.linspace(*_value_range(bars), 300)
    for dimension, group in enumerate(bars):
        alive = (group.intervals[:, :1] <= levels) & (levels < group.intervals[:, 1:])
        ax.step(
            levels, alive.sum(axis=0), where="post", color=COLOURS[dimension], label=f"H{dimension}"
        )
    ax.set(xlabel="value", ylim=0)
    ax.margins(x=0)
    return ax


def plot_birth_places(barcodes: Barcodes, volume: Volume, ax: Axes, dimension: int = 0) -> Axes:
    """Where bars are born over the mean silhouette. A dot's area is their number.

    Parameters
    ----------
    barcodes
    volume
        The one that they came from.
    ax
    dimension
        0 for components, or 1 for tunnels.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> pipeline = topogait.Pipeline()
    >>> volume = pipeline.volume(next(pipeline.walks("probes/walker-1.mp4")))
    >>> barcodes, _, _ = pipeline.topology(volume)
    >>> ax = plot_birth_places(barcodes, volume, Figure().subplots())
    """
    places = np.concatenate([bars[dimension].birth_places[:, 1:] for bars in barcodes.bars])
    spots, counts = np.unique(places.round(), axis=0, return_counts=True)
    rows, columns = volume.voxels.shape[1:]
    ax.imshow(
        volume.voxels.mean(axis=0), cmap="Greys", vmin=0, vmax=3, extent=(0, columns, rows, 0)
    )
    sizes = 45 * counts / counts.max(initial=1)
    ax.scatter(
        spots[:, 1], spots[:, 0], sizes, COLOURS[dimension], alpha=0.7, linewidths=0, clip_on=False
    )
    ax.set_axis_off()
    return ax


def plot_cmc(curves: Mapping[str, Sequence[float]], ax: Axes) -> Axes:
    """Cumulative match curves: the per cent of probes whose person is within the first k.

    Parameters
    ----------
    curves
        By name, each as in `Scores.cmc`.
    ax

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = plot_cmc({"coat": [91.5, 96.0, 98.2]}, Figure().subplots())
    """
    _draw_curves({name: (range(1, len(each) + 1), each) for name, each in curves.items()}, ax)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="rank", ylabel="identified (%)", ylim=(min(ax.get_ylim()[0], 99), 100.3))
    return ax


def plot_naming(curves: Mapping[str, Sequence[Mapping[str, float]]], ax: Axes) -> Axes:
    """Members named against strangers named, as the decider's rate changes.

    Parameters
    ----------
    curves
        By name, each as in `Scores.curve`.
    ax

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> curve = [{"strangers_named": 2.0, "members_named": 90.0}]
    >>> ax = plot_naming({"coat": curve}, Figure().subplots())
    """
    sides = ("strangers_named", "members_named")
    _draw_curves(
        {
            name: [[point[side] for point in each] for side in sides]
            for name, each in curves.items()
        },
        ax,
    )
    ax.set_xscale("symlog", linthresh=1)
    ax.set(xlabel="strangers named (%)", ylabel="members named (%)", xlim=(0, 100), ylim=(0, 102))
    ticks = [0, 0.5, 1, 2, 5, 10, 20, 50, 100]
    ax.set_xticks(ticks, list(map(str, ticks)))
    return ax


def _draw_curves(curves: Mapping[str, Sequence[Sequence[float]]], ax: Axes) -> None:
    lines = [ax.plot(*map(np.array, curve), marker=".")[0] for curve in curves.values()]
    for text in ax.legend(lines, list(curves), loc="lower right", fontsize="small").get_texts():
        text.set_parse_math(False)
    ax.grid(alpha=0.25)


def _value_range(bars: Sequence[Bars]) -> tuple[float, float]:
    values: Floats = np.concatenate([group.intervals.ravel() for group in bars])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    return low, high + 0.05 * (high - low or 1)
