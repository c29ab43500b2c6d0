"""Steps that a processor takes in an instruction or two, and that numba has no name for.

They are written in LLVM's portable terms, for kernels to call. None checks its bounds.
"""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(_: Any, word: Any) -> Any:
    """How many bits of `word` are set."""
    return word(word), lambda _context, builder, _signature, given: builder.ctpop(given[0])


@intrinsic  # type: ignore[untyped-decorator]
def pack_64(_: Any, flags: Any, start: Any) -> Any:
    """The 64 bytes ``flags[start:start + 64]`` as one bit each, the first lowest."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        row = builder.load(_vector_at(context, builder, signature, given, 64), align=1)
        return builder.bitcast(builder.icmp_unsigned("!=", row, row.type(None)), ir.IntType(64))

    return types.uint64(flags, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_8(_: Any, items: Any, start: Any, chosen: Any, item: Any) -> Any:
    """Add `item` to those of ``items[start:start + 8]`` whose bit is set in `chosen`."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        address = _vector_at(context, builder, signature, given, 8)
        old = builder.load(address, align=1)
        first = builder.insert_element(old, given[3], ir.IntType(32)(0))
        new = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 8)(None))
        mask = builder.bitcast(given[2], ir.VectorType(ir.IntType(1), 8))
        added = builder.and_(builder.sext(mask, old.type), new)
        builder.store(builder.add(old, added), address, align=1)

    return types.none(items, types.intp, types.uint8, items.dtype), generate


def _vector_at(context: Any, builder: Any, signature: Any, given: Any, length: int) -> Any:
    """A pointer to `length` items of the first argument, from the second on."""
    array = signature.args[0]
    first = builder.gep(context.make_array(array)(context, builder, given[0]).data, [given[1]])
    vector = ir.VectorType(context.get_data_type(array.dtype), length)
    return builder.bitcast(first, vector.as_pointer())
