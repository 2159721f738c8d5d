"""Mathematical functions: result types, special values and error bounds."""

import ctypes
import ctypes.util

import numpy as np
import pytest
import scipy.special
from backends import ACTIVE, CUDA
from checks import Near, expect, same
from client import call
from elements import COMPLEX, FLOATS, INTEGERS, REAL, b8, component, f16, f32, f64, maths_type, precise, promote
from samples import EMPTY, awkward, edges, few, flat, four_axes, over_types, rng, uniform, varied, whole

ULPS = {f16: 1, f32: 4, f64: 4}
# Where CUDA's documented bounds are wider. They count from the rounded result, which adds a half.
CUDA_ULPS = {
    f32: {"tan": 4.5, "acosh": 4.5, "pow": 4.5, "erfc": 4.5, "tgamma": 5.5, "lgamma": 6.5},
    f64: {"erfc": 5.5, "tgamma": 10.5, "lgamma": 4.5},
}

_libm = ctypes.CDLL(ctypes.util.find_library("m"))


def long_double(name):
    """SciPy's special functions are themselves several ULP off in f64, so C's long double ones are the reference."""
    return np.vectorize(ctypes.CFUNCTYPE(ctypes.c_longdouble, ctypes.c_longdouble)((name, _libm)))


def round_away(x):
    return np.trunc(x) + np.copysign(np.abs(x - np.trunc(x)) >= 0.5, x)


# The reference, and the interval that is sampled densely.
FUNCTIONS = {
    "sin": (np.sin, -30, 30),
    "cos": (np.cos, -30, 30),
    "tan": (np.tan, -30, 30),
    "asin": (np.arcsin, -1, 1),
    "acos": (np.arccos, -1, 1),
    "atan": (np.arctan, -9, 9),
    "sinh": (np.sinh, -9, 9),
    "cosh": (np.cosh, -9, 9),
    "tanh": (np.tanh, -9, 9),
    "asinh": (np.arcsinh, -9, 9),
    "acosh": (np.arccosh, 1, 4),
    "atanh": (np.arctanh, -1, 1),
    "exp": (np.exp, -110, 90),
    "expm1": (np.expm1, -3, 3),
    "log": (np.log, 0, 3),
    "log1p": (np.log1p, -1, 2),
    "log2": (np.log2, 0, 3),
    "log10": (np.log10, 0, 3),
    "sqrt": (np.sqrt, 0, 9),
    "rsqrt": (lambda x: 1 / np.sqrt(x), 0, 9),
    "cbrt": (np.cbrt, -9, 9),
    "erf": (long_double("erfl"), -6, 6),
    "erfc": (long_double("erfcl"), -6, 27),
    "tgamma": (long_double("tgammal"), -9, 35),
    "lgamma": (long_double("lgammal"), 0, 35),
}
EXACT = {"abs": np.abs, "floor": np.floor, "ceil": np.ceil, "trunc": np.trunc, "round": round_away}
ON_COMPLEX = [*list(FUNCTIONS)[:12], "exp", "log", "sqrt"]


def every_size(dtype, count):
    """Both signs, with exponents from the whole range of the type."""
    info = np.finfo(dtype)
    exponents = rng.integers(info.minexp - info.nmant, info.maxexp, count)
    return four_axes(np.ldexp(rng.uniform(-2, 2, count), exponents)).astype(dtype)


def points(dtype, low, high):
    if dtype not in FLOATS:
        return np.concatenate([edges(dtype), whole(dtype, (60,), -20, 20)])
    return np.concatenate([edges(dtype), uniform(dtype, (3001,), low, high), every_size(dtype, 1000)])


def bounded(values, dtype, name=None):
    ulps = CUDA_ULPS.get(dtype, {}).get(name, ULPS[dtype]) if ACTIVE == CUDA else ULPS[dtype]
    return Near(values, dtype, ulps, signed_zeros=True)


@pytest.mark.parametrize("name", FUNCTIONS)
@over_types(REAL)
def test_error_bounds_and_special_values(name, dtype):
    reference, low, high = FUNCTIONS[name]
    x, result = points(dtype, low, high), maths_type(dtype)
    wanted = bounded(reference(precise(x.astype(result))), result, name)
    if ACTIVE == CUDA and name == "lgamma":  # Here CUDA states no bound, since terms of about this size cancel.
        wanted.scale = np.where((x.astype(f64) > -23.0001) & (x.astype(f64) < -2.2637), 32, 0)
    expect(f"af_{name}", x, gives=wanted)


@pytest.mark.parametrize("name", EXACT)
@over_types(REAL)
def test_rounding_and_magnitude_are_exact(name, dtype):
    x, result = points(dtype, -9, 9), maths_type(dtype)
    if dtype in FLOATS:
        halves = four_axes(np.array([0.5, 1.5, 2.5, 2.0 ** np.finfo(dtype).nmant - 0.5, 1 + 1 / np.finfo(dtype).eps]))
        halves = np.concatenate([halves, -halves]).astype(dtype)
        x = np.concatenate([x, halves, np.nextafter(halves, 0)])
    expect(f"af_{name}", x, gives=Near(EXACT[name](precise(x.astype(result))), result, 0, signed_zeros=True))


@over_types(REAL)
def test_sign_is_the_sign_bit(dtype):
    x = points(dtype, -9, 9)
    x = four_axes(x[x == x])
    expect("af_sign", x, gives=np.signbit(x).astype(maths_type(dtype)))


@over_types(REAL)
def test_sigmoid(dtype):
    x, result = points(dtype, -40, 40), maths_type(dtype)
    # Results below the least normal number may be flushed to zero, since exp(-x) overflows there.
    floor = np.finfo(result).tiny / np.finfo(result).eps
    expect("af_sigmoid", x, gives=Near(scipy.special.expit(precise(x.astype(result))), result, ULPS[result], floor))


@over_types(REAL)
def test_factorial(dtype):
    x, result = whole(dtype, (60,), 0, 30), maths_type(dtype)
    if dtype in FLOATS:
        x /= 4
    expect("af_factorial", x, gives=bounded(scipy.special.gamma(x.astype(f64) + 1), result, "tgamma"))


@over_types(FLOATS)
def test_pow2(dtype):
    x = points(dtype, -150, 130)
    expect("af_pow2", x, gives=bounded(np.exp2(precise(x)), dtype))


@over_types(INTEGERS)
def test_pow2_of_integers_is_exact(dtype):
    x = whole(dtype, (40,), 0, 6)
    same(call("af_pow2", x).numpy(), 2.0**x)


@pytest.mark.parametrize(("name", "reference"), [("pow", np.power), ("atan2", np.arctan2), ("hypot", np.hypot)])
@over_types(FLOATS)
def test_functions_of_two_arguments(name, reference, dtype):
    a, b = map(flat, np.meshgrid(edges(dtype), edges(dtype)))
    a = np.concatenate([a, uniform(dtype, (2000,), -2, 20), varied(dtype, (500,)), every_size(dtype, 500)])
    b = np.concatenate([b, varied(dtype, (2000,)), whole(dtype, (500,), -9, 9), every_size(dtype, 500)])
    expect(f"af_{name}", a, b, False, gives=bounded(reference(precise(a), precise(b)), dtype, name))


@pytest.mark.parametrize("exponent", [-2, -1, -0.5, 0, 0.5, 1, 2, 3])
@over_types(FLOATS)
def test_pow_with_a_constant_exponent(exponent, dtype):
    x = awkward(dtype, (500,))
    wanted = np.power(precise(x), np.full(x.shape, float(exponent)))
    expect("af_pow", x, call("af_constant", exponent, x.shape, dtype), False, gives=bounded(wanted, dtype, "pow"))


@over_types([b8, *INTEGERS])
def test_integers_in_functions_of_two_arguments(dtype):
    a = whole(dtype, (90,), 1, 9)
    for other in (dtype, f32, f64):
        b, result = few(other, (1, 3)), maths_type(promote(dtype, other))
        x, y = precise(a.astype(result)), precise(b.astype(result))
        expect("af_atan2", a, b, False, gives=bounded(np.arctan2(x, y), result))
        expect("af_hypot", a, b, False, gives=bounded(np.hypot(x, y), result))
        if other in FLOATS:
            expect("af_pow", a, b, False, gives=bounded(x**y, result, "pow"))


@over_types(FLOATS)
def test_root(dtype):
    degree, x = uniform(dtype, (500,), 1, 5), uniform(dtype, (500,), 0.25, 4)
    expect("af_root", degree, x, False, gives=Near(precise(x) ** (1 / precise(degree)), dtype))


@pytest.mark.parametrize("name", ON_COMPLEX)
@over_types(COMPLEX)
def test_complex_functions(name, dtype):
    z = uniform(dtype, (1001,), -3, 3)
    expect(f"af_{name}", z, gives=Near(FUNCTIONS[name][0](precise(z)), dtype, 16, scale=1))


@over_types(COMPLEX)
def test_complex_powers(dtype):
    z = uniform(dtype, (500,), -3, 3)
    for other in (dtype, component(dtype)):
        w = uniform(other, (500,), 1, 2)
        expect("af_pow", z, w, False, gives=Near(precise(z) ** precise(w), dtype, 32))
        expect("af_root", w, z, False, gives=Near(precise(z) ** (1 / precise(w)), dtype, 32))


@over_types(COMPLEX)
def test_magnitude_and_phase(dtype):
    real = component(dtype)
    z = np.concatenate([edges(dtype), varied(dtype, (500,)), every_size(real, 500) + 1j * every_size(real, 500)])
    expect("af_abs", z, gives=Near(np.abs(precise(z)), real))
    expect("af_arg", z, gives=Near(np.angle(precise(z)), real))


@over_types(REAL)
def test_positive_numbers_have_phase_zero(dtype):
    same(call("af_arg", whole(dtype, (9,), 1, 9)).numpy(), np.zeros(9))


@pytest.mark.parametrize("name", ["sin", "exp", "log", "sqrt", "tanh"])
@pytest.mark.parametrize("shape", [(1,), (3, 40_001), *EMPTY], ids=str)
def test_every_shape(name, shape):
    reference, low, high = FUNCTIONS[name]
    x = uniform(f32, shape, low, high)
    expect(f"af_{name}", x, gives=bounded(reference(precise(x)), f32))
