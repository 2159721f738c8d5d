"""Seeded inputs. Every array has four axes and is column-major, like the library's."""

import math
import zlib
from dataclasses import dataclass

import numpy as np
import pytest
from elements import NAMES, TYPES, b8, c32, f16, f32, f64, limits, s32, s64, u8

rng = np.random.default_rng()

SMALL = [(1,), (2,), (259,), (1, 37), (17, 6), (3, 1, 70), (5, 4, 3, 7)]
EMPTY = [(0,), (1, 0), (3, 0, 2)]

# Enough for several threads and blocks: long vectors, short leading axes, few long lanes, and matrices.
_LARGE = [
    (f32, (1_200_007,)),
    (f32, (3, 70_001)),
    (f32, (517, 613)),
    (f64, (300_007,)),
    (f64, (70_001, 3)),
    (f16, (40, 5003)),
    (s32, (7, 33, 1001)),
    (s64, (131_072,)),
    (u8, (2049, 130)),
    (c32, (2, 50_021)),
]


def reseed(name):
    rng.bit_generator.state = np.random.PCG64(zlib.crc32(name.encode())).state


def four(shape):
    return (*shape, 1, 1, 1, 1)[:4]


def four_axes(values):
    return np.reshape(values, four(np.shape(values)))


def along(vector, axis):
    """A vector laid along `axis`."""
    return np.moveaxis(four_axes(vector), 0, axis)


def flat(values):
    return four_axes(values.ravel(order="F"))


def is_large(values):
    return values.size > 50_000


def axes(values):
    """Every axis; of a large array, those that have work along them."""
    return [axis for axis in range(4) if values.shape[axis] > 1 or not is_large(values)]


def _drawn(dtype, shape, draw):
    count = math.prod(shape)
    values = draw(count) + 1j * draw(count) if dtype.kind == "c" else draw(count)
    return values.astype(dtype).reshape(four(shape), order="F")


def uniform(dtype, shape, low, high):
    return _drawn(dtype, shape, lambda count: rng.uniform(low, high, count))


def whole(dtype, shape, low, high):
    """Whole numbers from `low` to `high`, as far as the type holds them."""
    least, greatest = (low, high) if dtype.kind == "c" else limits(dtype)
    return _drawn(dtype, shape, lambda count: rng.integers(max(low, least), min(high, greatest) + 1, count))


def few(dtype, shape):
    """Many ties and zeros. Sums of these are exact."""
    return whole(dtype, shape, -2, 3)


def varied(dtype, shape):
    """Finite values: integers from the whole range, other numbers of moderate size."""
    if dtype.kind in "iu":
        return _drawn(dtype, shape, lambda count: rng.integers(*limits(dtype), count, dtype, endpoint=True))
    return few(dtype, shape) if dtype == b8 else uniform(dtype, shape, -8, 8)


def factors(dtype, shape):
    """Values whose products are exact in any order: units, and a dozen others."""
    units = {"b": [1], "u": [1], "c": [1, -1, 1j, -1j]}.get(dtype.kind, [1, -1])
    values = rng.choice(np.array(units, dtype), math.prod(shape))
    if values.size:
        others = [0, 1, 1, 1] if dtype == b8 else [2, 3]
        values[rng.integers(values.size, size=12)] = rng.choice(others, 12)
    return values.reshape(four(shape), order="F")


def edges(dtype):
    """A vector of the values at which arithmetic tends to go wrong."""
    if dtype.kind == "c":
        return four_axes(np.array([0, 1, -1j, 3 + 4j, -2.5 + 0.5j], dtype))
    if dtype.kind == "f":
        info = np.finfo(dtype)
        sizes = [0, info.smallest_subnormal, info.tiny, 0.5, 1, 2, 2.5, 3, info.max, np.inf]
        return four_axes(np.array([*sizes, *(-size for size in map(float, sizes)), np.nan], dtype))
    least, greatest = limits(dtype)
    bits = 8 * dtype.itemsize
    near = [least, least + 1, -7, -2, -1, 0, 1, 2, 3, bits - 1, bits, greatest // 2 + 1, greatest - 1, greatest]
    return four_axes(np.array(sorted({value for value in near if least <= value <= greatest}), dtype))


def sprinkled(values, others, share=0.2):
    """A copy in which some elements are taken from `others`."""
    result = values.copy(order="F")
    chosen = rng.random(values.shape) < share
    result[chosen] = rng.choice(np.ravel(others), np.count_nonzero(chosen))
    return result


def with_nans(values):
    return sprinkled(values, [np.nan]) if values.dtype.kind in "fc" else values


def awkward(dtype, shape):
    """Varied values, with ties, extremes, both zeros and NaNs among them."""
    return sprinkled(varied(dtype, shape), edges(dtype))


def runs(dtype, shape, axis, mean_length):
    """Keys that stay equal for a while along `axis`, and come back later."""
    return (np.cumsum(rng.random(four(shape)) * mean_length < 1, axis) % 5).astype(dtype)


@dataclass(frozen=True)
class Family:
    """The inputs of one test: a type, and either all the small shapes or a large one."""

    dtype: np.dtype
    shapes: list

    def __call__(self, make=varied):
        return (make(self.dtype, shape) for shape in self.shapes)

    def lanes(self, make=varied):
        """Each array with each of its axes."""
        return ((values, axis) for values in self(make) for axis in axes(values))


def over_families(types=TYPES, empty=False):
    """Runs a test for each `family`."""
    small = {NAMES[dtype]: Family(dtype, SMALL + EMPTY * empty) for dtype in types}
    large = {f"{NAMES[t]}-{'x'.join(map(str, shape))}": Family(t, [shape]) for t, shape in _LARGE if t in types}
    families = small | large
    return pytest.mark.parametrize("family", families.values(), ids=families)


def over_types(types=TYPES, name="dtype"):
    return pytest.mark.parametrize(name, types, ids=NAMES.get)
