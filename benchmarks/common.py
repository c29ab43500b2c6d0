"""What the benchmarks share: the data folder, timing, and printing."""

import argparse
import os
import platform
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import topogait


def parser(description: str, *, needs_data: bool = True) -> argparse.ArgumentParser:
    """One that takes ``--data``."""
    made = argparse.ArgumentParser(description=description)
    data = os.environ.get("TOPOGAIT_DATA")
    made.add_argument("--data", type=Path, default=data, required=needs_data and not data)
    return made


def arguments(description: str, parts: Iterable[str] = (), *, needs_data: bool = True):
    """Parse ``--data`` and, if the benchmark has parts, which of them to run."""
    asking = parser(description, needs_data=needs_data)
    if parts := list(parts):
        asking.add_argument("--only", nargs="+", choices=parts, default=parts)
    return asking.parse_args()


def one_core() -> None:
    """Keep this process, its libraries and its children on one core."""
    import cv2
    from threadpoolctl import threadpool_limits

    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    threadpool_limits(1)


def race(*contestants: Callable[[], object], rounds: int = 3) -> list[float]:
    """Each one's best time in seconds. They take turns, so that noise hits all alike."""
    times = [[] for _ in contestants]
    for _ in range(rounds):
        for contestant, own in zip(contestants, times, strict=True):
            start = time.perf_counter()
            contestant()
            own.append(time.perf_counter() - start)
    return [min(own) for own in times]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, row by row."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def machine() -> str:
    return (
        f"topogait {topogait.__version__}, Python {platform.python_version()}, "
        f"{platform.machine()}, {os.cpu_count()} cores"
    )


def share(hits: int, total: int) -> str:
    return f"{hits} of {total} ({100 * hits / max(total, 1):.1f} %)"
