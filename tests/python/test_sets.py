"""Distinct values, unions and intersections. All NaNs count as one value, the greatest."""

import ctypes

import numpy as np
import pytest
from checks import expect, same
from client import Array, call
from elements import REAL, f16, f32, s32, s64
from samples import awkward, few, flat, over_families, over_types, sprinkled, varied

MAKERS = pytest.mark.parametrize("make", [awkward, few])


@over_families(REAL, empty=True)
@MAKERS
def test_unique(make, family):
    for x in family(make):
        values, inverse, counts = np.unique(flat(x).ravel(), return_inverse=True, return_counts=True)
        expect("af_set_unique", flat(x), False, gives=values)
        expect("af_set_unique", np.sort(flat(x), 0, kind="stable"), True, gives=values)
        expect("jf_unique", x, gives=(values, counts.astype(s64), inverse.astype(s64).reshape(x.shape, order="F")))


def test_unique_without_counts_or_inverse():
    values = ctypes.c_void_p()
    call("jf_unique", ctypes.byref(values), None, None, np.array([3, 1, 3], s32))
    same(Array(values.value), np.array([1, 3], s32))


def distinct(x):
    """NumPy's vectorised sort of f16 misplaces values, so that type goes through f32."""
    return np.unique(x.astype(f32) if x.dtype == f16 else x).astype(x.dtype)


def intersection(a, b):
    values = distinct(a)
    return values[np.isin(values, b) | ((values != values) & (b != b).any())]


@over_families(REAL, empty=True)
@MAKERS
def test_union_and_intersection(make, family):
    for a in map(flat, family(make)):
        b = make(a.dtype, (a.size // 2 + 3,))
        b = sprinkled(b, a, 0.5) if a.size else b
        for name, wanted in [
            ("af_set_union", distinct(np.concatenate([a, b]))),
            ("af_set_intersect", intersection(a, b)),
        ]:
            expect(name, a, b, False, gives=wanted)
            expect(name, distinct(b), distinct(a), True, gives=wanted)


@over_types([f32, s64])
def test_disjoint_sets_and_rows(dtype):
    a = np.unique(varied(dtype, (99,)))
    expect("af_set_intersect", a[::2], a[1::2], False, gives=a[:0])
    expect("af_set_union", a[None, ::2], a[None, 1::2], False, gives=a)
    expect("af_set_unique", a[None, ::-1], False, gives=a)
