"""Arithmetic, comparisons, logic and casts, over every pair of types."""

import math
import operator

import numpy as np
import pytest
from checks import Near, expect, refuses, same
from client import Error, call
from elements import (
    COMPLEX,
    FLOATS,
    INTEGERS,
    REAL,
    TYPES,
    b8,
    c32,
    c64,
    component,
    f32,
    f64,
    limits,
    ordering,
    precise,
    promote,
    s32,
    u64,
)
from samples import EMPTY, awkward, edges, few, flat, four_axes, over_families, over_types, uniform, varied, whole


def quotient(a, b):
    return 0 if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def leftover(a, b):
    return 0 if b == 0 else a - b * quotient(a, b)


def power(a, b):
    if b < 0:
        return a ** (b % 2) if abs(a) == 1 else 0
    return pow(a, b, 2**64)


def remainder(a, b):
    return math.nan if math.isinf(a) or b == 0 else math.remainder(a, b)


def exactly(function, a, b):
    """Applies a function of Python's unbounded integers, and wraps the result into the operands' type."""
    results = [function(int(x), int(y)) % 2**64 for x, y in zip(a.flat, b.flat, strict=True)]
    return np.array(results, u64).reshape(a.shape).astype(a.dtype)


# The reference for integers and b8, then that for floating types.
ARITHMETIC = {
    "af_add": (operator.add, np.add),
    "af_sub": (operator.sub, np.subtract),
    "af_mul": (operator.mul, np.multiply),
    "af_div": (quotient, np.divide),
    "af_mod": (leftover, np.fmod),
    "af_rem": (leftover, np.vectorize(remainder)),
    "af_minof": (min, np.fmin),
    "af_maxof": (max, np.fmax),
}
BITWISE = {
    "af_bitand": operator.and_,
    "af_bitor": operator.or_,
    "af_bitxor": operator.xor,
    "af_bitshiftl": lambda a, b: a << b if 0 <= b < 64 else 0,
    "af_bitshiftr": lambda a, b: a >> (b if 0 <= b < 64 else 64),
}
COMPARISONS = {f"af_{name}": getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq")} | {
    "af_neq": operator.ne
}


def operands(left, right):
    """Every pair of edge values, then random pairs, some with a small right side."""
    a, b = np.meshgrid(edges(left), edges(right))
    a = np.concatenate([flat(a), varied(left, (90,))])
    return a, np.concatenate([flat(b), varied(right, (45,)), whole(right, (45,), -9, 9)])


def promoted(a, b):
    dtype = promote(a.dtype, b.dtype)
    return a.astype(dtype), b.astype(dtype)


@pytest.mark.parametrize("name", ARITHMETIC)
@over_types(REAL, "left")
def test_real_arithmetic_is_exact_or_correctly_rounded(name, left):
    integer, floating = ARITHMETIC[name]
    for right in REAL:
        a, b = operands(left, right)
        x, y = promoted(a, b)
        wanted = floating(x, y).astype(x.dtype) if x.dtype in FLOATS else exactly(integer, x, y)
        expect(name, a, b, False, gives=wanted)


@pytest.mark.parametrize("name", ["af_add", "af_sub", "af_mul", "af_div", "af_minof", "af_maxof"])
@over_types(COMPLEX)
def test_complex_arithmetic(name, dtype):
    reference = {
        "af_minof": lambda x, y: np.where(abs(x) < abs(y), x, y),
        "af_maxof": lambda x, y: np.where(abs(x) > abs(y), x, y),
    }.get(name, ARITHMETIC[name][1])
    for other in TYPES:
        pair = varied(dtype, (131,)), uniform(other, (131,), 1, 9)
        for a, b in (pair, pair[::-1]):
            x, y = promoted(a, b)
            expect(name, a, b, False, gives=Near(reference(precise(x), precise(y)), x.dtype))


@pytest.mark.parametrize("name", [*BITWISE, "af_pow"])
@over_types([b8, *INTEGERS], "left")
def test_integer_operations(name, left):
    for right in [b8, *INTEGERS]:
        a, b = operands(left, right)
        expect(name, a, b, False, gives=exactly(BITWISE.get(name, power), *promoted(a, b)))


@over_types([b8, *INTEGERS])
def test_bitnot(dtype):
    x = awkward(dtype, (67, 3))
    expect("af_bitnot", x, gives=~x)


@over_types(FLOATS + COMPLEX)
def test_bitwise_operations_refuse_other_types(dtype):
    x = few(dtype, (3,))
    refuses(Error.TYPE, "af_bitnot", x)
    for name in BITWISE:
        refuses(Error.TYPE, name, x, few(s32, (3,)), False)


@pytest.mark.parametrize("name", COMPARISONS)
@over_types(name="left")
def test_comparisons(name, left):
    for right in TYPES:
        a, b = operands(left, right)
        x, y = promoted(a, b)
        if x.dtype in INTEGERS:
            x, y = a.astype(object), b.astype(object)
        elif x.dtype in COMPLEX and name not in ("af_eq", "af_neq"):
            x, y = ordering(x), ordering(y)
        expect(name, a, b, False, gives=COMPARISONS[name](x, y).astype(b8))


@over_types(name="left")
def test_logic(left):
    for right in TYPES:
        a, b = operands(left, right)
        expect("af_and", a, b, False, gives=(a != 0) & (b != 0))
        expect("af_or", a, b, False, gives=(a != 0) | (b != 0))


@over_types()
def test_predicates(dtype):
    x = awkward(dtype, (131, 2))
    if dtype in COMPLEX:
        x[:4, 0, 0, 0] = [complex(np.inf, 0), complex(0, -np.inf), complex(np.nan, 0), complex(1, np.nan)]
    for name, wanted in {"af_not": x == 0, "af_iszero": x == 0, "af_isinf": np.isinf(x), "af_isnan": x != x}.items():
        expect(name, x, gives=wanted)


@over_types(REAL)
def test_clamp(dtype):
    for bounds in (dtype, f32):
        x, low, high = varied(dtype, (33, 5)), whole(bounds, (33, 1), -5, 1), whole(bounds, (1, 5), 1, 90)
        wanted = np.clip(*(each.astype(promote(dtype, bounds)) for each in (x, low, high)))
        expect("af_clamp", x, low, high, False, gives=wanted)


def converted(x, dtype):
    if x.dtype not in FLOATS or dtype not in INTEGERS:
        return x.astype(dtype)
    return np.clip(np.nan_to_num(x.astype(np.longdouble)), *np.array(limits(dtype), np.longdouble)).astype(dtype)


@over_types(name="source")
def test_casts(source):
    x = np.concatenate([edges(source), varied(source, (200,))])
    if source in FLOATS:
        powers = 2.0 ** np.array([7, 8, 15, 16, 31, 32, 63, 64])
        bounds = four_axes(np.concatenate([powers, -powers])).astype(source)
        x = np.concatenate([x, bounds, np.nextafter(bounds, 0), np.nextafter(bounds, 2 * bounds)])
    for target in TYPES:
        if source in COMPLEX and target in INTEGERS + FLOATS:
            refuses(Error.TYPE, "af_cast", x, target)
        else:
            expect("af_cast", x, target, gives=converted(x, target))


@over_families(REAL, empty=True)
def test_casts_of_every_shape(family):
    for x in family():
        for target in (f32, f64, s32):
            expect("af_cast", x, target, gives=converted(x, target))


def test_a_narrowing_cast_is_not_optimised_away():
    same(call("af_cast", call("af_cast", np.array([0.1]), f32), f64), np.array([0.10000000149011612]))


@over_types()
def test_parts_of_complex_numbers(dtype):
    x = awkward(dtype, (70, 3))
    expect("af_real", x, gives=x.real)
    expect("af_imag", x, gives=x.imag)
    expect("af_conjg", x, gives=x.conj() if dtype in COMPLEX else x)


@over_types(REAL)
def test_making_complex_numbers(dtype):
    real = varied(dtype, (70, 3))
    expect("af_cplx", real, gives=real.astype(c64 if dtype == f64 else c32))
    for other in (dtype, f32, f64):
        imaginary = varied(other, (1, 3))
        result = c64 if f64 in (dtype, other) else c32
        wanted = real.astype(component(result)) + 1j * imaginary.astype(component(result))
        expect("af_cplx2", real, imaginary, False, gives=wanted)


BROADCASTS = [
    ((1,), (1,)),
    ((300,), (1,)),
    ((300,), (1, 7)),
    ((3, 300), (3,)),
    ((3, 300), (1, 300)),
    ((5, 1, 3, 1), (1, 4, 1, 2)),
    ((5, 4, 3, 2), (1, 1, 3)),
    ((3, 70_001), (1, 70_001)),
    ((70_001, 3), (1, 3)),
    ((701,), (1, 503)),
    ((3, 0), (3, 1)),
    *((shape, shape) for shape in EMPTY),
]


@pytest.mark.parametrize("shapes", BROADCASTS, ids=str)
@pytest.mark.parametrize("batch", [False, True])
def test_broadcasting(shapes, batch):
    a, b = varied(f32, shapes[0]), few(s32, shapes[1])
    expect("af_sub", a, b, batch, gives=a - b.astype(f32))
    expect("af_lt", b, a, batch, gives=b < a)


@pytest.mark.parametrize("name", [*ARITHMETIC, *BITWISE, *COMPARISONS, "af_and", "af_or", "af_pow"])
def test_shapes_that_do_not_broadcast(name):
    refuses(Error.SIZE, name, few(s32, (4, 3)), few(s32, (4, 2)), False)
    refuses(Error.SIZE, name, few(s32, (2,)), few(s32, (4,)), True)


@over_types(COMPLEX)
def test_a_complex_product_rounds_each_of_its_four_terms(dtype):
    """So it is the same on every processor, and a number times its conjugate is real."""
    a, b = varied(dtype, (1003,)), varied(dtype, (1003,))
    expect("af_mul", a, b, False, gives=(a.real * b.real - a.imag * b.imag) + 1j * (a.real * b.imag + a.imag * b.real))
