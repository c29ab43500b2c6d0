"""Reads the pickled arrays of OpenGait without running anything that a file names."""

import io
import pickle
import pickletools
from typing import Any

import numpy as np

from topogait.errors import InputError
from topogait.values.arrays import Array

_MAX_OPERATIONS = 1_000_000


class _Call:
    """Stands in for one of numpy's constructors, and only notes what it was given."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        from_numpy = module.split(".")[0] == "numpy"
        if from_numpy and name in {"_reconstruct", "_frombuffer", "ndarray", "dtype", "scalar"}:
            return _Call
        if (module, name) == ("_codecs", "encode"):  # how protocol 2 writes bytes
            return _Call
        raise InputError(f"holds {module}.{name}, and only plain arrays are read from .pkl files")


def read_pickle(data: bytes) -> Array | list[Array]:
    """The array or the list of frames that `data` holds, itself or under the key ``masks``."""
    try:
        # The unpickler would set aside memory for whatever memo slot or length a file claims.
        for count, (operation, argument, _) in enumerate(pickletools.genops(data)):
            slot = argument if operation.name.endswith("PUT") else 0
            if max(count, slot or 0) > _MAX_OPERATIONS:
                raise InputError("holds far more than one array")
        content = _InertUnpickler(io.BytesIO(data), encoding="bytes").load()
        if isinstance(content, dict):
            if "masks" not in content and len(content) != 1:
                raise InputError("holds a dictionary; name the walk in it 'masks'")
            content = content.get("masks", next(iter(content.values())))
        if isinstance(content, _Call) and content.state and isinstance(content.state[-1], list):
            content = content.state[-1]  # an array of objects
        if not isinstance(content, list | tuple):
            return _array(content)
        frames = [_array(item) for item in content]
        if sum(frame.nbytes for frame in frames) > 1000 * len(data):
            raise InputError("repeats its frames far beyond its own size")
        return frames
    except InputError:
        raise
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise InputError("is cut off, or does not hold a plain array") from error


def _array(call: _Call) -> Array:
    if call.state is None:
        data, dtype, shape, order = call.arguments[:4]
    else:
        _, shape, dtype, fortran, data = call.state
        order = "F" if fortran else "C"
    if isinstance(data, _Call):
        data = data.arguments[0].encode("latin-1")
    kind = np.dtype(dtype.arguments[0]).newbyteorder(dtype.state[1])
    if order == "K":  # stored in memory order, with the permutation that restores the axes
        return np.frombuffer(data, kind).reshape(shape).transpose(call.arguments[4])
    return np.frombuffer(data, kind).reshape(shape, order=order)
