"""One way to compile a hot loop, for the built-in plugins and anyone else's."""

import logging
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains and shortens a first run's pause. Loading from the cache raises no compile event."""

    given = False

    def on_start(self, compilation: Any) -> None:
        function = compilation.data["dispatcher"].py_func
        if not function.__module__.startswith("topogait"):
            return
        from topogait import precompiling

        precompiling.help_with(function.__module__, function.__name__)
        if not self.given:
            self.given = True
            logging.getLogger(__name__).info(
                "Compiling kernels; later runs load them from a cache."
            )

    def on_end(self, compilation: Any) -> None:
        pass


def _spare_blas() -> None:
    """Keep numba from importing scipy.linalg, a tenth of a command's time, to see if it is there.

    Only its `np.convolve` and `np.correlate` go by that answer, and they work either way.
    """
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[blas]


event.register("numba:compile", _CompileNotice())
_spare_blas()
# glibc keeps freed memory up to twice the largest block that it has seen freed. Without this one,
# it hands the kernels' arrays back after each walk, and pages them in again for the next.
np.empty(30 * 2**20, np.uint8)


def kernel(function: Function) -> Function:
    """Compile `function` with numba on first use, cached on disk and with the GIL released.

    numba checks only a kernel's own file for changes, so kernels that call each other
    belong in one module.
    """
    return _cached(function)


def lean_kernel(function: Function) -> Function:
    """A `kernel` that allocates nothing, and writes into arrays that its caller made.

    It compiles in half the time, since it counts no references and needs none of numpy.
    """
    return _cached(function, _nrt=False)


def summing_kernel(function: Function) -> Function:
    """A `lean_kernel` that may add floats in any order, and so many at a time."""
    return _cached(function, _nrt=False, fastmath={"reassoc", "contract"})


def _cached(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(**options)(function))


def inner_kernel(function: Function) -> Function:
    """Compile a helper that only kernels call and that allocates nothing.

    It then counts no references to its arrays, which in a tight loop costs more than the work.
    """
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(_nrt=False, **options)(function))
