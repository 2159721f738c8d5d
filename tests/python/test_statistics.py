"""Means, variances, covariances and correlations."""

import numpy as np
import pytest
from checks import Near, expect, refuses, same
from client import Error, call
from elements import COMPLEX, REAL, b8, component, f16, f32, f64, mean_type, precise, s32, s64
from reductions import sum_ulps
from samples import axes, few, flat, over_families, over_types, rng, uniform, varied, whole

DEFAULT, SAMPLE, POPULATION = range(3)


def measurements(dtype, shape):
    """Complex ones lie on the real axis, where every definition of their variance agrees."""
    if dtype in COMPLEX:
        return varied(component(dtype), shape).astype(dtype)
    return whole(dtype, shape, -100, 30_000) if dtype.kind in "iu" else varied(dtype, shape)


def weights_for(x):
    return uniform(f64 if component(mean_type(x.dtype)) == f64 else f32, x.shape, 1.5, 4)


class Moments:
    """The references along one axis, or of all elements for None."""

    def __init__(self, x, axis, weights=None):
        self.dtype = mean_type(x.dtype)
        wide = precise(x)
        total = lambda terms: np.sum(terms if weights is None else terms * weights, axis, keepdims=True)  # noqa: E731
        self.count = total(np.ones(x.shape, wide.real.dtype))
        centre = total(wide) / self.count
        self.mean = Near(centre, self.dtype, sum_ulps(self.dtype), scale=total(np.abs(wide)) / self.count)
        self.squares = total(np.abs(wide - centre) ** 2)

    def variance(self, bias=POPULATION, root=False):
        variance = self.squares / (self.count - (bias == SAMPLE))
        # Rounding the mean may leave its error, squared, in a lane without any spread.
        floor = np.finfo(self.dtype).eps * self.mean.scale**2 * 4
        if root:
            return Near(np.sqrt(variance), self.dtype, 2 * sum_ulps(self.dtype), np.sqrt(floor))
        return Near(variance, self.dtype, 4 * sum_ulps(self.dtype), floor)


@over_families()
def test_mean(family):
    for x in family():
        weights = weights_for(x)
        for axis in axes(x):
            expect("af_mean", x, axis, gives=Moments(x, axis).mean)
            expect("af_mean_weighted", x, weights, axis, gives=Moments(x, axis, weights).mean)
        expect("af_mean_all", x, gives=Moments(x, None).mean)
        expect("af_mean_all_weighted", x, weights, gives=Moments(x, None, weights).mean)


def test_weights_broadcast():
    x, weights = varied(f32, (9, 4)), uniform(f32, (9,), 1, 2)
    expect("af_mean_weighted", x, weights, 0, gives=Moments(x, 0, weights).mean)


@over_families()
def test_variance_along_an_axis(family):
    for x, axis in family.lanes(measurements):
        moments, bias = Moments(x, axis), int(rng.choice([DEFAULT, SAMPLE, POPULATION]))
        expect("af_var_v2", x, bias, axis, gives=moments.variance(bias))
        expect("af_meanvar", x, None, bias, axis, gives=(moments.mean, moments.variance(bias)))
        if x.dtype in REAL:
            expect("af_stdev_v2", x, bias, axis, gives=moments.variance(bias, root=True))


@over_families()
def test_variance_of_all_elements(family):
    for x in family(measurements):
        moments = Moments(x, None)
        for bias in (SAMPLE, POPULATION):
            expect("af_var_all_v2", x, bias, gives=moments.variance(bias))
            if x.dtype in REAL:
                expect("af_stdev_all_v2", x, bias, gives=moments.variance(bias, root=True))


@over_families()
def test_weighted_variance(family):
    for x in family(measurements):
        weights = weights_for(x)
        expect("af_var_all_weighted", x, weights, gives=Moments(x, None, weights).variance())
        for axis in axes(x):
            moments = Moments(x, axis, weights)
            expect("af_meanvar", x, weights, SAMPLE, axis, gives=(moments.mean, moments.variance(SAMPLE)))
            if x.dtype == f16:  # ArrayFire widens this one result.
                same(call("af_var_weighted", x, weights, axis).numpy(), moments.variance())
            else:
                expect("af_var_weighted", x, weights, axis, gives=moments.variance())


def test_meanvar_finds_the_first_long_axis():
    x = varied(f64, (1, 7, 3))
    moments = Moments(x, 1)
    expect("af_meanvar", x, None, SAMPLE, -1, gives=(moments.mean, moments.variance(SAMPLE)))


def test_the_older_forms():
    x = varied(f32, (50,))
    moments = Moments(x, 0)
    for flag, bias in [(True, SAMPLE), (False, POPULATION)]:
        expect("af_var", x, flag, 0, gives=moments.variance(bias))
        expect("af_var_all", x, flag, gives=moments.variance(bias))
        expect("af_cov", x, x, flag, gives=moments.variance(bias))
    expect("af_stdev", x, 0, gives=moments.variance(root=True))
    expect("af_stdev_all", x, gives=moments.variance(root=True))


@pytest.mark.parametrize(("dtype", "offset"), [(f32, 1e6), (f64, 1e12), (s32, 2e9), (s64, 1e12)])
@pytest.mark.parametrize("shape", [(1_000_003,), (3, 100_003)], ids=str)
def test_a_large_offset_does_not_cancel(dtype, offset, shape):
    noise, axis = few(dtype, shape), len(shape) - 1
    x = noise + dtype.type(offset)
    expect("af_mean", x, axis, gives=Moments(x, axis).mean)
    spread = Moments(noise, axis).variance().values
    expect(
        "af_var_v2", x, POPULATION, axis, gives=Near(spread, mean_type(dtype), 1e-5 / np.finfo(mean_type(dtype)).eps)
    )
    assert call("af_corrcoef", x, noise) == pytest.approx(1, abs=1e-5)


def related(x):
    """Values of the same type that follow `x` in part."""
    return np.where(few(b8, x.shape), x, measurements(x.dtype, x.shape))


@over_families(REAL)
@pytest.mark.parametrize("bias", [SAMPLE, POPULATION])
def test_covariance(bias, family):
    for x in map(flat, family(measurements)):
        y = related(x)
        products = (precise(x) - precise(x).mean()) * (precise(y) - precise(y).mean())
        divisor = np.float64(x.size - (bias == SAMPLE))
        wanted = Near(products.sum() / divisor, mean_type(x.dtype), 64, np.abs(products).sum() / divisor)
        expect("af_cov_v2", x, y, bias, gives=wanted)


def test_covariance_of_each_column():
    x, y = (rng.permuted(np.tile(varied(f64, (40,)), (1, 3, 1, 1)), axis=0) for _ in range(2))
    wanted = ((x - x.mean(0)) * (y - y.mean(0))).mean(0, keepdims=True)
    expect("af_cov_v2", x, y, POPULATION, gives=Near(wanted, f64, 16, 64))


@over_families(REAL)
def test_correlation(family):
    for x in family(measurements):
        if x.size > 2:
            y = related(x)
            wanted = np.corrcoef(x.ravel(), y.ravel(), dtype=precise(x).dtype)[0, 1]
            expect("af_corrcoef", x, y, gives=Near(wanted, mean_type(x.dtype), 64, 1))


@over_types([f32, s32])
def test_nothing_has_no_mean_or_variance(dtype):
    x = np.empty((0, 2), dtype)
    expect("af_mean_all", x, gives=np.nan)
    expect("af_mean", x, 0, gives=np.full((1, 2), np.nan, f32))
    expect("af_mean", x, 1, gives=np.empty(0, f32))
    expect("af_var_v2", x, POPULATION, 0, gives=np.full((1, 2), np.nan, f32))


def test_bad_arguments():
    x, other = few(f32, (4, 3)), few(f32, (3, 3))
    refuses(Error.ARG, "af_mean", x, 4)
    refuses(Error.ARG, "af_var_v2", x, SAMPLE, -1)
    refuses(Error.ARG, "af_stdev_v2", x, SAMPLE, 4)
    refuses(Error.ARG, "af_mean_weighted", x, other, 0)
    refuses(Error.ARG, "af_cov_v2", x, other, SAMPLE)
    refuses(Error.ARG, "af_corrcoef", x, other)
