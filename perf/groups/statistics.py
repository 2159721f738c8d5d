"""Moments, order statistics and histograms."""

from ctypes import c_double

from perf.calls import VECTOR, Call, along, group, whole
from perf.case import Array, Program
from perf.inputs import floats, noisy_trend
from perf.libraries.base import Namespace

POPULATION = 2  # af_var_bias
LONGEST_BLAS_DOT = 10**7  # In f32, it is off by 1e-3 at 1e8 elements.
BINS = 256
QUARTILES = (0.25, 0.5, 0.75)
SLOW_SELECTORS = ["torch", "jax"]


def dot(xp: Namespace, a: Array, b: Array, axis: int) -> Array:
    return a @ b if a.ndim == 1 and len(a) < LONGEST_BLAS_DOT else (a * b).sum(axis, keepdims=True)


def weighted_mean(xp: Namespace, x: Array, weights: Array, axis: int) -> Array:
    return dot(xp, x, weights, axis) / weights.sum(axis, keepdims=True)


def weighted_variance(xp: Namespace, x: Array, weights: Array, axis: int) -> Array:
    total = weights.sum(axis, keepdims=True)
    centred = x - dot(xp, x, weights, axis) / total
    centred *= centred
    return dot(xp, centred, weights, axis) / total


def mean_and_variance(xp: Namespace, x: Array, axis: int) -> Array:
    mean = x.mean(axis, keepdims=True)
    centred = x - mean
    return mean, dot(xp, centred, centred, axis) / x.shape[axis]


def covariance(xp: Namespace, x: Array, y: Array, axis: int) -> Array:
    return dot(xp, x - x.mean(), y - y.mean(), axis) / len(x)


def correlation(xp: Namespace, x: Array, y: Array, axis: int) -> Array:
    x, y = x - x.mean(), y - y.mean()
    return dot(xp, x, y, axis) / xp.sqrt(dot(xp, x, x, axis) * dot(xp, y, y, axis))


def with_bias(function: str, *before: object, count: int = 1) -> Program:
    return lambda xp, x, axis: xp.call(function, x, *before, POPULATION, x.c_axis(axis), count=count)


def on_host(twin: Call, function: str, *after: object) -> Call:
    """The form of a call that gives one host number."""
    c = lambda xp, *inputs, axis: xp.number(function, *inputs, *after)  # noqa: E731
    name = function.removeprefix("af_").removesuffix("_v2")
    return Call(name, c, twin.peers, twin.idioms, inputs=twin.inputs, layouts=VECTOR, passes=twin.passes, minor=True)


def quantiles(xp: Namespace, x: Array, axis: int) -> Array:
    return xp.moveaxis(xp.quantile(x, xp.asarray(QUARTILES, dtype=x.dtype), axis), 0, axis)


MEAN = Call("mean", along("af_mean"), lambda xp, x, axis: x.mean(axis), passes=1, huge=["strided"])
WEIGHTED_MEAN = Call("mean_weighted", along("af_mean_weighted"), weighted_mean, inputs=[floats] * 2, passes=2)
VARIANCE = Call(
    "var",
    with_bias("af_var_v2"),
    lambda xp, x, axis: mean_and_variance(xp, x, axis)[1],
    {"torch": lambda xp, x, axis: x.var(axis, correction=0), "jax": lambda xp, x, axis: x.var(axis)},
    passes=1,
    huge=VECTOR,
    fuses=True,
)
WEIGHTED_VARIANCE = Call(
    "var_weighted", along("af_var_weighted"), weighted_variance, inputs=[floats] * 2, passes=2, fuses=True
)
DEVIATION = Call(
    "stdev",
    with_bias("af_stdev_v2"),
    lambda xp, x, axis: xp.sqrt(mean_and_variance(xp, x, axis)[1]),
    {"torch": lambda xp, x, axis: x.std(axis, correction=0), "jax": lambda xp, x, axis: x.std(axis)},
    passes=1,
    minor=True,
)
# Lanes have odd lengths, so one selection gives the median. That is several times faster than numpy.median.
MEDIAN = Call(
    "median",
    along("af_median"),
    lambda xp, x, axis: xp.partition(x, x.shape[axis] // 2, axis).take(x.shape[axis] // 2, axis),
    {
        "torch": lambda xp, x, axis: x.median(axis).values if x.ndim > 1 else x.median(),
        "jax": lambda xp, x, axis: xp.median(x, axis),
    },
    huge=VECTOR,
    patterns=True,
    skips_huge=SLOW_SELECTORS,
)

CALLS = [
    MEAN,
    on_host(MEAN, "af_mean_all"),
    WEIGHTED_MEAN,
    on_host(WEIGHTED_MEAN, "af_mean_all_weighted"),
    VARIANCE,
    on_host(VARIANCE, "af_var_all_v2", POPULATION),
    WEIGHTED_VARIANCE,
    on_host(WEIGHTED_VARIANCE, "af_var_all_weighted"),
    DEVIATION,
    on_host(DEVIATION, "af_stdev_all_v2", POPULATION),
    Call(
        "meanvar",
        with_bias("af_meanvar", None, count=2),
        mean_and_variance,
        {"torch": lambda xp, x, axis: xp.var_mean(x, axis, correction=0)[::-1]},
        passes=1,
        minor=True,
    ),
    Call("cov", whole("af_cov_v2", POPULATION), covariance, inputs=[noisy_trend] * 2, layouts=VECTOR, passes=2),
    Call(
        "corrcoef",
        lambda xp, x, y, axis: xp.number("af_corrcoef", x, y),
        correlation,
        inputs=[noisy_trend] * 2,
        layouts=VECTOR,
        passes=2,
    ),
    MEDIAN,
    on_host(MEDIAN, "af_median_all"),
    Call(
        "jf_quantile",
        lambda xp, x, axis: xp.call("jf_quantile", x, 3, (c_double * 3)(*QUARTILES), x.c_axis(axis)),
        quantiles,
        skips=["arrayfire"],
        skips_huge=SLOW_SELECTORS,
    ),
    Call(
        "histogram",
        whole("af_histogram", BINS, c_double(0), c_double(1)),
        lambda xp, x, axis: xp.bincount((x * BINS).astype("intp"), minlength=BINS),
        {
            "torch": lambda xp, x, axis: xp.histc(x, BINS, 0, 1),
            "jax": lambda xp, x, axis: xp.bincount((x * BINS).astype("int32"), length=BINS),
        },
        layouts=VECTOR,
        passes=1,
        huge=VECTOR,
    ),
]

GROUP = group(CALLS, f"`jf_quantile` takes the three quartiles, and `histogram` has {BINS} bins.")
