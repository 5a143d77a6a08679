"""Packs: eight numbers that kernels treat as one, so that eight neurons compute at a stroke.

A pack has the arithmetic of a small NumPy array. Layers are too short for the compiler to find
this parallelism by itself; with packs a rule keeps the look of its formula and still gets it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing import signature
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable
from numba.np.arrayobj import populate_array

from learnscope.core.arrays import Floats

Pack = Any
Packs = Any  # an array of packs

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_BITS = ir.VectorType(ir.IntType(64), LANES)
_FUSE = ("contract",)  # a·b + c may be one instruction


class _PackType(types.Type):  # type: ignore[misc]
    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.unsafe if isinstance(other, types.Number) else None


_PACK = _PackType("pack")
register_model(_PackType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def packs_for(count: int) -> int:
    return -(-count // LANES)


def _broadcast(context: Any, builder: Any, source: Any, _: Any, number: Any) -> Any:
    number = context.cast(builder, number, source, types.float64)
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


lower_cast(types.Number, _PackType)(_broadcast)


def _define_operator(symbol: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    """Teach Numba `pack ∘ pack`, `pack ∘ number` and `number ∘ pack`."""
    type_callable(symbol)(lambda _: lambda a, b: _PACK(_PACK, _PACK) if _PACK in (a, b) else None)
    lower_builtin(symbol, _PackType, _PackType)(lambda _, builder, __, pair: emit(builder, *pair))


def _define_operators() -> None:
    for name, code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():

        def calculate(builder: Any, a: Any, b: Any, code: str = code) -> Any:
            return getattr(builder, code)(a, b, flags=_FUSE)

        _define_operator(getattr(operator, name), calculate)
        _define_operator(getattr(operator, "i" + name), calculate)

    for name, sign in {"lt": "<", "gt": ">", "ge": ">="}.items():

        def compare(builder: Any, a: Any, b: Any, sign: str = sign) -> Any:
            return builder.select(builder.fcmp_ordered(sign, a, b), _VECTOR(1.0), _VECTOR(0.0))

        _define_operator(getattr(operator, name), compare)  # 1 where true, 0 where false


_define_operators()


@intrinsic  # type: ignore[untyped-decorator]
def packs(_: Any, array: Floats, start: int, shape: Any) -> Any:
    """The memory of a contiguous array, from its element `start` on, seen as an array of packs."""
    view_type = types.Array(_PACK, len(shape), "C", aligned=False)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = context.make_array(signature.args[0])(context, builder, arguments[0])
        extents = cgutils.unpack_tuple(builder, arguments[2])
        strides = [cgutils.intp_t(8 * LANES)]
        for extent in reversed(extents):
            strides.insert(0, builder.mul(strides[0], extent))
        if context.enable_boundscheck:
            end = builder.add(arguments[1], builder.udiv(strides[0], cgutils.intp_t(8)))
            cgutils.do_boundscheck(context, builder, end, builder.add(source.nitems, cgutils.intp_t(1)))  # 0 if empty
        view = context.make_array(view_type)(context, builder)
        data = builder.bitcast(builder.gep(source.data, [arguments[1]]), view.data.type)
        populate_array(view, data, extents, strides[1:], strides[-1], meminfo=None)
        return view._getvalue()

    return view_type(array, types.intp, shape), emit


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Floats, start: int) -> Any:
    """Have the processor bring a pack of a contiguous array into its cache. Any `start` is harmless."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        to_read_and_keep = map(cgutils.int32_t, (0, 3, 1))
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *to_read_and_keep]
        )
        return context.get_dummy_value()

    return types.void(array, types.intp), emit


@intrinsic  # type: ignore[untyped-decorator]
def filled(_: Any, number: float) -> Any:
    """A pack with this number in every lane."""
    return _PACK(_PACK), lambda context, builder, signature, arguments: arguments[0]


@intrinsic  # type: ignore[untyped-decorator]
def where(_: Any, condition: Pack, chosen: Pack, otherwise: Pack) -> Any:
    """As `numpy.where`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("!=", arguments[0], _VECTOR(0.0)), *arguments[1:])

    return _PACK(_PACK, _PACK, _PACK), emit


@intrinsic  # type: ignore[untyped-decorator]
def with_lane(_: Any, pack: Pack, i: int, number: float) -> Any:
    """With a number at the place of a vector's element i. A processor stalls if it is put there through memory."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pack, i, numbers = arguments
        byte = ir.IntType(LANES)
        bit = builder.shl(byte(1), builder.and_(builder.trunc(i, byte), byte(LANES - 1)))
        return builder.select(builder.bitcast(bit, ir.VectorType(ir.IntType(1), LANES)), numbers, pack)

    return _PACK(_PACK, types.intp, _PACK), emit


def _choosing(sign: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        return builder.select(builder.fcmp_ordered(sign, *pair), *pair)

    return _PACK(_PACK, _PACK), emit


@intrinsic  # type: ignore[untyped-decorator]
def minimum(_: Any, a: Pack, b: Pack) -> Any:
    """The smaller in each lane; b where either is NaN."""
    return _choosing("<")


@intrinsic  # type: ignore[untyped-decorator]
def maximum(_: Any, a: Pack, b: Pack) -> Any:
    return _choosing(">")


def _folding(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """Code that makes one number of a pack by combining its halves three times."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pack = arguments[0]
        for distance in (4, 2, 1):
            partners = ir.VectorType(ir.IntType(32), LANES)([lane ^ distance for lane in range(LANES)])
            pack = combine(builder, pack, builder.shuffle_vector(pack, pack, partners))
        return builder.extract_element(pack, ir.IntType(32)(0))

    return types.float64(_PACK), emit


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, pack: Pack) -> Any:
    return _folding(lambda builder, a, b: builder.fadd(a, b))


@intrinsic  # type: ignore[untyped-decorator]
def smallest(_: Any, pack: Pack) -> Any:
    return _folding(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@intrinsic  # type: ignore[untyped-decorator]
def any_true(_: Any, condition: Pack) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("!=", arguments[0], _VECTOR(0.0)), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(_PACK), emit


@intrinsic  # type: ignore[untyped-decorator]
def lane_numbers(_: Any) -> Any:
    """The pack 0, 1, ..., 7."""
    return signature(_PACK), lambda *_: _VECTOR([float(lane) for lane in range(LANES)])


@intrinsic  # type: ignore[untyped-decorator]
def low_bits_as_exponent(_: Any, pack: Pack) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.shl(builder.bitcast(arguments[0], _BITS), _BITS(52)), _VECTOR)

    return _PACK(_PACK), emit
