"""The loop that joins a source, a tracker, a watch and a renderer."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import takewhile

from topogait.errors import InputError, RecipeError, UsageError
from topogait.gallery.gallery import Gallery
from topogait.io.addresses import is_live
from topogait.io.discovery import PathLike, Source
from topogait.io.footage import open_live, source_name
from topogait.model.model import Model
from topogait.monitoring.bags import BagWatch
from topogait.monitoring.rendering import check_render_output, rendering
from topogait.monitoring.watch import Event, Watch
from topogait.pipeline.pipeline import Pipeline
from topogait.pipeline.tracking import TrackingLog
from topogait.protocols import LiveTracker
from topogait.values.detections import Detections

_log = logging.getLogger(__name__)


def monitor(
    source: Source | int,
    gallery: Gallery | None = None,
    models: Sequence[Model] = (),
    *,
    pipeline: Pipeline | None = None,
    camera: str | None = None,
    render: PathLike | None = None,
    stop: threading.Event | None = None,
) -> Iterator[Event]:
    """Yield events as they happen in a file, at a camera's index or at a stream's URL.

    Parameters
    ----------
    source
    gallery, models
        What names and labels the walkers.
    pipeline
        Whose segmenter and tracker find them. By default the gallery's.
    camera
        The name under which `Gallery.adapt` learned this camera.
    render
        A video file for labelled silhouettes.
    stop
        Set it, from any thread, to end the open tracks and finish.

    Returns
    -------
    iterator of Event
        Dictionaries with the keys that ``topogait monitor`` prints.

    Examples
    --------
    >>> next(topogait.monitor("probes/walker-1.mp4"))["event"]
    'entered'
    """
    pipeline = pipeline or (gallery.pipeline if gallery else Pipeline())
    tracker = pipeline.recipe.tracker
    if not isinstance(tracker, LiveTracker):
        raise RecipeError("monitoring needs a tracker with follow(), such as several-walkers")
    if render:
        check_render_output(render)
    if gallery:
        gallery.load(camera)
    elif camera is not None:
        raise UsageError("a camera is adapted to a gallery; give the gallery too")
    for model in models:
        model.load()
    watch = Watch(gallery, models, BagWatch(pipeline), camera)
    log = TrackingLog()
    with ExitStack() as stack:
        renderer = stack.enter_context(rendering(render)) if render else None
        frames = _detections(source, pipeline, stop or threading.Event())
        for scene in log.scenes(tracker, frames):
            for event, caption in watch.step(scene):
                if renderer:
                    renderer.caption(event["track"], caption)
                yield event
            if renderer:
                renderer.add(scene)
    if not log.walk_count:
        _log.warning("%s: nobody usable was found: %s", source_name(source), log.why_nobody())


def _detections(
    source: Source | int, pipeline: Pipeline, stop: threading.Event
) -> Iterator[Detections]:
    try:
        if isinstance(source, int | str) and is_live(source):
            # Stopping ends the frames, so that those held back for the background are still seen.
            yield from pipeline.detections(open_live(source, stop, pipeline.inputs))
        else:
            frames = pipeline.detections(source)  # type: ignore[arg-type]
            yield from takewhile(lambda _: not stop.is_set(), frames)
    except InputError as error:
        if not stop.is_set():
            raise InputError(f"{source_name(source)}: {error}") from None
