"""Workers that are copies of this process. They start at once, so a few dozen walks repay them."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from topogait.errors import TopogaitError

Item = TypeVar("Item")
Result = TypeVar("Result")

_WALKS_PER_COPY = 20
_ITEMS_AHEAD = 16  # for each copy: enough to stay busy beside a slow item, and few enough to hold

_state: dict[str, Any] = {}


def allow() -> None:
    """Say that the process is topogait's own. A library must not copy its user's program."""
    _state["is_allowed"] = True


def copies_for(effort: float) -> int:
    """How many copies should share the work of so many walks: 0, or at least 2."""
    if sys.platform != "linux" or not _state.get("is_allowed"):
        return 0
    count = min(len(os.sched_getaffinity(0)), int(effort // _WALKS_PER_COPY))
    return count if count > 1 and _has_one_thread() else 0


def forked_map(
    function: Callable[[Item], Result], items: Iterable[Item], copies: int
) -> Iterator[Result]:
    """The results in order. The copies are made at once, before a progress bar starts a thread."""
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(copies, multiprocessing.get_context("fork"), _begin, (function,))
    others = set(multiprocessing.active_children())
    futures = (pool.submit(_call, item) for item in items)
    ahead = deque(islice(futures, _ITEMS_AHEAD * copies))
    own = set(multiprocessing.active_children()) - others

    def collected() -> Iterator[Result]:
        try:
            while ahead:
                ahead.extend(islice(futures, 1))
                yield ahead.popleft().result()
        except BrokenProcessPool as error:
            raise TopogaitError("a worker was killed; if memory ran out, give --jobs 1") from error
        finally:
            for process in own:  # after Ctrl-C, one may be deep in a long video
                process.kill()
            pool.shutdown()

    return collected()


def _has_one_thread() -> bool:
    """A copy would lack the other threads. OpenBLAS ends its own before any fork, so make one."""
    if not (child := os.fork()):
        os._exit(0)
    os.waitpid(child, 0)
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def _begin(function: Callable[[Any], Any]) -> None:
    from multiprocessing import parent_process

    from threadpoolctl import threadpool_limits

    def end_with_parent() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    _state.update(function=function, is_allowed=False)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _call(item: Any) -> Any:
    return _state["function"](item)
