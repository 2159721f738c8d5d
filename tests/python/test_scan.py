"""Scans, differences, and the positions of non-zero elements."""

import numpy as np
import pytest
from checks import Near, expect, refuses
from client import Error
from elements import COMPLEX, REAL, f32, limits, precise, s32, s64, sum_type, u32, u64
from reductions import added
from samples import along, factors, few, is_large, over_families, over_types, rng, runs, uniform, varied, with_nans

ADD, MUL, MIN, MAX = range(4)

# What makes the input, the ufunc, and its identity in a given type. Every result is exact.
SCANS = {
    ADD: (few, np.add, lambda dtype: 0),
    MUL: (factors, np.multiply, lambda dtype: 1),
    MIN: (varied, np.minimum, lambda dtype: limits(dtype)[1]),
    MAX: (varied, np.maximum, lambda dtype: limits(dtype)[0]),
}


def scanned(operation, x, axis, starts=None):
    """The inclusive and the exclusive scan, begun anew wherever `starts` is set."""
    _, ufunc, identity = SCANS[operation]
    dtype = sum_type(x.dtype)
    position = along(np.arange(x.shape[axis]), axis)
    if starts is None:
        starts, inclusive = position == 0, ufunc.accumulate(x, axis, dtype)
    else:
        # Each round doubles how far back an element has looked within its run.
        depth = position - np.maximum.accumulate(np.where(starts, position, 0), axis)
        inclusive = x.astype(dtype)
        for reach in 2 ** np.arange(int(depth.max()).bit_length()):
            inclusive = np.where(depth >= reach, ufunc(inclusive, np.roll(inclusive, reach, axis)), inclusive)
    return inclusive, np.where(starts, np.array(identity(dtype), dtype), np.roll(inclusive, 1, axis))


def operations(family):
    return [ADD, MUL] if family.dtype in COMPLEX else SCANS


@over_families(empty=True)
def test_accum(family):
    for x, axis in family.lanes():
        expect("af_accum", x, axis, gives=added(x, lambda y, axis=axis: y.cumsum(axis)))


def test_long_running_sums_do_not_drift():
    x = uniform(f32, (2_000_003,), 1000, 1001)
    expect("af_accum", x, 0, gives=Near(precise(x).cumsum(0), f32))


@over_families(empty=True)
def test_scan(family):
    for operation in operations(family):
        for x, axis in family.lanes(SCANS[operation][0]):
            for inclusive, wanted in zip((True, False), scanned(operation, x, axis), strict=True):
                expect("af_scan", x, axis, operation, inclusive, gives=wanted)


@over_families()
def test_scan_by_key(family):
    for operation in operations(family):
        for x, axis in family.lanes(SCANS[operation][0]):
            length = x.shape[axis] / 3 if operation == ADD and is_large(x) else rng.choice([1, 4, 30])
            keys = runs(rng.choice([s32, u32, s64, u64]), x.shape, axis, length)
            starts = np.diff(keys, axis=axis, prepend=np.array(9, keys.dtype)) != 0
            inclusive = bool(rng.integers(2))
            wanted = scanned(operation, x, axis, starts)[not inclusive]
            expect("af_scan_by_key", keys, x, axis, operation, inclusive, gives=wanted)


@pytest.mark.parametrize(("operation", "ufunc"), [(MIN, np.fmin), (MAX, np.fmax)])
def test_running_extremes_skip_nans(operation, ufunc):
    x = with_nans(varied(f32, (500, 3)))
    x[0] = 0
    expect("af_scan", x, 0, operation, True, gives=ufunc.accumulate(x))


@over_families()
@pytest.mark.parametrize("order", [1, 2])
def test_differences(order, family):
    for x, axis in family.lanes(few if order == 2 and family.dtype.kind in "fc" else varied):
        if x.shape[axis] > order and (order == 1 or x.dtype.kind != "b"):
            expect(f"af_diff{order}", x, axis, gives=np.diff(x, order, axis))


@pytest.mark.parametrize("order", [1, 2])
def test_a_short_vector_has_no_differences(order):
    expect(f"af_diff{order}", few(f32, (order,)), 0, gives=np.empty(0, f32))


@over_families(empty=True)
def test_where(family):
    for x in map(with_nans, family(few)):
        expect("af_where", x, gives=np.flatnonzero(x.ravel("F")).astype(u32))
        expect("jf_where", x, gives=np.flatnonzero(x.ravel("F")).astype(s64))


@over_types(REAL)
@pytest.mark.parametrize("share", [0, 1e-4, 1])
def test_where_at_any_density(share, dtype):
    x = (rng.random(200_003) < share).astype(dtype)
    expect("af_where", x, gives=np.flatnonzero(x).astype(u32))


def test_bad_arguments():
    x = few(f32, (4, 3))
    for name in ("af_accum", "af_diff1", "af_diff2"):
        refuses(Error.ARG, name, x, 4)
        refuses(Error.ARG, name, x, -1)
    refuses(Error.ARG, "af_scan", x, 0, 9, True)
    refuses(Error.ARG, "af_scan_by_key", few(s32, (3, 3)), x, 0, ADD, True)
