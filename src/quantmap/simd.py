"""Machine operations that numba lacks, written as portable LLVM for its compiled loops.

numba's bounds checks do not see inside these, so they make their own when those are on.
"""

import os
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

intrinsic: Any = _intrinsic  # callers do not pass its first parameter, the typing context
WIDTH = 32
_BYTES = ir.VectorType(ir.IntType(8), WIDTH)


def _vector_at(context: Any, builder: Any, kind: Any, array: Any, position: Any) -> Any:
    fields = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck or os.environ.get("NUMBA_BOUNDSCHECK") == "1":
        for index in (position, builder.add(position, position.type(WIDTH - 1))):
            cgutils.do_boundscheck(context, builder, index, fields.nitems)
    return builder.bitcast(builder.gep(fields.data, [position]), _BYTES.as_pointer())


@intrinsic
def matches(_: Any, data: Any, position: Any, byte: Any) -> Any:
    """A mask whose bit i is set where data[position + i] == byte, for i below WIDTH."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        loaded = builder.load(_vector_at(context, builder, data, *values[:2]), align=1)
        equal = builder.icmp_unsigned("==", loaded, _BYTES([byte.literal_value] * WIDTH))
        return builder.zext(builder.bitcast(equal, ir.IntType(WIDTH)), ir.IntType(64))

    return (types.int64(data, types.int64, byte), emit) if isinstance(byte, types.Literal) else None


@intrinsic
def trailing_zeros(_: Any, mask: Any) -> Any:
    """The place of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), emit


@intrinsic
def copy_bytes(_: Any, source: Any, start: Any, target: Any, position: Any) -> Any:
    """target[position : position + WIDTH] = source[start : start + WIDTH]"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        loaded = builder.load(_vector_at(context, builder, source, *values[:2]), align=1)
        builder.store(loaded, _vector_at(context, builder, target, *values[2:]), align=1)

    return types.void(source, types.int64, target, types.int64), emit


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
