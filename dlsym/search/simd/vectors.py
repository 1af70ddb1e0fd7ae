"""A vector is 64 bytes worked on at once: 8 words of a bitset, 16 floats, or 32 shorts (int16).

Each operation is one portable LLVM instruction, which becomes whatever the processor offers. Vectors have
the operators & | ^ << >> ~ on words, + - * / on floats, and + - on shorts, which saturate.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WORDS = 8
LANES = 16
SHORTS = 32
BLOCK = 64 * WORDS

_I32 = ir.IntType(32)
_HAS_MASK_REGISTERS = "+avx512bw" in (
    get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element, self.count = element, BLOCK // element.bitwidth
        super().__init__(f"Vector({element})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


def _instruction(result: Callable[..., Any], emit: Callable[..., Any], arity: int) -> Any:
    """An intrinsic whose type is `result(*argument types)`, and whose code is `emit(builder, *values)`."""

    def define(*given: Any) -> Any:
        return result(*given)(*given), lambda _, builder, __, values: emit(builder, *values)

    return intrinsic((lambda _, a: define(a)) if arity == 1 else (lambda _, a, b: define(a, b)))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, values[0])
    parts = zip(cgutils.unpack_tuple(builder, values[1]), index_type, strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in parts]
    item = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(item, context.get_value_type(Vector(array_type.dtype)).as_pointer())


def _load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return Vector(array.dtype)(array, index), emit


def _store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, index, vector), emit


def _mask(_: Any, array: Any, row: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        matrix = context.make_array(array)(context, builder, values[0])
        start = cgutils.get_item_pointer(context, builder, array, matrix, [values[1], values[1].type(0)])
        return builder.load(builder.gep(builder.bitcast(start, _I32.as_pointer()), [values[2]]))

    return types.uint32(array, types.intp, types.intp), emit


def _call(builder: Any, name: str, result: Any, *values: Any, **flags: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values, **flags)


def _splat(builder: Any, value: Any) -> Any:
    count = BLOCK // value.type.width if isinstance(value.type, ir.IntType) else LANES
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, count)(None))


def _is_float(vector: Any) -> bool:
    return isinstance(vector.type.element, ir.FloatType)


def _masked(builder: Any, bits: Any, vector: Any) -> Any:
    count = vector.type.count
    if _HAS_MASK_REGISTERS:
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))
        return builder.select(flags, vector, vector.type(None))
    # LLVM might take the bits apart one by one, which is several times slower.
    copies = _splat(builder, builder.zext(bits, _I32))
    own = copies.type([1 << lane for lane in range(LANES)])
    if count == SHORTS:  # Each takes its byte from the copy in its own 128 bits, as no shuffle is faster.
        copies = builder.bitcast(copies, ir.VectorType(ir.IntType(8), 64))
        copies = _lanes(builder, copies, copies, [byte // 16 * 17 for byte in range(64)])
        own = copies.type([1 << byte // 2 % 8 for byte in range(64)])
    kept = builder.sext(builder.icmp_unsigned("==", builder.and_(copies, own), own), own.type)
    return builder.bitcast(builder.and_(kept, builder.bitcast(vector, own.type)), vector.type)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.fcmp_ordered(">", a, b) if _is_float(a) else builder.icmp_signed(">", a, b)


def _exceeds(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(_greater(builder, a, b), a.type([1] * a.type.count), a.type(None))


def _total(builder: Any, vector: Any) -> Any:
    zero = ir.FloatType()(0)
    return _call(builder, "llvm.vector.reduce.fadd.v16f32", zero.type, zero, vector, fastmath=("fast",))


def _arithmetic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        if _is_float(a):
            return getattr(builder, f"f{name}")(a, b)
        return _call(builder, f"llvm.s{name}.sat.v32i16", a.type, a, b)

    return emit


def _nonzero_words(builder: Any, vector: Any) -> Any:
    return _flags(builder, builder.icmp_unsigned("!=", vector, vector.type(None)))


def _at_most(builder: Any, a: Any, b: Any) -> Any:
    compare = builder.icmp_signed if a.type.count == SHORTS else builder.icmp_unsigned
    return _flags(builder, compare("<=", a, b))


def _flags(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))


def _lanes(builder: Any, a: Any, b: Any, places: Sequence[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_I32, len(places))(list(places)))


def _pair_sums(builder: Any, a: Any, b: Any) -> Any:
    even, odd = (_lanes(builder, a, b, range(first, 2 * SHORTS, 2)) for first in (0, 1))
    return _arithmetic("add")(builder, even, odd)


def _floats(builder: Any, vector: Any) -> Any:
    return builder.sitofp(_lanes(builder, vector, vector, range(LANES)), ir.VectorType(ir.FloatType(), LANES))


def _shorts(builder: Any, vector: Any) -> Any:
    whole = builder.fptosi(
        _call(builder, "llvm.rint.v16f32", vector.type, vector), ir.VectorType(_I32, LANES)
    )
    half = builder.trunc(whole, ir.VectorType(ir.IntType(16), LANES))
    return _lanes(builder, half, half.type(None), range(SHORTS))


def _same(vector: Any, *_: Any) -> Any:
    return vector


load = intrinsic(_load)
"""load(array, (i, j, ...)) is the vector that starts at that element."""
store = intrinsic(_store)
"""store(array, (i, j, ...), vector)"""
mask = intrinsic(_mask)
"""mask(matrix, i, k) is bits 32k to 32k + 31 of row i, which go with the k-th vector of shorts."""
splat = _instruction(Vector, _splat, 1)
"""A uint64, a float32 or an int16 in every lane."""
masked = _instruction(lambda _, vector: vector, _masked, 2)
"""masked(bits, numbers) zeroes the lanes whose bit is 0. Floats take a uint16, and shorts a uint32."""
exceeds = _instruction(_same, _exceeds, 2)
"""1 in the lanes in which a > b, and 0 in the others."""
maximum = _instruction(_same, lambda builder, a, b: builder.select(_greater(builder, a, b), a, b), 2)
minimum = _instruction(_same, lambda builder, a, b: builder.select(_greater(builder, a, b), b, a), 2)
total = _instruction(lambda _: types.float32, _total, 1)
"""The sum of the floats."""
nonzero_words = _instruction(lambda _: types.int64, _nonzero_words, 1)
"""The words that are not 0, as bits."""
word = _instruction(lambda *_: types.uint64, lambda builder, vector, i: builder.extract_element(vector, i), 2)
ones = _instruction(_same, lambda builder, words: _call(builder, "llvm.ctpop.v8i64", words.type, words), 1)
"""The number of 1s in each word."""
plus = _instruction(_same, lambda builder, a, b: builder.add(a, b), 2)
at_most = _instruction(lambda *_: types.int64, _at_most, 2)
"""The words or the shorts in which a <= b, as bits."""
pair_sums = _instruction(_same, _pair_sums, 2)
"""a[0] + a[1], a[2] + a[3], ..., and then the same of b, for shorts."""
floats = _instruction(lambda _: Vector(types.float32), _floats, 1)
"""The first 16 shorts, as floats."""
shorts = _instruction(lambda _: Vector(types.int16), _shorts, 1)
"""The nearest shorts, followed by 16 zeros."""

popcount = _instruction(lambda _: types.int64, lambda b, bits: b.zext(b.ctpop(bits), ir.IntType(64)), 1)
lowest_bit = _instruction(lambda _: types.int64, lambda b, bits: b.cttz(bits, cgutils.true_bit), 1)
"""The position of the lowest 1 in a nonzero 64-bit integer."""
without_lowest = _instruction(_same, lambda b, bits: b.and_(bits, b.sub(bits, bits.type(1))), 1)


def _operator(symbol: Any, emit: Callable[..., Any]) -> None:
    arity = 1 if symbol is operator.invert else 2

    def same(*given: Any) -> Any:
        return given[0] if isinstance(given[0], Vector) and len(set(given)) == 1 else None

    type_callable(symbol)(lambda _: (lambda a: same(a)) if arity == 1 else (lambda a, b: same(a, b)))
    lower_builtin(symbol, *[Vector] * arity)(lambda _, builder, __, values: emit(builder, *values))


for _symbol, _emit in {
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.xor: ir.IRBuilder.xor,
    operator.lshift: ir.IRBuilder.shl,
    operator.rshift: ir.IRBuilder.lshr,
    operator.invert: ir.IRBuilder.not_,
    operator.add: _arithmetic("add"),
    operator.sub: _arithmetic("sub"),
    operator.mul: ir.IRBuilder.fmul,
    operator.truediv: ir.IRBuilder.fdiv,
}.items():
    _operator(_symbol, _emit)
