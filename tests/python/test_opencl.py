"""OpenCL's generated kernels and blocked factorizations, which most other tests are too small to reach."""

import numpy as np
import pytest
import scipy.linalg
from backends import ACTIVE, CPU, OPENCL, run_alone, using
from checks import same
from client import Seq, call, upload
from elements import COMPLEX, INTEGERS, TYPES, b8, c32, c64, f32, f64, s32
from samples import awkward, over_types, rng, uniform

pytestmark = pytest.mark.skipif(ACTIVE != OPENCL, reason="needs the OpenCL back end")

MANY = 2**18  # From here on, a program is compiled on its first use.
TRANS, CTRANS, POSDEF = 1, 2, 1024


def as_on_the_cpu(compute, *inputs):
    """The CPU is tested against NumPy elsewhere. Results are evaluated together, which takes few kernels."""
    with using(CPU):
        wanted = [result.numpy() for result in compute(*map(upload, inputs))]
    results = list(compute(*map(upload, inputs)))
    call("af_eval_multiple", len(results), np.array([result.handle for result in results], np.uintp))
    for number, (result, values) in enumerate(zip(results, wanted, strict=True)):
        same(result, values, lambda number=number: f"result {number}", inputs)
        if values.dtype.kind == "f":
            assert np.array_equal(np.signbit(result.numpy()) & (values == 0), np.signbit(values) & (values == 0)), (
                number
            )


@over_types()
def test_exact_operations_and_casts(dtype):
    binary = ["add", "sub", "mul", "div", "eq", "neq", "and", "or"]
    unary = ["isnan", "isinf", "real", "imag", "conjg"]
    if dtype not in COMPLEX:
        binary += ["mod", "rem", "minof", "maxof", "lt", "le", "cplx2"]
        unary += ["abs", "sign", "round", "trunc", "floor", "ceil", "sqrt", "rsqrt"]
    if dtype in INTEGERS:
        binary += ["pow", "bitand", "bitor", "bitxor", "bitshiftl", "bitshiftr"]

    def compute(a, b, mask):
        yield from (call(f"af_{name}", a, b, False) for name in binary)
        yield from (call(f"af_{name}", a) for name in unary)
        yield from (call("af_cast", a, to) for to in TYPES if dtype not in COMPLEX or to in [*COMPLEX, b8])
        yield call("af_select", mask, a, b)

    as_on_the_cpu(compute, awkward(dtype, (MANY,)), awkward(dtype, (MANY,)), awkward(b8, (MANY,)))


@pytest.mark.parametrize("shape", [(2051, 131, 1, 1), (2, 131_075, 1, 1), (13, 9, 47, 51)], ids=str)
def test_views_and_writes(shape):
    def compute(a, rows):
        yield call("af_transpose", a, False)
        yield call("af_shift", a, 1, -2, 3, 4)
        yield call("af_flip", call("af_shift", a, 1, 5, 0, 0), 1)
        yield call("af_tile", a, 2, 3, 1, 1)
        yield call("af_flip", call("af_lookup", a, rows, 0), 0)
        yield call("af_shift", call("af_lookup", a, rows, 0), 1, 0, 0, 0)
        yield call("af_add", call("af_reorder", call("af_reorder", a, 3, 1, 0, 2), 2, 1, 3, 0), a, False)
        yield call("af_assign_gen", call("af_mul", a, a, False), [rows, Seq(0, -1, 1), Seq(0, -1, 1), Seq(0, -1, 1)], a)
        yield call("af_range", shape, 1, s32)
        for axis in range(4):
            yield call("af_sum", call("af_flip", a, 1), axis)

    as_on_the_cpu(compute, awkward(s32, shape), rng.integers(shape[0], size=shape[0]))


def matrix(dtype, rows, columns):
    return uniform(dtype, (rows, columns), -1, 1)[:, :, 0, 0]


def close(got, wanted, scale=1.0):
    got = got.numpy()[:, :, 0, 0] if hasattr(got, "numpy") else got
    assert np.abs(got - wanted).max() <= 2000 * np.finfo(got.dtype).eps * scale * np.abs(wanted).max()


@pytest.fixture(params=["0", "1"], ids=["blocked", "lapack"])
def _both_ways(request, monkeypatch):
    monkeypatch.setenv("AF_OPENCL_CPU_OFFLOAD", request.param)


both_ways = pytest.mark.usefixtures("_both_ways")
inexact = over_types([f32, f64, c32, c64])
SHAPES = pytest.mark.parametrize("shape", [(300, 300), (390, 256), (131, 277)], ids=str)


@both_ways
@inexact
@SHAPES
def test_lu_and_qr(dtype, shape):
    a = matrix(dtype, *shape)
    lower, upper, rows = (part.numpy()[:, :, 0, 0] for part in call("af_lu", a))
    close(lower @ upper, a[rows[:, 0]])
    assert np.abs(lower).max() <= 1.5  # Complex pivots go by the sum of their parts.
    q, r, _ = (part.numpy()[:, :, 0, 0] for part in call("af_qr", a))
    close(q @ r, a)
    close(q.conj().T @ q, np.eye(shape[0]))
    assert np.array_equal(r, np.triu(r))


@both_ways
@inexact
@SHAPES
def test_solves_and_least_squares(dtype, shape):
    a = matrix(dtype, *shape)
    a[rng.permutation(min(shape)), np.arange(min(shape))] += 60
    for option, form in [(0, a), (TRANS, a.T), (CTRANS, a.conj().T)]:
        b = matrix(dtype, len(form), 3)
        close(call("af_solve", a, b, option), scipy.linalg.lstsq(form.astype(c64), b)[0])


@both_ways
@inexact
def test_cholesky_inverse_and_determinant(dtype):
    half = matrix(dtype, 300, 300)
    a = (half @ half.conj().T / 3000 + np.eye(300)).astype(dtype)
    for upper in (False, True):
        factor, info = call("af_cholesky", np.triu(a) if upper else np.tril(a), upper)
        close(factor, scipy.linalg.cholesky(a, lower=not upper))
        assert info == 0
    close(call("af_solve", a, half, POSDEF), np.linalg.solve(a, half))
    close(call("af_inverse", a, 0), np.linalg.inv(a))
    assert call("af_det", a) == pytest.approx(np.linalg.det(a.astype(c64)), rel=1e-3)
    a[200, 200] = -1
    assert call("af_cholesky", a, False)[1] == 201
    a[:, 200] = 0
    with pytest.raises(RuntimeError, match="singular"):
        call("af_inverse", a, 0)


def test_a_process_may_exit_while_the_driver_compiles(tmp_path):
    script = f"""if True:
        from client import call
        from elements import f32
        x = call("af_randu", ({MANY},), f32)
        for name in ("af_sin", "af_erf", "af_exp"):
            x = call(name, x)
            call("af_eval", x)"""
    run_alone(script, {"POCL_CACHE_DIR": str(tmp_path), "AF_JIT_KERNEL_CACHE_DIRECTORY": ""})


def test_variables_choose_among_several_devices():
    if "Portable Computing" not in call("af_info_string", False):
        pytest.skip("needs PoCL, to make up a second device")
    script = """if True:
        from client import attempt, call, upload
        import numpy as np
        assert (call("af_get_device_count"), call("af_get_device")) == (2, 1)
        assert "\\n-0- " in call("af_info_string", False) and "\\n[1] " in call("af_info_string", False)
        x = upload(np.arange(4.0))
        call("af_set_device", 0)
        assert attempt("af_sum_all", x)[0] == 208 and call("af_get_device_id", x) == 1
        assert call("af_sum_all", call("jf_move", x, 4)) == 6"""
    run_alone(script, {"POCL_DEVICES": "pthread pthread", "AF_OPENCL_DEFAULT_DEVICE": "1"})
    refusal = "from client import *; assert attempt('af_init')[0] and 'AF_OPENCL_DEFAULT_DEVICE is' in last_error()"
    run_alone(refusal, {"AF_OPENCL_DEFAULT_DEVICE": "7"})
