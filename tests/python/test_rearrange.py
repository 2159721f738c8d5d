"""Functions that move elements without changing them."""

import itertools

import numpy as np
import pytest
from checks import expect, refuses, same
from client import Error, call
from elements import COMPLEX, f32, s16
from samples import awkward, flat, four, is_large, over_families, over_types, rng, varied


@over_families(empty=True)
@pytest.mark.parametrize("name", ["af_transpose", "af_transpose_inplace"])
def test_transpose(name, family):
    for x in family():
        expect(name, x, False, gives=x.swapaxes(0, 1))
        expect(name, x, True, gives=(x.conj() if x.dtype in COMPLEX else x).swapaxes(0, 1))


@over_types()
def test_transpose_of_square_matrices(dtype):
    for side in (8, 64, 131):
        x = awkward(dtype, (side, side, 2))
        expect("af_transpose", x, False, gives=x.swapaxes(0, 1))
        expect("af_transpose_inplace", x, False, gives=x.swapaxes(0, 1))


@over_types()
def test_every_reordering(dtype):
    x = awkward(dtype, (5, 4, 3, 7))
    for order in itertools.permutations(range(4)):
        expect("af_reorder", x, *order, gives=x.transpose(order))


@over_families(empty=True)
def test_reorder(family):
    for x in family():
        for order in [(2, 0, 1, 3), (1, 2, 3, 0)]:
            expect("af_reorder", x, *order, gives=x.transpose(order))


@over_families(empty=True)
def test_flip(family):
    for x, axis in family.lanes():
        expect("af_flip", x, axis, gives=np.flip(x, axis))


@over_families(empty=True)
def test_shift(family):
    for x in family():
        for distances in [(1, 0, 0, 0), (0, -1, 0, 0), tuple(rng.integers(-400, 400, 4).tolist())]:
            expect("af_shift", x, *distances, gives=np.roll(x, distances, range(4)))


@over_families(empty=True)
def test_tile(family):
    for x in family():
        for repeats in [(2, 1, 1, 1), (1, 1, 2, 1)] + [(1, 1, 1, 1), (3, 2, 1, 2)] * (not is_large(x)):
            expect("af_tile", x, *repeats, gives=np.tile(x, repeats))


@over_families(empty=True)
def test_reshaping(family):
    for x in family():
        expect("af_flat", x, gives=flat(x))
        expect("af_moddims", x, x.shape[::-1], gives=x.reshape(x.shape[::-1], order="F"))


@over_families()
def test_join(family):
    for x, axis in family.lanes():
        y = varied(x.dtype, (*x.shape[:axis], 2, *x.shape[axis + 1 :]))
        expect("af_join", axis, x, y, gives=np.concatenate([x, y], axis))


@over_types()
def test_join_many(dtype):
    for axis in range(4):
        parts = [varied(dtype, np.roll([extent, 3, 2, 5], axis).tolist()) for extent in (2, 0, 1, *range(1, 11))]
        for count in (1, 3, len(parts)):
            expect("af_join_many", axis, parts[:count], gives=np.concatenate(parts[:count], axis))


@over_families()
@pytest.mark.parametrize(("border", "mode"), list(enumerate(["constant", "symmetric", "edge", "wrap"])))
def test_pad(border, mode, family):
    for x in family():
        before, after = ((1, 0), (0, 0)) if is_large(x) else ((3, 0, 1, 2), (7, 2))
        widths = [(low, high) for low, high in zip((*before, 0, 0), (*after, 0, 0), strict=False)]
        expect("af_pad", x, before, after, border, gives=np.pad(x, widths, mode))


@over_families(empty=True)
@pytest.mark.parametrize(("name", "keeps"), [("af_lower", np.greater_equal), ("af_upper", np.less_equal)])
def test_triangles(name, keeps, family):
    zero, one = np.array([0, 1], family.dtype)
    for x in family(awkward):
        row, column, _, _ = np.indices(x.shape, sparse=True)
        triangle = np.where(keeps(row, column), x, zero)
        expect(name, x, False, gives=triangle)
        expect(name, x, True, gives=np.where(row == column, one, triangle))


@over_types()
@pytest.mark.parametrize("offset", [-3, 0, 2])
def test_diagonals(dtype, offset):
    for shape in [(1, 1), (6, 1), (35, 3)]:
        x = awkward(dtype, shape)
        wanted = np.stack([np.diag(column, offset) for column in x[:, :, 0, 0].T], 2)
        expect("af_diag_create", x, offset, gives=wanted)
    for shape in [(5, 5), (35, 35, 2, 3)] + [(4, 9), (9, 4)] * (offset == 0):
        x = awkward(dtype, shape)
        expect("af_diag_extract", x, offset, gives=np.moveaxis(x.diagonal(offset), 2, 0)[:, None])


def test_rearrangements_compose():
    steps = [
        lambda a, x: (call("af_transpose", a, False), x.swapaxes(0, 1)),
        lambda a, x: (call("af_reorder", a, 2, 0, 3, 1), x.transpose(2, 0, 3, 1)),
        lambda a, x: (call("af_flip", a, 0), x[::-1]),
        lambda a, x: (call("af_shift", a, 2, -1, 0, 1), np.roll(x, (2, -1, 0, 1), range(4))),
        lambda a, x: (call("af_tile", a, 1, 2, 1, 1), np.tile(x, (1, 2, 1, 1))),
        lambda a, x: (call("af_moddims", a, (6, x.size // 6)), x.reshape(four((6, -1)), order="F")),
        lambda a, x: (call("af_add", a, a, False), x + x),
    ]
    for chain in itertools.product(steps, repeat=3):
        array = wanted = varied(s16, (5, 4, 3, 2))
        for step in chain:
            array, wanted = step(array, wanted)
        same(array, wanted)


def test_bad_arguments():
    x = varied(f32, (4, 3))
    refuses(Error.SIZE, "af_moddims", x, (5, 2))
    refuses(Error.SIZE, "af_join", 0, x, varied(f32, (4, 2)))
    refuses(Error.ARG, "af_join", 4, x, x)
    refuses(Error.SIZE, "af_reorder", x, 0, 0, 2, 3)
    refuses(Error.SIZE, "af_pad", x, (-1,), (1,), 0)
    refuses(Error.ARG, "af_pad", x, (1,), (1,), 9)
