"""Sorts and top-k. NaN is the greatest value, the two zeros are equal, and ties keep their order."""

import numpy as np
import pytest
from checks import expect, refuses, same
from client import Error, call
from elements import COMPLEX, FLOATS, REAL, TYPES, f32, f64, s16, s32, s64, u32, u64
from samples import awkward, few, is_large, over_families, over_types, rng, varied

DEFAULT, MIN, MAX, STABLE = 0, 1, 2, 4

PATTERNS = {
    "sorted": np.sort,
    "reversed": lambda x: np.sort(x)[::-1],
    "constant": lambda x: np.full_like(x, 3),
    "few_values": lambda x: few(x.dtype, x.shape).ravel(),
    "organ_pipe": lambda x: np.concatenate([np.sort(x[::2]), np.sort(x[1::2])[::-1]]),
    "nearly_sorted": lambda x: np.roll(np.sort(x), 1),
}


def stable_order(x, axis, ascending):
    if ascending:
        return np.argsort(x, axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)


def expect_sorts(x, axis, ascending):
    order = stable_order(x, axis, ascending)
    values = np.take_along_axis(x, order, axis)
    expect("af_sort", x, axis, ascending, gives=values)
    expect("af_sort_index", x, axis, ascending, gives=(values, order.astype(u32)))
    return values, order


@over_families(REAL, empty=True)
@pytest.mark.parametrize("ascending", [True, False])
def test_sorts(ascending, family):
    for x, axis in family.lanes(awkward):
        values, order = expect_sorts(x, axis, ascending)
        expect("jf_sort_index", x, axis, ascending, gives=(values, order.astype(s64)))
        payload = varied(rng.choice(TYPES), x.shape)
        expect("af_sort_by_key", x, payload, axis, ascending, gives=(values, np.take_along_axis(payload, order, axis)))


@pytest.mark.parametrize("pattern", PATTERNS)
@over_types([f32, s16, u64])
def test_patterns(pattern, dtype):
    for count in (1000, 150_001):
        for ascending in (True, False):
            expect_sorts(PATTERNS[pattern](varied(dtype, (count,)).ravel()), 0, ascending)


@over_types([f32, f64, s32])
def test_every_short_length(dtype):
    for length in [*range(1, 35), 63, 64, 65, 127, 128, 129, 255, 256, 257]:
        expect_sorts(awkward(dtype, (length, 19)), 0, length % 2 == 0)


@over_types(FLOATS)
@pytest.mark.parametrize("count", [50, 100_003])
def test_sorting_keeps_the_signs_of_zeros(count, dtype):
    x = awkward(dtype, (count,))
    got = call("af_sort", x, 0, True).numpy()
    assert np.signbit(got[got == 0]).sum() == np.signbit(x[x == 0]).sum()


@over_types(FLOATS)
def test_nans_of_either_sign_are_greatest(dtype):
    x = np.array([3, -np.nan, np.inf, 1, np.nan, -np.inf], dtype)
    same(call("af_sort_index", x, 0, True)[1], np.array([5, 3, 0, 2, 1, 4], u32))
    same(call("af_sort_index", x, 0, False)[1], np.array([1, 4, 2, 0, 3, 5], u32))


def top(x, order, k, axis):
    index = order.take(range(k), axis)
    return np.take_along_axis(x, index, axis), index.astype(u32)


@over_families(REAL)
@pytest.mark.parametrize("ascending", [True, False])
def test_topk(ascending, family):
    kinds = [MIN, MIN | STABLE] if ascending else [DEFAULT, MAX, MAX | STABLE]
    # Ties and NaNs would fill the top of a long lane.
    for x, axis in family.lanes(lambda *kind: varied(*kind) if is_large(np.empty(kind[1])) else awkward(*kind)):
        order, length = stable_order(x, axis, ascending), x.shape[axis]
        for k in {1, min(length, 10), min(length, 300)}:
            expect("af_topk", x, k, axis, int(rng.choice(kinds)), gives=top(x, order, k, axis))


@pytest.mark.parametrize("pattern", PATTERNS)
def test_topk_of_patterns(pattern):
    x = PATTERNS[pattern](awkward(f32, (150_001,)).ravel())
    for kind in (MIN, MAX):
        order = stable_order(x, 0, kind == MIN)
        for k in (7, 100_000):
            expect("af_topk", x, k, 0, kind, gives=top(x, order, k, 0))


def test_topk_defaults_to_the_first_long_axis():
    x = varied(f32, (1, 9, 2))
    expect("af_topk", x, 3, -1, MAX, gives=top(x, stable_order(x, 1, False), 3, 1))


def test_bad_arguments():
    x = few(f32, (4, 3))
    refuses(None, "af_sort", x, 4, True)
    refuses(None, "af_sort_index", x, 4, True)
    refuses(Error.TYPE, "af_sort", few(COMPLEX[0], (3,)), 0, True)
    refuses(Error.SIZE, "af_sort_by_key", x, few(f32, (4, 2)), 0, True)
    for k, axis in [(0, 0), (-1, 0), (5, 0), (1, 4)]:
        refuses(Error.ARG, "af_topk", x, k, axis, MAX)
