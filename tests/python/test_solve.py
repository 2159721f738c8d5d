"""Linear systems, least squares, inverses, ranks and norms."""

import numpy as np
import pytest
from checks import Near, expect, refuses
from client import Error, call, upload
from elements import c32, c64, f16, f32, f64, s32, u8
from matrices import (
    SQUARE,
    TALL,
    WIDE,
    Option,
    close,
    conditioned,
    in_form,
    over_blas_types,
    over_shapes,
    positive_definite,
    random,
    results,
    stacked,
    unstacked,
)
from samples import over_types, uniform, varied

FORMS = [Option.NONE, Option.TRANS, Option.CTRANS]


def check_solve(given, option, matrix, columns=3, batch=None):
    """`matrix` is what the array and the option stand for."""
    dtype = given.dtype
    b = random(dtype, (matrix.shape[-2], columns, *(batch or given.shape[2:])))
    wanted = np.linalg.pinv(matrix, rtol=1e-4) @ stacked(b)
    for x in results("af_solve", given, b, option):
        assert x.dtype == dtype
        size = np.abs(stacked(b)).max()  # The solution may be small where the residual is not.
        close(stacked(x) + size, wanted + size, dtype, 2 * max(1, matrix.shape[-2] / matrix.shape[-1]))


@over_blas_types
@over_shapes(SQUARE + TALL + WIDE)
def test_solve(shape, dtype):
    a = conditioned(dtype, shape)
    for option, columns in zip([Option.NONE, *FORMS], [1, 5, 1, 2], strict=True):
        check_solve(a, option, in_form(stacked(a), option), columns)


@over_blas_types
@over_shapes([(1, 1), (9, 9), (130, 130), (5, 5, 37)])
@pytest.mark.parametrize("side", [Option.UPPER, Option.LOWER], ids=["upper", "lower"])
@pytest.mark.parametrize("unit", [Option.NONE, Option.UNIT], ids=["stored", "unit"])
def test_triangular_systems_read_one_triangle(unit, side, shape, dtype):
    n = shape[0]
    inside = np.tri(n, k=-1, dtype=bool) if side == Option.LOWER else np.tri(n, k=-1, dtype=bool).T
    values = stacked(random(dtype, shape))
    matrix = stacked(unstacked(np.where(inside, values / n, np.eye(n) * (1 if unit else 3 + values)), dtype))
    given = unstacked(np.where(inside | np.eye(n, dtype=bool) & (not unit), matrix, np.nan), dtype)
    for form, columns in zip(FORMS * 2, [1, 1, 1, 4, 4, 4], strict=True):
        check_solve(given, side | unit | form, in_form(matrix, form), columns)


@over_blas_types
@over_shapes(SQUARE)
def test_positive_definite_systems(shape, dtype):
    a = positive_definite(dtype, shape)
    for form in FORMS[:2]:
        check_solve(a, Option.POSDEF | Option.SYM | form, in_form(stacked(a), form))


@pytest.mark.parametrize("sides", [(4, 4), (6, 3), (3, 6)], ids=str)
@pytest.mark.parametrize("batches", [((1, 1), (5, 2)), ((3, 2), (1, 1)), ((3, 1), (1, 4)), ((1, 4), (3, 4))], ids=str)
def test_batches_broadcast(batches, sides):
    a = conditioned(f64, sides + batches[0])
    check_solve(a, Option.NONE, stacked(a), 2, batches[1])


@over_blas_types
@over_shapes(SQUARE)
def test_solve_lu(shape, dtype):
    a, b = conditioned(dtype, shape), random(dtype, (shape[0], 2, *shape[2:]))
    packed = upload(a)
    pivots = call("af_lu_inplace", packed, True)
    for form in FORMS:
        for x in results("af_solve_lu", packed.numpy(), pivots.numpy(), b, form):
            close(stacked(x), np.linalg.solve(in_form(stacked(a), form), stacked(b)), dtype, 2)


@over_blas_types
@over_shapes(SQUARE)
def test_inverse(shape, dtype):
    for make, option in [(conditioned, Option.NONE), (conditioned, Option.CTRANS), (positive_definite, Option.POSDEF)]:
        a = make(dtype, shape)
        for got in results("af_inverse", a, option):
            assert got.dtype == dtype
            close(stacked(got), np.linalg.inv(in_form(stacked(a), option)), dtype, 2)


@over_blas_types
@over_shapes([(9, 4), (4, 9), (200, 70), (70, 200), (8, 5, 35)])
def test_deficient_rank_gives_the_least_norm(shape, dtype):
    for rank in (0, 1, min(shape[:2]) - 1):
        a = conditioned(dtype, shape, rank)
        check_solve(a, Option.NONE, stacked(a))
        close(stacked(call("af_pinverse", a, 1e-6, 0)), np.linalg.pinv(stacked(a), rtol=1e-4), dtype, 2)
        assert call("af_rank", a[:, :, 0, 0], 1e-4) == rank


@pytest.mark.parametrize(("dtype", "weight"), [(f32, 1e-4), (f32, 1e-6), (f64, 1e-10)])
def test_a_dependence_that_the_diagonal_of_r_hides(dtype, weight):
    """Each column has less weight than the one before in the combination that vanishes."""
    null = np.geomspace(1, weight, 40)
    full = conditioned(f64, (90, 40))[..., 0, 0]
    a = (full - np.outer(full @ null, null) / (null @ null)).astype(dtype)
    for matrix in (a, a.T):
        b = uniform(dtype, (len(matrix), 1), -1, 1)[..., 0, 0]
        wanted = np.linalg.pinv(matrix.astype(f64), rtol=1e-5) @ b
        expect("af_solve", matrix, b, 0, gives=Near(wanted, dtype, 1000, np.abs(wanted).max()))


@over_types([f32, f64])
@pytest.mark.parametrize("rows", [3, 100_000])
def test_equal_columns_share_the_solution(rows, dtype):
    b = np.linspace(1, 3, rows, dtype=dtype)
    expect("af_solve", np.ones((rows, 2), dtype), b, 0, gives=Near(np.ones(2), dtype, 16 + rows / 8))


def test_scales_alone_make_nothing_singular():
    for scales in (np.array([1e-30, 1, 1e30]), np.array([1e30, 1, 1e-30])):
        square, tall = (conditioned(f64, (rows, 3))[..., 0, 0] for rows in (3, 8))
        for a, x in [(square * scales, 1 / scales), (tall * scales, 1 / scales), (np.diag(scales), np.ones(3))]:
            expect("af_solve", a, a @ x, 0, gives=Near(x, f64, 100))


def test_a_deficient_matrix_leaves_the_others_of_its_batch_alone():
    scales = np.array([1e-30, 1])
    a = np.stack([conditioned(f64, (4, 2))[..., 0, 0] * scales, np.ones((4, 2))], 2)
    x = np.stack([1 / scales, np.ones(2)], 1)[:, None]
    expect("af_solve", a, np.einsum("ijb,jkb->ikb", a, x), 0, gives=Near(x, f64, 100))


@over_blas_types
@over_shapes(SQUARE + TALL + WIDE)
def test_pinverse(shape, dtype):
    a = conditioned(dtype, shape)
    for got in results("af_pinverse", a, 1e-6, 0):
        close(stacked(got), np.linalg.pinv(stacked(a)), dtype, 2)


def test_tolerances():
    a = np.diag([8.0, 1, 0.25])
    expect("af_pinverse", a, 0.02, 0, gives=Near(np.diag([0.125, 1, 0]), f64))
    assert [call("af_rank", a, tol) for tol in (0, 0.5, 2, 9)] == [3, 2, 1, 0]
    assert call("af_rank", np.array([[0.0, 1], [0, 0]]), 1e-5) == 1
    for tol in (-1, np.nan):
        refuses(Error.ARG, "af_rank", a, tol)
        refuses(Error.ARG, "af_pinverse", a, tol, 0)


@over_blas_types
@pytest.mark.parametrize("batch", [1, 40])
@pytest.mark.parametrize("singular", [np.zeros((3, 3)), np.ones((3, 3)), np.arange(1, 10).reshape(3, 3)], ids=np.sum)
def test_singular_matrices_are_refused(singular, batch, dtype):
    a, b = conditioned(dtype, (3, 3, batch)), random(dtype, (3, 1, batch))
    a[:, :, -1, 0] = singular
    refuses(Error.ARG, "af_inverse", a, 0)
    refuses(Error.ARG, "af_solve", a, b, 0)
    refuses(Error.ARG, "af_solve", a, b, Option.POSDEF)
    packed = upload(a)
    refuses(Error.ARG, "af_solve_lu", packed, call("af_lu_inplace", packed, True), b, 0)
    a[1, 1, -1] = 0
    refuses(Error.ARG, "af_solve", a, b, Option.LOWER)


@pytest.mark.parametrize("n", [5, 20])
def test_rounding_does_not_hide_a_missing_rank(n):
    refuses(Error.ARG, "af_inverse", conditioned(f64, (n, n), n - 1), 0)


@over_blas_types
@over_shapes([(5, 5), (100, 100), (5, 5, 40), (9, 4), (4, 9)])
def test_nan_reaches_the_solution(shape, dtype, capfd):
    a, b = conditioned(dtype, shape), random(dtype, (shape[0], 1, *shape[2:]))
    a[2, 1, -1] = np.nan
    x = stacked(call("af_solve", a, b, 0))
    assert np.isnan(x[-1]).any()
    assert np.isfinite(x[:-1]).all()
    assert capfd.readouterr() == ("", "")


def test_bad_systems():
    a, b = conditioned(f32, (3, 3, 2)), random(f32, (3, 1, 2))
    refuses(Error.SIZE, "af_solve", a, b[:2], 0)
    refuses(Error.SIZE, "af_solve", a[:, :2], b, Option.UPPER)
    refuses(Error.BATCH, "af_solve", a, random(f32, (3, 1, 3)), 0)
    refuses(Error.DIFF_TYPE, "af_solve", a, b.astype(f64), 0)
    for option in (Option.UPPER | Option.LOWER, Option.UNIT, Option.CONJ, 1 << 20):
        refuses(Error.NOT_SUPPORTED, "af_solve", a, b, option)
    for code, pivots in [(Error.ARG, [0, 1, 2]), (Error.ARG, [1, 2, 4]), (Error.ARG, [3, 1, 3]), (Error.SIZE, [1, 2])]:
        refuses(code, "af_solve_lu", a[:, :, 0], np.array(pivots, s32), b, 0)
    refuses(Error.TYPE, "af_solve_lu", a[:, :, 0], np.array([1, 2, 3], f32), b, 0)


def nested(a, p, q):
    return np.linalg.norm(np.linalg.norm(a, p, axis=0), q)


NORMS = [
    lambda a: np.linalg.norm(a.ravel(), 1),
    lambda a: np.linalg.norm(a.ravel(), np.inf),
    np.linalg.norm,
    lambda a: np.linalg.norm(a.ravel(), 3.5),
    lambda a: np.linalg.norm(a, 1),
    lambda a: np.linalg.norm(a, np.inf),
    lambda a: np.linalg.norm(a, 2),
    lambda a: nested(a, 3.5, 1.5),
]
over_norms = pytest.mark.parametrize("kind", range(len(NORMS)))


@over_types([f32, f64, c32, c64, f16, s32, u8])
@over_norms
def test_norm(kind, dtype):
    for shape in [(1, 1), (9, 1), (1, 9), (130, 70)]:
        a = varied(dtype, shape)
        wanted = NORMS[kind](stacked(a)[0, 0])
        for got in results("af_norm", a, kind, 3.5, 1.5):
            assert got == pytest.approx(wanted, rel=1e-5 if kind == 6 and dtype in (f16, f32, c32) else 1e-12)


@over_types([f64, c64])
@over_norms
def test_norms_of_extreme_values(kind, dtype):
    a = random(dtype, (6, 5))[..., 0, 0]
    for scale in (0, 1e-300, 1e-160, 1e300):
        assert call("af_norm", a * scale, kind, 3.5, 1.5) == pytest.approx(NORMS[kind](a) * scale, rel=1e-12, abs=0)
    assert call("af_norm", a[:0], kind, 3.5, 1.5) == 0
    a[1, 2] = np.inf
    assert call("af_norm", a, kind, 3.5, 1.5) == np.inf
    a[3, 3] = np.nan
    assert np.isnan(call("af_norm", a, kind, 3.5, 1.5))


def test_bad_norms():
    a = random(f32, (3, 3, 2))
    refuses(Error.BATCH, "af_norm", a, 4, 1, 1)
    refuses(Error.BATCH, "af_rank", a, 1e-5)
    refuses(Error.ARG, "af_norm", a, 3, 0, 1)
    refuses(Error.NOT_SUPPORTED, "af_norm", a, 8, 1, 1)
