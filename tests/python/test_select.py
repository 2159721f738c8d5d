"""Choosing between two values by a condition."""

import numpy as np
import pytest
from checks import expect, refuses
from client import Error
from elements import b8, f32, s64, u64
from samples import awkward, few, over_families, over_types, varied


@over_families(empty=True)
def test_select_and_replace(family):
    for a in family(awkward):
        condition, b = few(b8, a.shape), awkward(a.dtype, a.shape)
        expect("af_select", condition, a, b, gives=np.where(condition, a, b))
        expect("af_replace", a, condition, b, gives=np.where(condition, a, b))


@over_types()
def test_select_broadcasts(dtype):
    for shapes in [((9, 4), (9,), (1, 4)), ((1, 4), (9, 4), (1,)), ((1,), (9,), (1, 1, 3))]:
        condition, a, b = few(b8, shapes[0]), varied(dtype, shapes[1]), varied(dtype, shapes[2])
        expect("af_select", condition, a, b, gives=np.where(condition, a, b))


@over_types()
@pytest.mark.parametrize(("suffix", "exact"), [("", None), ("_long", s64), ("_ulong", u64)])
def test_numbers_as_operands(dtype, suffix, exact):
    value = 2**62 + 1 if dtype is exact else 1
    x, condition, number = awkward(dtype, (70, 3)), few(b8, (70, 3)), np.array(value, dtype)
    expect(f"af_select_scalar_r{suffix}", condition, x, value, gives=np.where(condition, x, number))
    expect(f"af_select_scalar_l{suffix}", condition, value, x, gives=np.where(condition, number, x))
    expect(f"af_replace_scalar{suffix}", x, condition, value, gives=np.where(condition, x, number))


def test_shapes_must_agree():
    condition, x = few(b8, (4,)), few(f32, (3,))
    refuses(Error.SIZE, "af_select", condition, x, x)
    refuses(Error.SIZE, "af_replace_scalar", x, condition, 1)
