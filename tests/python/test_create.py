"""Arrays made from a few numbers: constants, ranges and identity matrices."""

import math

import numpy as np
import pytest
from checks import refuses, same
from client import Error, call
from elements import COMPLEX, INTEGERS, f32, s64, u64
from samples import EMPTY, SMALL, along, four, over_families, over_types


@over_families(empty=True)
def test_constant(family):
    for shape in family.shapes:
        for value in (0, 3.75):
            same(call("af_constant", value, shape, family.dtype), np.full(shape, value).astype(family.dtype))


@over_types(INTEGERS)
def test_integer_constants_wrap(dtype):
    for value in (-1, -3.75, 300, 70_000, 2**32 + 5, -(2**53)):
        same(call("af_constant", value, (2,), dtype), np.full(2, int(value), s64).astype(dtype))


@pytest.mark.parametrize("shape", SMALL + EMPTY, ids=str)
def test_constants_that_a_double_cannot_hold(shape):
    same(call("af_constant_long", 1 - 2**63, shape), np.full(shape, 1 - 2**63, s64))
    same(call("af_constant_ulong", 2**64 - 3, shape), np.full(shape, 2**64 - 3, u64))
    for dtype in COMPLEX:
        same(call("af_constant_complex", 0.1, -2, shape, dtype), np.full(shape, 0.1 - 2j, dtype))


@over_families(empty=True)
def test_range(family):
    for shape in map(four, family.shapes):
        for axis in range(4):
            wanted = np.broadcast_to(along(np.arange(shape[axis]).astype(family.dtype), axis), shape)
            same(call("af_range", shape, axis, family.dtype), wanted)


@over_families(empty=True)
def test_iota(family):
    for shape in family.shapes:
        block = np.arange(math.prod(shape)).astype(family.dtype).reshape(four(shape), order="F")
        for repeats in [(1,), (2, 1, 2)]:
            same(call("af_iota", shape, repeats, family.dtype), np.tile(block, four(repeats)))


@over_families(empty=True)
def test_identity(family):
    for shape in map(four, family.shapes):
        wanted = np.broadcast_to(np.eye(*shape[:2], dtype=family.dtype)[..., None, None], shape)
        same(call("af_identity", shape, family.dtype), wanted)


def test_no_axes_make_an_empty_array():
    same(call("af_constant", 1, (), f32), np.empty(0, f32))


@pytest.mark.parametrize("shape", [(-1,), (2, -3), (1, 1, 1, 1, 2), (2**40, 2**40)], ids=str)
def test_impossible_shapes(shape):
    refuses(None, "af_constant", 1, shape, f32)
    refuses(None, "af_create_handle", shape, f32)
    refuses(None, "af_randu", shape, f32)


def test_unknown_types():
    refuses(Error.TYPE, "af_constant", 1, (2,), 14)
    refuses(Error.TYPE, "af_constant_complex", 1, 2, (2,), f32)


@over_types(INTEGERS)
def test_constant_from_an_element(dtype):
    element = np.array([2**62 + 2**33 + 259], s64)
    same(call("jf_constant", element, s64, (2,), dtype), np.repeat(element, 2).astype(dtype))


def test_bad_elements():
    one, other = np.ones(1, f32), np.ones(2, f32)
    refuses(Error.ARG, "jf_constant", None, f32, (2,), f32)
    refuses(Error.TYPE, "jf_constant", one, 99, (2,), f32)
    refuses(Error.ARG, "jf_operand", None, f32, other, 0)
    refuses(Error.ARG, "jf_operand", one, f32, None, 0)
    refuses(Error.ARG, "jf_operand", one, f32, other, 3)
