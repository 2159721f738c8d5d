"""Medians, quantiles and histograms."""

import numpy as np
import pytest
from checks import Near, expect, refuses
from client import Error
from elements import FLOATS, REAL, f32, f64, mean_type, precise, u32
from samples import axes, few, flat, over_families, over_types, varied, whole

LEVELS = [0.9, 0, 0.5, 0.123, 1, 0.5]


def quantiles(x, levels, axis):
    """Linear interpolation, with an error relative to the two neighbours."""
    ordered = precise(np.sort(x, axis))
    position = np.array(levels) * (x.shape[axis] - 1)
    low, high = (ordered.take(side(position).astype(int), axis) for side in (np.floor, np.ceil))
    fraction = np.expand_dims(position % 1, [other for other in range(4) if other != axis])
    values = np.where(np.isnan(ordered.take([-1], axis)), np.nan, low + (high - low) * fraction)
    return Near(values, mean_type(x.dtype), scale=np.abs(ordered.take([0, -1], axis)).max(axis, keepdims=True))


@over_families(REAL)
@pytest.mark.parametrize("make", [varied, few])
def test_medians_and_quantiles(make, family):
    for x in family(make):
        for axis in axes(x):
            expect("af_median", x, axis, gives=quantiles(x, [0.5], axis))
            expect("jf_quantile", x, LEVELS, axis, gives=quantiles(x, LEVELS, axis))
        expect("af_median_all", x, gives=quantiles(flat(x), [0.5], 0))
        expect("jf_quantile", x, LEVELS, -1, gives=quantiles(flat(x), LEVELS, 0))


@pytest.mark.parametrize("count", [1000, 1001, 200_000, 200_001])
def test_medians_of_ordered_values_are_exact(count):
    rising = np.arange(count, dtype=f64)
    for x in (rising, rising[::-1], np.abs(rising - count // 3), rising * 0, rising // (count // 2)):
        expect("af_median", x, 0, gives=np.median(x, keepdims=True))
        expect("jf_quantile", x, LEVELS, 0, gives=Near(np.quantile(x, LEVELS), f64))


@over_types(FLOATS)
@pytest.mark.parametrize("count", [6, 100_001])
def test_a_nan_spoils_only_its_own_lane(count, dtype):
    x = varied(dtype, (count, 3))
    x[count // 3, 1] = np.nan
    expect("af_median", x, 0, gives=quantiles(x, [0.5], 0))
    expect("jf_quantile", x, LEVELS, 0, gives=quantiles(x, LEVELS, 0))
    expect("af_median_all", x, gives=np.nan)


@over_types(FLOATS)
def test_medians_of_extreme_values(dtype):
    top = np.finfo(dtype).max
    x = np.array([[top, top], [-top, top], [np.inf, np.inf], [1, np.inf]], dtype)
    expect("af_median", x, 1, gives=np.array([top, 0, np.inf, np.inf], dtype))


@over_families(REAL)
@pytest.mark.parametrize(("bins", "low", "high"), [(1, 0, 1), (13, -4, 100), (256, 0, 256), (4096, -512, 512)])
def test_histogram_of_each_matrix(bins, low, high, family):
    for x in family(lambda *kind: whole(*kind, -120, 300)):
        # Values beyond the range count in the end bins. Each width is a power of two, so edges are exact.
        index = np.clip((x.astype(f64) - low) // ((high - low) / bins), 0, bins - 1).astype(int)
        matrices = x.shape[2] * x.shape[3]
        index += bins * np.arange(matrices).reshape((1, 1, *x.shape[2:]), order="F")
        counts = np.bincount(index.ravel(), minlength=bins * matrices).astype(u32)
        expect("af_histogram", x, bins, low, high, gives=counts.reshape((bins, 1, *x.shape[2:]), order="F"))


def test_histogram_agrees_with_numpy_between_the_edges():
    x = varied(f64, (100_003,))
    expect("af_histogram", x, 37, -8, 8, gives=np.histogram(x, 37, (-8, 8))[0].astype(u32))


def test_bad_arguments():
    x = few(f32, (4, 3))
    refuses(Error.ARG, "af_median", x, 4)
    refuses(Error.ARG, "af_histogram", x, 0, 0, 1)
    refuses(Error.ARG, "jf_quantile", x, [0.5], 4)
    for level in (-0.1, 1.1, np.nan):
        refuses(Error.ARG, "jf_quantile", x, [level], 0)
