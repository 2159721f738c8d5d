"""Random draws. Seeds are fixed, and a correct generator would miss each bound once in a million."""

from contextlib import contextmanager

import numpy as np
import pytest
from checks import refuses, same
from client import Error, Seq, call
from elements import COMPLEX, FLOATS, INTEGERS, TYPES, b8, component, f16, f32, f64, u8, u32
from samples import EMPTY, SMALL, four, over_types
from scipy import stats

PHILOX, THREEFRY, MERSENNE = ENGINES = (100, 200, 300)
COUNT = 200_001
UNLIKELY = 1e-6
STANDARD_ERRORS = 5


@contextmanager
def engine(kind, seed):
    handle = call("af_create_random_engine", kind, seed)
    yield handle
    call("af_release_random_engine", handle)


def draws(name, dtype, kind=PHILOX, seed=7, count=COUNT):
    with engine(kind, seed) as handle:
        return call(name, (count,), dtype, handle).numpy().ravel()


def assert_uncorrelated(a, b):
    assert abs(np.corrcoef(a, b)[0, 1]) < STANDARD_ERRORS / np.sqrt(a.size)


@over_types(FLOATS + COMPLEX)
@pytest.mark.parametrize("kind", ENGINES)
@pytest.mark.parametrize(("name", "law"), [("af_random_uniform", stats.uniform), ("af_random_normal", stats.norm)])
def test_distributions(name, law, kind, dtype):
    x = draws(name, dtype, kind).view(component(dtype)).astype(f64)
    edges = law.ppf(np.linspace(0, 1, 9 if dtype == f16 else 129))
    counts = np.histogram(x, edges)[0]
    assert np.isfinite(x).all() and counts.sum() == x.size
    assert stats.chisquare(counts).pvalue > UNLIKELY
    assert abs(x.mean() - law.mean()) < STANDARD_ERRORS * law.std() / np.sqrt(x.size)
    assert abs(x.var() / law.var() - 1) < STANDARD_ERRORS * np.sqrt(2 / x.size)
    for lag in (1, 2, 4, 16, 256):
        assert_uncorrelated(x[lag:], x[:-lag])
        assert_uncorrelated(x[lag:] ** 2, x[:-lag] ** 2)


@over_types([f32, f64])
def test_the_normal_distribution_has_its_tails(dtype):
    x = draws("af_random_normal", dtype, count=2_000_000)
    for bound in (3, 4):
        assert stats.binomtest(np.count_nonzero(abs(x) > bound), x.size, 2 * stats.norm.sf(bound)).pvalue > UNLIKELY


@over_types(FLOATS)
def test_uniform_draws_stay_below_one_and_use_the_precision_of_the_type(dtype):
    x = draws("af_random_uniform", dtype)
    assert x.min() >= 0 and x.max() < 1
    assert np.unique(x).size >= {f16: 1024, f32: 0.98 * COUNT, f64: COUNT}[dtype]


@over_types(INTEGERS)
@pytest.mark.parametrize("kind", ENGINES)
def test_every_byte_of_an_integer_is_uniform(kind, dtype):
    for byte in draws("af_random_uniform", dtype, kind).view(u8).reshape(COUNT, -1).T:
        assert stats.chisquare(np.bincount(byte, minlength=256)).pvalue > UNLIKELY


def test_truth_values_are_fair():
    x = draws("af_random_uniform", b8).view(u8)
    assert x.max() == 1
    assert stats.binomtest(int(x.sum()), COUNT).pvalue > UNLIKELY


@pytest.mark.parametrize("shape", SMALL + EMPTY, ids=str)
def test_shapes_and_types(shape):
    for name, types in [("af_randu", TYPES), ("af_randn", FLOATS + COMPLEX)]:
        for dtype in types:
            x = call(name, shape, dtype).numpy()
            assert (x.shape, x.dtype) == (four(shape), dtype)


@pytest.mark.parametrize("name", ["af_randu", "af_randn"])
def test_a_seed_fixes_the_stream_whenever_it_is_evaluated(name):
    call("af_set_seed", 2**40 + 3)
    assert call("af_get_seed") == 2**40 + 3
    first, second = (call(name, (COUNT,), f32).numpy() for _ in range(2))
    assert_uncorrelated(first.ravel(), second.ravel())

    call("af_set_seed", 2**40 + 3)
    a, b = (call(name, (COUNT,), f32) for _ in range(2))
    call("af_set_seed", 1)
    same(call("af_sub", b, a, False), second - first)
    same(call("af_index", a, [Seq(-2, 5, -3)]), first[-2:4:-3])
    same(call("af_max_all", b), second.max())
    same((b, a), (second, first))


@pytest.mark.parametrize("kind", ENGINES)
@pytest.mark.parametrize("other", [8, 2**32 + 7])
def test_different_seeds_give_unrelated_streams(kind, other):
    assert_uncorrelated(*(draws("af_random_uniform", f32, kind, seed) for seed in (7, other)))


def test_engines_keep_their_own_state():
    wanted = draws("af_random_uniform", f32, THREEFRY, 11, 100)
    with engine(PHILOX, 5) as handle:
        call("af_random_uniform", (9,), f32, handle)
        pointer = np.array([handle])
        call("af_random_engine_set_type", pointer, THREEFRY)
        call("af_random_engine_set_seed", pointer, 11)
        retained = call("af_retain_random_engine", handle)
    call("af_randu", (9,), f32)
    assert (call("af_random_engine_get_type", retained), call("af_random_engine_get_seed", retained)) == (THREEFRY, 11)
    same(call("af_random_uniform", (100,), f32, retained), wanted)
    call("af_release_random_engine", retained)


@pytest.mark.parametrize("kind", [THREEFRY, MERSENNE, PHILOX])
def test_the_default_engine(kind):
    call("af_set_default_random_engine_type", kind)
    call("af_set_seed", 7)
    got, found = call("af_randu", (100,), f32), call("af_random_engine_get_type", call("af_get_default_random_engine"))
    call("af_set_default_random_engine_type", PHILOX)
    assert found == kind
    same(got, draws("af_random_uniform", f32, kind, 7, 100))


def test_bad_arguments():
    refuses(Error.TYPE, "af_randn", (3,), INTEGERS[0])
    refuses(Error.ARG, "af_create_random_engine", 5, 1)
    refuses(Error.ARG, "af_random_uniform", (3,), f32, None)


def test_philox_gives_its_published_answer():
    """Counter 0 and key 0, whose four words lie 16 apart in the stream."""
    words = draws("af_random_uniform", u32, PHILOX, 0, 64)[::16]
    assert words.tolist() == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
