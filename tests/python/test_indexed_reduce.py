"""Minima and maxima with their positions."""

import numpy as np
import pytest
from checks import expect, refuses
from client import Error
from elements import REAL, b8, f32, ordering, s64, u32
from samples import along, awkward, few, flat, over_families, over_types, rng, varied, with_nans

DIRECTIONS = pytest.mark.parametrize(("name", "ufunc"), [("imin", np.fmin), ("imax", np.fmax)], ids=["imin", "imax"])


def winners(x, ufunc, axis, eligible=True):
    """The first extreme of each lane and its position. A lane of NaNs gives its first."""
    keys = ordering(x)
    best = ufunc.reduce(np.where(eligible, keys, keys.take([0], axis)), axis, keepdims=True)
    index = np.argmax((keys == best) & eligible, axis, keepdims=True)
    return np.take_along_axis(x, index, axis), index


def contested(dtype, shape):
    """Ties, extremes and NaNs. Complex numbers tie only where they are equal."""
    return with_nans(varied(dtype, shape)) if dtype.kind == "c" else awkward(dtype, shape)


@over_families()
@DIRECTIONS
def test_along_an_axis(name, ufunc, family):
    for x, axis in family.lanes(contested):
        values, index = winners(x, ufunc, axis)
        expect(f"af_{name}", x, axis, gives=(values, index.astype(u32)))
        expect(f"jf_{name}", x, axis, gives=(values, index.astype(s64)))


@over_families()
@DIRECTIONS
def test_of_all_elements(name, ufunc, family):
    for x in family():
        value, index = winners(flat(x), ufunc, 0)
        expect(f"af_{name}_all", x, gives=(value.astype(complex), index))
        expect(f"jf_{name}", x, -1, gives=(value, index.astype(s64)))


@over_types([dtype for dtype in REAL if dtype != b8])
@DIRECTIONS
def test_neighbouring_values_are_told_apart(name, ufunc, dtype):
    top = np.finfo(dtype).max if dtype.kind == "f" else np.iinfo(dtype).max
    below = np.nextafter(top, 0) if dtype.kind == "f" else top - 1
    for x in np.array([[top, below, top, below], [below, top, below, top]], dtype):
        values, index = winners(x, ufunc, 0)
        expect(f"af_{name}", x, 0, gives=(values, index.astype(u32)))


@over_families()
def test_max_ragged(family):
    for x, axis in family.lanes():
        lengths = rng.integers(1, x.shape[axis] + 2, x.take([0], axis).shape).astype(u32)
        values, index = winners(x, np.fmax, axis, along(np.arange(x.shape[axis]), axis) < lengths)
        expect("af_max_ragged", x, lengths, axis, gives=(values, index.astype(u32)))


def test_bad_arguments():
    x = few(f32, (4, 3))
    for name in ("af_imin", "af_imax", "jf_imin", "jf_imax"):
        refuses(Error.ARG, name, x, 4)
        refuses(Error.ARG, name, x[:0], 0)
    refuses(Error.ARG, "af_imax_all", x[:0])
    refuses(Error.ARG, "af_max_ragged", x, np.ones((1, 2), u32), 0)
