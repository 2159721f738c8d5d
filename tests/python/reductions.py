"""References for the reductions, which the tests of their by-key and scanning forms share."""

import numpy as np
from checks import Near
from elements import b8, component, f64, ordering, precise, sum_type, u32
from samples import factors, few, four, rng, varied, with_nans


def sum_ulps(dtype):
    """Narrow types accumulate in f64. That type has nothing wider, and is summed in blocks."""
    return 32 if component(dtype) == f64 else 4


def added(x, add):
    """The sums that `add` takes of `x`: wrapped for integers, else within a few ULP of the sum of magnitudes."""
    dtype = sum_type(x.dtype)
    if dtype.kind in "iu":
        return add(x.astype(dtype)).astype(dtype)
    wide = precise(x)
    return Near(add(wide), dtype, sum_ulps(dtype), scale=add(np.abs(wide)))


def _extreme(x, fold, ufunc):
    if x.dtype.kind != "c":
        return fold(ufunc, x)
    # The winner's rank by magnitude leads back to its value. NaNs have no rank.
    order = np.argsort(ordering(x), axis=None)
    ranks = np.empty(x.size)
    ranks[order] = np.arange(x.size)
    winners = fold(ufunc, np.where(x != x, np.nan, ranks.reshape(x.shape)))
    return x.ravel()[order[np.nan_to_num(winners, nan=-1).astype(int)]]


def _product(x, fold):
    return fold(np.multiply, x.astype(sum_type(x.dtype))).astype(sum_type(x.dtype))


def _gappy(dtype, shape):
    return with_nans(varied(dtype, shape))


def _mostly(value):
    """So rarely anything else that long lanes give both answers."""

    def make(dtype, shape):
        rare = rng.random(four(shape)) * max(*shape, 2) < 1
        return (rare ^ value).astype(dtype)

    return make


# For each reduction, what makes its input, and its reference. `fold(ufunc, x)` applies a ufunc to the right groups.
REDUCTIONS = {
    "sum": (varied, lambda x, fold: added(x, lambda y: fold(np.add, y))),
    "product": (factors, _product),
    "min": (_gappy, lambda x, fold: _extreme(x, fold, np.fmin)),
    "max": (_gappy, lambda x, fold: _extreme(x, fold, np.fmax)),
    "all_true": (_mostly(True), lambda x, fold: fold(np.logical_and, x != 0).astype(b8)),
    "any_true": (_mostly(False), lambda x, fold: fold(np.logical_or, x != 0).astype(b8)),
    "count": (lambda *kind: with_nans(few(*kind)), lambda x, fold: fold(np.add, (x != 0).astype(u32)).astype(u32)),
}


def nans_as(x, value):
    return np.where(x != x, np.array(value, x.dtype), x)
