"""Machine operations that numba lacks, written as portable LLVM for its compiled loops.

numba's bounds checks do not see inside these, so they make their own when those are on.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

intrinsic: Any = _intrinsic  # callers do not pass its first parameter, the typing context
unsigned = np.uint64  # such an index spares numba its check for negative ones
WIDTH = 32
_BYTES = ir.VectorType(ir.IntType(8), WIDTH)


def _load(context: Any, builder: Any, kind: Any, values: Any, vector: Any) -> Any:
    """The bytes of the array values[0] from the position values[1], as one `vector`."""
    fields, position = context.make_array(kind)(context, builder, values[0]), values[1]
    if config.BOUNDSCHECK:  # type: ignore[attr-defined]
        for index in (position, builder.add(position, position.type(vector.count - 1))):
            cgutils.do_boundscheck(context, builder, index, fields.nitems)
    address = builder.bitcast(builder.gep(fields.data, [position]), vector.as_pointer())
    return builder.load(address, align=1)


@intrinsic
def matches(_: Any, data: Any, position: Any, byte: Any) -> Any:
    """A mask whose bit i is set where data[position + i] == byte, for i below WIDTH."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        loaded = _load(context, builder, data, values, _BYTES)
        equal = builder.icmp_unsigned("==", loaded, _BYTES([byte.literal_value] * WIDTH))
        return builder.zext(builder.bitcast(equal, ir.IntType(WIDTH)), ir.IntType(64))

    return (types.int64(data, types.int64, byte), emit) if isinstance(byte, types.Literal) else None


@intrinsic
def word_bytes(_: Any, data: Any, position: Any) -> Any:
    """Likewise, where data[position + i] is a letter or a digit of ASCII."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def within(vector: Any, first: str, count: int) -> Any:
            moved = builder.sub(vector, _BYTES([ord(first)] * WIDTH))
            return builder.icmp_unsigned("<", moved, _BYTES([count] * WIDTH))

        loaded = _load(context, builder, data, values, _BYTES)
        lower = builder.or_(loaded, _BYTES([0x20] * WIDTH))
        found = builder.or_(within(lower, "a", 26), within(loaded, "0", 10))
        return builder.zext(builder.bitcast(found, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(data, types.int64), emit


@intrinsic
def trailing_zeros(_: Any, mask: Any) -> Any:
    """The place of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), emit


@intrinsic
def ones(_: Any, mask: Any) -> Any:
    """The number of bits that are set."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.int64), emit


@intrinsic
def eight_bytes(_: Any, data: Any, position: Any) -> Any:
    """data[position : position + 8] as one integer, the first byte lowest."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        loaded = _load(context, builder, data, values, ir.VectorType(ir.IntType(8), 8))
        return builder.bitcast(loaded, ir.IntType(64))

    return types.uint64(data, types.int64), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading array[index] into the cache. Harmless at any index."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        read, keep, is_data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[read.type] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, read, keep, is_data])

    return types.void(array, types.int64), emit
