"""Random programs of many calls, which the library fuses. Each step is exact, so results must equal NumPy's."""

import ctypes

import numpy as np
import pytest
from checks import same
from client import call, upload
from elements import f16, f32, f64, promote, s16, s32, s64, u8
from forms import FORMS
from samples import along, few, four, over_types, rng, varied

BINARY = {"af_add": np.add, "af_sub": np.subtract, "af_mul": np.multiply, "af_minof": np.fmin, "af_maxof": np.fmax}
SHAPES = [(1,), (1000,), (3, 333), (19, 7, 5, 3), (300_007,), (3, 50_021), (401, 499)]


def pick(items):
    return items[rng.integers(len(items))]


def leaf(dtype, shape):
    """A pair of a library array and its values, as are all the terms of a program."""
    kind, axis = rng.integers(5), int(rng.integers(2))
    if kind == 0:
        return call("af_constant", 3, shape, dtype), np.full(shape, 3, dtype)
    if kind == 1:
        return call("af_range", shape, axis, s32), np.broadcast_to(
            along(np.arange(shape[axis], dtype=s32), axis), shape
        )
    values = varied(dtype, shape if kind > 2 else [1 if i == axis else extent for i, extent in enumerate(shape)])
    return pick(FORMS)(values), values


def step(terms):
    (a, x), (b, y) = pick(terms[-3:]), pick(terms)
    dtype = promote(x.dtype, y.dtype)
    kind = rng.integers(9)
    if kind == 0:
        return call("af_shift", a, 1, -2, 0, 0), np.roll(x, (1, -2), (0, 1))
    if kind == 1:
        return call("af_flip", a, 0), x[::-1]
    x, y = x.astype(dtype), y.astype(dtype)
    if kind == 2:
        a, b = call("af_cast", a, dtype), call("af_cast", b, dtype)
        return call("af_select", call("af_gt", a, b, False), b, call("af_sub", a, b, False)), np.where(x > y, y, x - y)
    name = pick(list(BINARY))
    return call(name, a, b, False), BINARY[name](x, y)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize(
    "types", [[f32], [f64], [s32], [f16, f32, f64, s16, s64, u8]], ids=["f32", "f64", "s32", "mix"]
)
def test_random_programs(shape, types):
    small = np.prod(shape) < 10_000
    for _ in range(12 if small else 1):
        terms = [leaf(pick(types), four(shape)) for _ in range(5)]
        for _ in range(rng.integers(5, 80 if small else 25)):
            terms.append(step(terms))
        for array, values in [terms[-1], pick(terms), terms[-2]]:
            same(array, values)


@over_types([f32, s64])
def test_a_program_with_many_inputs_and_live_values(dtype):
    inputs = [few(dtype, (700,)) for _ in range(150)]
    squares = [call("af_mul", array, array, False) for array in map(upload, inputs)]
    total = squares[0]
    for square in squares[1:] + squares:
        total = call("af_add", total, square, False)
    same(total, 2 * sum(x * x for x in inputs))


def test_a_long_chain():
    total = one = upload(np.ones(5))
    for _ in range(5000):
        total = call("af_add", total, one, False)
    same(total, np.full(5, 5001.0))


def test_shared_terms_are_not_expanded():
    power = upload(np.ones(5))
    for _ in range(200):
        power = call("af_add", power, power, False)
    same(power, np.full(5, 2.0**200))


@over_types([f32, f64])
def test_products_are_rounded_before_they_are_added(dtype):
    a, b = varied(dtype, (999,)), varied(dtype, (999,))
    same(call("af_sub", call("af_mul", a, b, False), a * b, False), np.zeros(999, dtype))


def test_evaluating_several_arrays_at_once():
    x, y = varied(f32, (300, 7)), varied(f32, (5,))
    shared = call("af_mul", x, x, False)
    arrays = shared, call("af_add", shared, x, False), call("af_lt", shared, x, False), call("af_abs", y), shared
    call("af_eval_multiple", len(arrays), (ctypes.c_void_p * len(arrays))(*(array.handle for array in arrays)))
    same(arrays, (x * x, x * x + x, x * x < x, abs(y), x * x))
