"""Connects joblib to a Dask cluster, after checking that its workers can do the work."""

import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import joblib

from topogait.errors import ClusterError

_PATIENCE_S = 10
_PATHS_CHECKED = 20


@contextmanager
def dask_backend(address: str, work: Callable[..., Any], paths: Sequence[str]) -> Iterator[None]:
    """Send joblib's calls to the scheduler at `address`."""
    if find_spec("distributed") is None:
        raise ClusterError("a scheduler needs Dask: install topogait with its [dask] extra")
    import distributed
    from distributed.protocol.pickle import dumps

    try:
        client = distributed.Client(address, timeout=_PATIENCE_S)
    except (OSError, ValueError) as error:
        raise ClusterError(f"no Dask scheduler answers at {address}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_S)
        except TimeoutError as error:
            raise ClusterError(f"the scheduler at {address} has no workers") from error
        spread = paths[:: 1 + len(paths) // _PATHS_CHECKED]
        _check_workers(client, dumps(work), [path for path in spread if os.path.exists(path)])  # noqa: PTH110
        try:
            with joblib.parallel_config("dask", n_jobs=-1):
                yield
        except (distributed.KilledWorker, distributed.comm.CommClosedError) as error:
            raise ClusterError(f"the cluster at {address} failed: {error}") from error


def _check_workers(client: Any, pickled_work: bytes, paths: list[str]) -> None:
    from topogait import __version__

    # Nested, so that it travels by value and runs even where topogait is missing.
    def problem() -> str | None:
        try:
            import topogait

            pickle.loads(pickled_work)
        except (ImportError, AttributeError) as error:
            return f"lacks topogait or a plugin ({error})"
        if topogait.__version__ != __version__:
            return f"has topogait {topogait.__version__}, not {__version__}"
        unseen = [path for path in paths if not os.path.exists(path)]  # noqa: PTH110
        return (
            f"cannot see {unseen[0]}; every worker needs the data at that path" if unseen else None
        )

    for worker, found in client.run(problem).items():
        if found:
            raise ClusterError(f"the worker at {worker} {found}")
