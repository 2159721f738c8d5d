"""PyPI's arrayfire package, unchanged, against NumPy. Its wheel has no tests of its own."""

import gc
import operator
import re
import subprocess
import sys
from pathlib import Path

import arrayfire as af
import numpy as np
import pytest
import scipy.sparse
import scipy.special

TYPES = ["bool", "uint8", "int16", "uint16", "int32", "int64", "float32", "float64", "complex64", "complex128"]
FLOATS = TYPES[-4:]
FUNCTIONS = """abs sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh atanh floor
    ceil trunc erf erfc"""
TUTORIALS = sorted(Path(__file__).parents[2].glob("apps/tutorials/python/*.py"))
put = af.from_ndarray


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(autouse=True)
def no_buffer_stays_locked():
    gc.collect()
    before = af.device_mem_info()["lock"]["buffers"]
    yield
    gc.collect()
    assert af.device_mem_info()["lock"]["buffers"] <= before


def sample(rng, shape, dtype="float64"):
    values = rng.uniform(1, 9, shape)
    if dtype == "bool":
        return values < 5
    return (values + 1j * rng.uniform(1, 9, shape) if "complex" in dtype else values).astype(dtype)


def same(actual, expected, tolerance=1e-10):
    """The package drops trailing axes of length 1."""
    expected = np.asarray(expected)
    assert (*actual.dims(), 1, 1, 1)[:4] == (*expected.shape, 1, 1, 1, 1)[:4]
    np.testing.assert_allclose(actual.to_ndarray().reshape(expected.shape), expected, tolerance, tolerance)


def test_every_loaded_library_is_from_the_prefix(prefix):
    loaded = set(re.findall(r"/.*/lib(?:af|jfire)\w*\.so.*", Path("/proc/self/maps").read_text()))
    assert {Path(path).parent for path in loaded} == {prefix / "lib"}
    assert any("libjfire" in path for path in loaded)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("order", "CF")
def test_round_trip(rng, dtype, order):
    for shape in [(5,), (3, 4), (2, 3, 4), (2, 3, 4, 5)]:
        values = np.asarray(sample(rng, shape, dtype), order=order)
        returned = put(values).to_ndarray()
        np.testing.assert_array_equal(returned, values, strict=dtype != "bool")  # The package gives b8 as int8.


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "mod", "pow", "lt", "le", "gt", "ge", "eq", "ne"])
def test_operators(rng, name):
    apply, x, y = getattr(operator, name), sample(rng, (4, 3)), sample(rng, (4, 3))
    same(apply(put(x), put(y)), apply(x, y))
    same(apply(put(x), 2.5), apply(x, 2.5))
    same(apply(2.5, put(y)), apply(2.5, y))


@pytest.mark.parametrize("name", ["and_", "or_", "xor", "lshift", "rshift", "iadd", "isub", "imul"])
def test_integer_operators(rng, name):
    apply, x, y = getattr(operator, name), sample(rng, 9, "int32"), sample(rng, 9, "int32")
    same(apply(put(x), put(y)), apply(x.copy(), y))


@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_functions(rng, name):
    x = sample(rng, 50) / 10
    same(getattr(af, name)(put(x)), (getattr(np, name, None) or getattr(scipy.special, name))(x))


def test_broadcasting_and_parallel_ranges(rng):
    x, column = sample(rng, (4, 3)), sample(rng, (4, 1))
    same(af.broadcast(operator.add, put(x), put(column)), x + column)
    a, b = put(x), put(column)
    for i in af.ParallelRange(3):
        a[:, i] = a[:, i] * b
    same(a, x * column)


KEYS = [np.s_[:], np.s_[2:3], np.s_[-2:], np.s_[1:4], np.s_[::2], np.s_[::-1], np.s_[4:0:-2], np.s_[:-1]]


@pytest.mark.parametrize("rows", KEYS, ids=str)
def test_slices(rng, rows):
    for columns in KEYS:
        x = sample(rng, (6, 5))
        a = put(x)
        same(a[rows, columns], x[rows, columns])
        kept, before = a + 0, x.copy()
        x[rows, columns] *= 2
        a[rows, columns] *= 2
        same(a, x)
        same(kept, before)


def test_index_arrays_and_masks(rng):
    x, rows = sample(rng, (6, 5)), np.array([4, 0, 2], "int32")
    a = put(x)
    same(a[put(rows), -1], x[rows, -1])
    same(a[a > 5], x.T[x.T > 5])
    a[put(rows), 1] = x[rows, 1] = 0
    a[a > 5] = x[x > 5] = -1
    same(a, x)


@pytest.mark.parametrize(
    ("name", "reference"),
    {"sum": np.sum, "product": np.prod, "min": np.min, "max": np.max, "mean": np.mean, "median": np.median}.items(),
)
def test_reductions(rng, name, reference):
    x, reduce = sample(rng, (4, 5, 3)), getattr(af, name)
    assert reduce(put(x)) == pytest.approx(reference(x))
    for axis in range(3):
        same(reduce(put(x), dim=axis), reference(x, axis, keepdims=True))


def test_statistics(rng):
    x, y = sample(rng, 40), sample(rng, 40)
    a, b = put(x), put(y)
    assert af.var(a, af.VARIANCE.SAMPLE) == pytest.approx(x.var(ddof=1))
    assert af.stdev(a) == pytest.approx(x.std())
    assert af.mean(a, weights=b) == pytest.approx(np.average(x, weights=y))
    assert af.corrcoef(a, b) == pytest.approx(np.corrcoef(x, y)[0, 1])
    assert af.imax(a) == (x.max(), x.argmax())
    assert (af.count(a > 5), af.any_true(a > 5), af.all_true(a > 5)) == (np.sum(x > 5), True, False)
    same(af.meanvar(a)[1], x.var())
    same(af.cov(a, b, af.VARIANCE.SAMPLE), np.cov(x, y)[0, 1])
    same(af.histogram(a, 4, 1, 9), np.histogram(x, 4, (1, 9))[0])


def test_scans_sorts_and_sets(rng):
    x, y = sample(rng, 40), sample(rng, 40, "int32")
    a, b = put(x), put(y)
    same(af.accum(a), x.cumsum())
    same(af.scan(a, op=af.BINARYOP.MAX), np.maximum.accumulate(x))
    same(af.diff1(a), np.diff(x))
    same(af.where(a > 5), np.flatnonzero(x > 5))
    same(af.sort(a, is_ascending=False), np.sort(x)[::-1])
    same(af.sort_index(b)[1], y.argsort(stable=True))
    same(af.topk(a, 3)[0], np.sort(x)[:-4:-1])
    same(af.set_union(b, b + 3), np.union1d(y, y + 3))
    same(af.set_intersect(b, b + 3), np.intersect1d(y, y + 3))
    same(af.sumByKey(af.sort(b), a[af.sort_index(b)[1]])[1], [x[y == key].sum() for key in np.unique(y)])


def test_making_and_rearranging(rng):
    x = sample(rng, (4, 3))
    a = put(x)
    same(af.constant(1 + 2j, 2, 3, dtype=af.Dtype.c64), np.full((2, 3), 1 + 2j))
    same(af.range(2, 3, dim=1), [[0, 1, 2]] * 2)
    same(af.identity(3, 2), np.eye(3, 2))
    same(af.join(1, a, a, a), np.hstack([x] * 3))
    same(af.tile(a, 2, 3), np.tile(x, (2, 3)))
    same(af.shift(a, 1, -1), np.roll(x, (1, -1), (0, 1)))
    same(af.moddims(a.T, 2, 6), x.T.reshape((2, 6), order="F"))
    same(af.flip(af.lower(a), 1), np.tril(x)[:, ::-1])
    same(af.pad(a, (1, 0, 0, 0), (0, 2, 0, 0)), np.pad(x, [(1, 0), (0, 2)]))
    same(af.select(a > 5, a, 0), np.where(x > 5, x, 0))


@pytest.mark.parametrize("dtype", FLOATS)
def test_dense_algebra(rng, dtype):
    x, y = sample(rng, (5, 5), dtype) + 20 * np.eye(5, dtype=dtype), sample(rng, (5, 2), dtype)
    a, b, tolerance = put(x), put(y), 500 * float(np.finfo(dtype).eps)
    same(af.matmulTN(a, b), x.T @ y, tolerance)
    same(af.gemm(a, b, alpha=2.0), 2 * x @ y, tolerance)
    same(af.solve(a, b), np.linalg.solve(x, y), tolerance)
    same(af.inverse(a), np.linalg.inv(x), tolerance)
    same(af.pinverse(b), np.linalg.pinv(y), tolerance)
    same(af.svd(a)[1], np.linalg.svdvals(x), tolerance)
    same(af.matmul(*af.qr(a)[:2]), x, tolerance)
    lower, upper, pivots = af.lu(a)
    same(af.matmul(lower, upper), x[pivots.to_ndarray()], tolerance)
    same(af.cholesky(af.matmul(a, a.H), is_upper=False)[0], np.linalg.cholesky(x @ x.conj().T), tolerance)
    assert af.det(a) == pytest.approx(np.linalg.det(x), tolerance)
    assert af.norm(b) == pytest.approx(np.linalg.norm(y), tolerance)
    assert af.rank(b) == 2


def test_sparse_algebra(rng):
    matrix, y = scipy.sparse.random_array((8, 6), density=0.3, format="csr", random_state=rng), sample(rng, (6, 2))
    a = af.create_sparse(put(matrix.data), put(matrix.indptr), put(matrix.indices), *matrix.shape)
    same(af.matmul(a, put(y)), matrix @ y)
    same(af.convert_sparse_to_dense(af.convert_sparse(a, af.STORAGE.COO)), matrix.toarray())
    same(af.sparse_get_col_idx(af.create_sparse_from_dense(put(matrix.toarray()))), matrix.indices)
    assert af.sparse_get_nnz(a) == matrix.nnz


def test_random_engines():
    first, second = (af.randn(10_000, engine=af.Random_Engine(seed=3)).to_ndarray() for _ in range(2))
    np.testing.assert_array_equal(first, second)
    assert (first.mean(), first.std()) == pytest.approx((0, 1), abs=0.05)


def test_each_back_end_computes():
    first = af.get_active_backend()
    try:
        for name in af.get_available_backends():
            af.set_backend(name)
            a = af.range(5)
            assert (af.get_backend_id(a), af.sum(a * a)) == (name, 30)
    finally:
        af.set_backend(first)


def test_printing():
    assert " ".join(str(af.constant(2.5, 2)).split()) == "arrayfire.Array() Type: float [2 1 1 1] 2.5000 2.5000"


def test_errors_carry_the_message():
    with pytest.raises(RuntimeError, match="af_add"):
        af.range(2) + af.range(3)
    with pytest.raises(IndexError, match="past the end"):
        af.range(2)[5]


@pytest.mark.parametrize("tutorial", TUTORIALS, ids=lambda path: path.stem)
def test_tutorial(tutorial):
    subprocess.run([sys.executable, tutorial], check=True, timeout=300)
