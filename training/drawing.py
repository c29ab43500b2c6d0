"""Draws synthetic people and signs their walks, on several cores and through a cache."""

import argparse
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np

from topogait import InputError, Pipeline
from topogait.synthetic.walker import Walker

FIRST_SEED = 10_000  # tests, the demo and stand-in rivals use lower ones
BATCH = 250


def arguments(description, people):
    """A parser with the options that every training script has."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--people", type=int, default=people, help=f"a multiple of {BATCH}")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--cache", type=Path, help="keeps signatures; empty it after any change")
    return parser


def signature(pipeline, walk):
    return pipeline.signature(walk).vector


def signed(scenes, options, recipe="default", describe=signature):
    """The rows, people and labels of each (walk, label) of ``scenes(walker, random)``."""
    starts = range(FIRST_SEED, FIRST_SEED + options.people, BATCH)
    with Pool(options.workers) as pool:
        batches = pool.map(
            partial(_batch, scenes, recipe, describe, options.cache), starts, chunksize=1
        )
    return [np.concatenate(column) for column in zip(*batches, strict=True)]


def _batch(scenes, recipe, describe, cache, start):
    path = cache and cache / f"{scenes.__name__}-{recipe}-{start}.npz"
    if path and path.exists():
        return list(np.load(path).values())
    cv2.setNumThreads(1)
    pipeline, rows = Pipeline(recipe), []
    for seed in range(start, start + BATCH):
        for walk, label in scenes(Walker.from_seed(seed), np.random.default_rng(seed)):
            try:
                rows.append((describe(pipeline, walk).astype(np.float16), seed, label))
            except InputError:  # too broken, as some real walks are
                continue
    columns = [np.array(column) for column in zip(*rows, strict=True)]
    if path:
        cache.mkdir(exist_ok=True)
        np.savez(path, *columns)
    return columns
