"""Reductions over runs of equal keys."""

import numpy as np
import pytest
from checks import expect, refuses
from client import Error
from elements import f32, s32, s64, u32, u64
from reductions import REDUCTIONS, nans_as
from samples import few, over_families, over_types, rng, runs, with_nans


def grouped(name, keys, x, axis):
    starts = np.flatnonzero(np.r_[True, keys.ravel()[1:] != keys.ravel()[:-1]])
    return keys[starts], REDUCTIONS[name][1](x, lambda ufunc, y: ufunc.reduceat(y, starts, axis))


def some_keys(count):
    """Runs of one element, short runs, or runs that span blocks."""
    return runs(rng.choice([s32, u32]), (count,), 0, rng.choice([1, 4, count / 3]))


@over_families()
@pytest.mark.parametrize("name", REDUCTIONS)
def test_reductions(name, family):
    for x, axis in family.lanes(REDUCTIONS[name][0]):
        keys = some_keys(x.shape[axis])
        expect(f"af_{name}_by_key", keys, x, axis, gives=grouped(name, keys, x, axis))


@over_families()
@pytest.mark.parametrize(("name", "value"), [("sum", 2), ("product", 1)])
def test_reductions_that_replace_nans(name, value, family):
    for x, axis in family.lanes(REDUCTIONS[name][0]):
        x, keys = with_nans(x), some_keys(x.shape[axis])
        expect(f"af_{name}_by_key_nan", keys, x, axis, value, gives=grouped(name, keys, nans_as(x, value), axis))


@over_types([s64, u64])
def test_wide_keys_compare_exactly(dtype):
    keys, x = runs(dtype, (90,), 0, 4) + 2**62, few(f32, (90, 2))
    expect("af_sum_by_key", keys, x, 0, gives=grouped("sum", keys, x, 0))


def test_no_keys_give_no_groups():
    keys, x = np.empty(0, s32), np.empty(0, f32)
    expect("af_sum_by_key", keys, x, 0, gives=(keys, x))


@pytest.mark.parametrize("name", REDUCTIONS)
def test_bad_arguments(name):
    keys, x = few(s32, (4,)), few(f32, (4, 3))
    refuses(Error.ARG, f"af_{name}_by_key", keys, x, 1)
    refuses(Error.ARG, f"af_{name}_by_key", keys, x, 4)
    refuses(Error.ARG, f"af_{name}_by_key", few(s32, (2, 2)), x, 0)
