"""Chains of views and writes on shapes of every proportion, so that each way of cutting tiles meets each layout."""

import numpy as np
import pytest
from checks import same
from client import SPAN, Seq, call, upload
from elements import c64, f32, f64, s16, s64, sum_type, u8, u32
from samples import few, rng

EXTENTS = [
    1,
    1,
    1,
    2,
    3,
    4,
    5,
    8,
    15,
    16,
    17,
    33,
    48,
    49,
    63,
    64,
    65,
    127,
    130,
    257,
    511,
    600,
    1025,
    2100,
    4099,
    70_001,
]
MOST = 300_000


def any_shape():
    shape = rng.choice(EXTENTS, 4)
    while shape.prod(dtype=float) > MOST:
        shape[rng.integers(4)] = rng.choice([1, 1, 2, 3])
    return tuple(map(int, shape))


def selector(extent, arrays):
    """What the library takes, and the positions that it means."""
    kind = rng.integers(4 if arrays else 3)
    if kind == 0:
        return SPAN, np.arange(extent)
    if kind == 3:
        positions = rng.permutation(extent)[: rng.integers(1, extent + 1)]
        return positions.astype(u32), positions
    step = 1 if kind == 1 else int(rng.choice([-3, -1, 2, 3, 4, 7]))
    positions = np.arange(extent)[rng.integers(extent // 4 + 1) : extent - rng.integers(extent // 4 + 1)][::step]
    return Seq(int(positions[0]), int(positions[-1]), step), positions


def selection(shape):
    selectors, positions = zip(*(selector(extent, rng.random() < 0.5) for extent in shape), strict=True)
    return list(selectors), np.ix_(*positions)


def operand(dtype, shape):
    """Of that shape or broadcasting to it, and stored with its axes in any order."""
    x, order = few(dtype, [extent if rng.random() < 0.7 else 1 for extent in shape]), rng.permutation(4)
    return call("af_reorder", upload(x.transpose(order)), *map(int, np.argsort(order))), x


def step(a, x):
    kind, axis = rng.integers(9), int(rng.integers(4))
    if kind == 0:
        order = list(map(int, rng.permutation(4)))
        return call("af_reorder", a, *order), x.transpose(order)
    if kind == 1:
        distances = [int(rng.integers(-3, 4) * rng.integers(2)) for _ in range(4)]
        return call("af_shift", a, *distances), np.roll(x, distances, range(4))
    if kind == 2 and x.size < MOST:
        repeats = [int(rng.choice([2, 3])) if i == axis else 1 for i in range(4)]
        return call("af_tile", a, *repeats), np.tile(x, repeats)
    if kind == 3:
        selectors, index = selection(x.shape)
        return call("af_index_gen", a, selectors), x[index]
    if kind == 4:
        selectors, index = selection(x.shape)
        (b, y), x = operand(x.dtype, x[index].shape), x.copy()
        x[index] = y
        return call("af_assign_gen", a, selectors, b), x
    if kind == 5:
        shape = tuple(map(int, rng.permutation(x.shape)))
        return call("af_moddims", a, shape), x.reshape(shape, order="F")
    (b, y), (c, z) = operand(x.dtype, x.shape), operand(x.dtype, x.shape)
    return call("af_sub", c, call("af_add", a, b, False), False), z - (x + y)


@pytest.mark.parametrize("dtype", [u8, s16, f32, f64, s64, c64], ids=str)
@pytest.mark.parametrize("batch", range(4))
def test_chains(batch, dtype):
    for _ in range(5):
        x = few(dtype, any_shape())
        a = upload(x)
        for _ in range(rng.integers(1, 7)):
            a, x = step(a, x)
        axis = int(rng.integers(4))
        same(call("af_sum", a, axis), x.sum(axis, sum_type(dtype), keepdims=True))
        same(call("af_accum", a, axis), x.cumsum(axis, sum_type(dtype)))
        if dtype != c64:
            same(call("af_imax", a, axis)[1], x.argmax(axis, keepdims=True).astype(u32))
            same(call("af_sort", a, axis, True), np.sort(x, axis))
        same(a, x)
