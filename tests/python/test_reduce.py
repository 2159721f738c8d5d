"""Sums, products, minima, maxima, counts and truth tests, along an axis and of whole arrays."""

import numpy as np
import pytest
from checks import Near, expect, refuses, same
from client import Error, call
from elements import COMPLEX, FLOATS, INTEGERS, b8, f32, f64, precise, s64, sum_type, u8, u32, u64
from reductions import REDUCTIONS, nans_as
from samples import axes, few, over_families, over_types, uniform, varied, with_nans


def reduced(name, x, axis):
    wanted = REDUCTIONS[name][1](x, lambda ufunc, y: ufunc.reduce(y, axis, keepdims=True))
    return wanted.astype(b8) if name == "product" and x.dtype == b8 else wanted


def on_host(name, x):
    """A host number is a double, and holds the 64-bit accumulator of an integer sum."""
    if name == "sum" and x.dtype in INTEGERS:
        x = x.astype(s64 if x.dtype.kind == "i" else u64)
    wanted = reduced(name, x, None)
    return wanted if isinstance(wanted, Near) else wanted.astype(complex)


def expect_every_form(prefix, name, x, clean, *extra):
    for axis in axes(x):
        expect(prefix, x, axis, *extra, gives=reduced(name, clean, axis))
    expect(f"{prefix}_all_array", x, *extra, gives=reduced(name, clean, None))
    expect(f"{prefix}_all", x, *extra, gives=on_host(name, clean))


@over_families()
@pytest.mark.parametrize("name", REDUCTIONS)
def test_reductions(name, family):
    for x in family(REDUCTIONS[name][0]):
        expect_every_form(f"af_{name}", name, x, x)


@over_families()
@pytest.mark.parametrize(("name", "value"), [("sum", 2), ("product", 1)])
def test_reductions_that_replace_nans(name, value, family):
    for x in map(with_nans, family(REDUCTIONS[name][0])):
        expect_every_form(f"af_{name}_nan", name, x, nans_as(x, value), value)


@over_types()
@pytest.mark.parametrize("name", ["sum", "product", "all_true", "any_true", "count"])
def test_nothing_reduces_to_the_identity(name, dtype):
    # ArrayFire's tests want an empty result from an empty vector, so these arrays have more axes.
    for shape in [(0, 3), (3, 0, 2)]:
        x = few(dtype, shape)
        expect_every_form(f"af_{name}", name, x, x)


@pytest.mark.parametrize("name", ["af_min_all", "af_max_all", "af_min_all_array", "af_max_all_array"])
def test_nothing_has_no_extremes(name):
    refuses(Error.ARG, name, np.empty(0, f32))


@over_types(INTEGERS)
def test_integer_products_wrap(dtype):
    x = varied(dtype, (300, 5)) | 1
    for axis in (0, 1):
        expect("af_product", x, axis, gives=reduced("product", x, axis))


@over_types(FLOATS + COMPLEX)
def test_products_round_like_a_plain_loop(dtype):
    x = uniform(dtype, (12, 50), 0.5, 1.5)
    expect("af_product", x, 0, gives=Near(precise(x).prod(0, keepdims=True), sum_type(dtype), 24))


@over_types(FLOATS)
def test_special_values(dtype):
    nan, inf = np.nan, np.inf
    x = np.array([[nan, nan, nan], [nan, 2, nan], [inf, 1, -inf], [inf, nan, inf], [-inf, -inf, -inf]], dtype)
    for name in ("min", "max", "sum", "count", "all_true"):
        expect(f"af_{name}", x, 1, gives=reduced(name, x, 1))
        expect(f"af_{name}", x.T, 0, gives=reduced(name, x.T, 0))
    expect("af_max_all", x[0], gives=nan)


@pytest.mark.parametrize("shape", [(2_000_003,), (2, 1_000_003)], ids=str)
@over_types([f32, f64])
def test_long_sums_do_not_drift(shape, dtype):
    x, axis = uniform(dtype, shape, 1000, 1001), len(shape) - 1
    expect("af_sum", x, axis, gives=reduced("sum", x, axis))


def test_totals_beyond_the_precision_of_the_element_type():
    assert call("af_sum_all", call("af_constant", 1, (20_000_001,), f32)) == 20_000_001
    assert call("af_sum_all", call("af_constant", 255, (20_000_001,), u8)) == 255 * 20_000_001
    same(call("af_count", call("af_constant", 1, (20_000_001,), f32), 0), np.array([20_000_001], u32))


@pytest.mark.parametrize("name", REDUCTIONS)
@pytest.mark.parametrize("axis", [-1, 4])
def test_bad_axes(name, axis):
    refuses(Error.ARG, f"af_{name}", few(f32, (3,)), axis)
