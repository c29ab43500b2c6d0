"""Runs one function over many inputs: in this process, on this machine's cores, or on a cluster."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Generic, TypeVar

from attrs import field, frozen

from topogait.errors import UsageError
from topogait.parallel import forking
from topogait.parallel.progress import with_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

# Starting a process takes about as long as a hundred walks.
_WORTH_PROCESSES = 300
_CLUSTER_WORKERS = 32


@frozen
class Lazily(Generic[Item, Result]):
    """Jobs that are too large to hold all at once, each made as a worker is ready for it."""

    make: Callable[[Item], Result]
    keys: Sequence[Item]

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Result]:
        return map(self.make, self.keys)


@frozen
class Workers:
    """Where work runs.

    Attributes
    ----------
    jobs : int or None
        How many processes; -1 is one for each core. None uses every core for long work only.
    scheduler : str or None
        The address of a Dask scheduler, to use in place of local processes.
    """

    jobs: int | None = field(default=None)
    scheduler: str | None = None

    @jobs.validator
    def _check_jobs(self, _: Any, jobs: int | None) -> None:
        if jobs is not None and jobs < 1 and jobs != -1:
            raise UsageError(f"jobs must be at least 1, or -1 for every core, not {jobs}")

    @property
    def count(self) -> int:
        """Among how many to share out long work. For a cluster, it is a guess."""
        if self.scheduler:
            return _CLUSTER_WORKERS
        return self.jobs if self.jobs and self.jobs > 0 else os.cpu_count() or 1

    def map(
        self,
        function: Callable[[Item], Result],
        items: Sequence[Item] | Lazily[Any, Item],
        label: str,
        paths: Sequence[str] = (),
        effort: float | None = None,
    ) -> Iterator[Result]:
        """Yield the results in order.

        `paths` are inputs that a cluster must be able to see. `effort` is how many walks could be
        described in the time that it all takes; by default, one for each item.
        """
        effort = effort or len(items)
        jobs = self.jobs or (-1 if effort >= _WORTH_PROCESSES else 1)
        is_free = not (self.jobs or self.scheduler) and len(items) > 1
        if is_free and (copies := forking.copies_for(effort)):
            results = forking.forked_map(function, items, min(copies, len(items)))
        elif items and (self.scheduler or (jobs != 1 and len(items) > 1)):
            results = self._spread(function, items, jobs, paths)
        else:
            results = map(function, items)
        return with_progress(results, len(items), label)

    def _spread(
        self,
        function: Callable[[Item], Result],
        items: Sequence[Item] | Lazily[Any, Item],
        jobs: int,
        paths: Sequence[str],
    ) -> Iterator[Result]:
        import joblib

        backend: AbstractContextManager[Any]
        if self.scheduler:
            from topogait.parallel.cluster import dask_backend

            backend = dask_backend(self.scheduler, function, paths)
        else:
            # loky replaces a worker that has grown by 300 MB, as one does that holds a gallery.
            # No job is lost, and a worker that dies still raises an error.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs", module="joblib")
            backend = joblib.parallel_config("loky", n_jobs=jobs, max_nbytes=None)
        with backend:
            calls = (joblib.delayed(function)(item) for item in items)
            yield from joblib.Parallel(return_as="generator")(calls)


def anchored(source: Any) -> Any:
    """A path made absolute, since workers may have started in another folder."""
    is_path = isinstance(source, str | os.PathLike)
    return os.path.join(os.getcwd(), source) if is_path else source  # noqa: PTH109, PTH118
