"""Borrowed and lent memory: who sees which writes, and what is never touched."""

import ctypes as c
import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
import pytest
from backends import CPU, using
from checks import refuses, same
from client import HOST, SPAN, Array, Error, Seq, attempt, buffers_in_use, call, upload
from elements import c32, c64, f32, f64, s16, s32, u8, u32
from forms import FORMS
from samples import few, over_types, rng, uniform, varied
from sharing import HOST_MEMORY, Release, borrow, borrows_here, described, fusion, guarded, lend
from signatures import SIGNATURES, arguments
from test_layouts import any_shape, selection

MODES = pytest.mark.parametrize("mode", [nullcontext, fusion], ids=["at_once", "fused"])
# The functions of one array that give values: neither views of it, nor facts about its memory.
COMPUTING = [
    name
    for name, (outputs, _) in SIGNATURES.items()
    if outputs
    and not name.startswith(("af_get_", "af_is_", "jf_lend", "jf_to_"))
    and not name.endswith("_inplace")
    and name not in ("af_retain_array", "af_flat", "af_gemm", "jf_move")
]


@pytest.fixture(autouse=True)
def on_the_host():
    with nullcontext() if borrows_here() else using(CPU):
        yield


def add(a, b):
    return call("af_add", a, b, False)


def part(a, first, last):
    return call("af_index", a, [Seq(first, last, 1)])


def scattered(values):
    """A copy with its axes in any order, gaps and reversals, and the whole memory that it lies in."""
    order, steps = rng.permutation(4), rng.choice([1, 1, 1, -1, 2], 4)
    memory = guarded(np.zeros((np.array(values.shape) * abs(steps))[order], values.dtype), at_end=rng.random() < 0.7)
    view = memory.transpose(np.argsort(order))[tuple(slice(None, None, step) for step in steps)]
    view[...] = values
    return view, memory


def results(name, array):
    status, outputs = attempt(name, *arguments(name, array))
    return [status] + [Array(cell.value) if kind == "af_array*" else cell.value for kind, cell in outputs if not status]


def contents(outputs):
    dense = [call("af_sparse_to_dense", x) if isinstance(x, Array) and call("af_is_sparse", x) else x for x in outputs]
    return [x.numpy() if isinstance(x, Array) else x for x in dense]


@MODES
@pytest.mark.parametrize("shape", [(1,), (67,), (5, 1, 3), (9, 9), (131, 3)], ids=str)
@over_types([u8, s32, f32, c64])
def test_no_function_leaves_borrowed_memory_or_sees_later_writes(dtype, shape, mode):
    x = few(dtype, shape)
    for name in COMPUTING:
        wanted = contents(results(name, upload(x)))
        fixed = guarded(x, at_end=rng.random() < 0.8, read_only=True)
        changing = guarded(x, "CF"[rng.integers(2)])
        with mode():
            both = results(name, borrow(fixed)), results(name, borrow(changing))
        changing[...] = 9
        for got in both:
            for one, other in zip(contents(got), wanted, strict=True):
                np.testing.assert_allclose(one, other, 1e-3, 1e-3, err_msg=name)


@over_types([f32, f64, c32, c64])
def test_products_stay_inside_borrowed_memory(dtype):
    for m, k, n in itertools.product([1, 2, 7, 34], repeat=3):
        a, b = (guarded(few(dtype, shape)[..., 0, 0], "CF"[rng.integers(2)]) for shape in [(m, k), (k, n)])
        same(call("af_matmul", borrow(a), borrow(b), 0, 0), a @ b)


@MODES
@over_types([u8, s16, f32, f64, c64])
def test_assignments_write_through_any_strides(dtype, mode):
    for _ in range(12):
        shape = tuple(min(extent, 700) for extent in any_shape())
        view, memory = scattered(few(dtype, shape))
        wanted, gaps = view.copy(), np.count_nonzero(memory) - np.count_nonzero(view)
        a = borrow(view)
        selectors, index = selection(shape)
        with mode():
            before = add(a, a)
            old = wanted + wanted
            a = call("af_assign_gen", a, selectors, call("af_flip", call("af_index_gen", before, selectors), 0))
            wanted[index] = old[index][::-1]
        same(view, wanted)
        same(a, wanted)
        same(before, old)
        assert np.count_nonzero(memory) - np.count_nonzero(view) == gaps


@pytest.mark.parametrize("order", "CF")
def test_one_index_counts_through_strided_memory(order):
    x = np.zeros((8, 6), order=order)[1:7:2, :4]
    a, wanted = borrow(x), np.zeros(12)
    for selector, where in [(Seq(5, 5, 1), [5]), (Seq(10, 1, -3), [10, 7, 4, 1]), (np.array([11, 0], u32), [11, 0])]:
        wanted[where] = values = rng.random(len(where))
        call("af_assign_gen", a, [selector], values)
        same(x, wanted.reshape(3, 4, order="F"))
    call("af_assign_gen", a, [SPAN], np.arange(12.0))
    call("af_write_array", a, np.full(4, -1.0), 32, HOST)
    same(x, np.array([-1.0] * 4 + list(range(4, 12))).reshape(3, 4, order="F"))


@pytest.mark.parametrize("order", "CF")
def test_functions_that_work_in_place_write_through(order):
    x, y = (np.array(few(f64, (5, 5))[..., 0, 0], order=order) for _ in range(2))
    old, a, one = x.copy(), borrow(x), np.ones(1)
    call("af_transpose_inplace", a, False)
    same(x, old.T)
    call("af_replace_scalar", a, y > 0, 2.0)
    same(x, old := np.where(y > 0, old.T, 2))
    with fusion():
        pending = add(a, a)
        call("af_gemm", c.byref(c.c_void_p(a.handle)), 0, 0, one, y, y, one)
    same(x, y @ y + old)
    same(pending, 2 * old)
    old = x.copy()
    call("af_gemm", c.byref(c.c_void_p(a.handle)), 0, 0, one, borrow(x), y, one)
    same(x, old @ y + old)


@MODES
def test_two_borrowings_of_the_same_memory(mode):
    x = np.arange(100_000.0)
    old = x.copy()
    with mode():
        held = add(borrow(x[10:20]), np.ones(1))
        call("af_assign_seq", borrow(x[1:]), [SPAN], add(borrow(x[:-1]), borrow(x[1:])))
    same(x[1:], old[:-1] + old[1:])
    same(held, old[10:20] + 1)
    old = x.copy()
    with mode():
        call("jf_eval_into", *described(x[::-1]), borrow(x))
    same(x, old[::-1])


@MODES
def test_values_stay_and_slices_follow(mode):
    x = np.arange(6.0)
    a = borrow(x)
    with mode():
        window = part(a, 1, 3)
        values = [add(a, a), call("af_tile", a, 2, 1, 1, 1), call("af_cast", a, f64), call("af_flip", window, 0)]
        values.append(call("af_assign_seq", np.zeros(6), [SPAN], a))
    old = x.copy()
    x[...] = -1
    same(window, x[1:4])
    same(tuple(values), (2 * old, np.tile(old, 2), old, old[3:0:-1], old))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(8, 9, 10), (30, 30, 30), (100, 70, 66), (3, 700, 250)], ids=str)
@over_types([u8, f32, c64])
def test_a_stencil_writes_only_the_inside_of_its_grid(dtype, shape, order):
    u, new = (guarded(few(dtype, shape)[..., 0], order) for _ in range(2))
    low, mid, high, a = Seq(0, -3, 1), Seq(1, -2, 1), Seq(2, -1, 1), borrow(u)
    wanted = new.copy()
    for extra in (few(dtype, (1,)), few(dtype, (shape[0] - 2,)), few(dtype, (1, 1, shape[2] - 2))):
        with fusion():
            corners = add(add(extra, call("af_index", a, [low] * 3)), call("af_index", a, [high] * 3))
            call("af_assign_seq", borrow(new), [mid] * 3, corners)
        wanted[1:-1, 1:-1, 1:-1] = extra[..., 0] + u[:-2, :-2, :-2] + u[2:, 2:, 2:]
        same(new, wanted)


def test_fusion_allocates_nothing_and_nests():
    u, new = uniform(f64, (5000,), 0, 1).ravel(), np.zeros(5000)
    a, before = borrow(u), buffers_in_use()
    with fusion():
        with fusion():
            neighbours = add(part(a, 0, -3), part(a, 2, -1))
        call("af_assign_seq", borrow(new), [Seq(1, -2, 1)], neighbours)
        assert buffers_in_use() == before
        with ThreadPoolExecutor(1) as other:
            other.submit(refuses, Error.ARG, "jf_end_fusion").result()
    assert buffers_in_use() == before + 1  # One copy of u serves both slices.
    same(new[1:-1], u[:-2] + u[2:])
    refuses(Error.ARG, "jf_end_fusion")


@over_types()
def test_evaluating_into_the_callers_memory(dtype):
    for form in FORMS:
        x = varied(dtype, (70, 9, 2))
        view, _ = scattered(np.zeros_like(x))
        call("jf_eval_into", *described(view), form(x))
        same(view, x)


def test_evaluating_casts_broadcasts_and_draws_as_anywhere():
    out = np.zeros((40, 50), f32)
    call("jf_eval_into", *described(out), np.arange(40, dtype=s32))
    same(out, np.arange(40, dtype=f32)[:, None].repeat(50, 1))
    drawn = call("af_randu", out.shape, f32)
    call("jf_eval_into", *described(out), drawn)
    same(drawn, out)
    for code, value in [(Error.SIZE, np.ones(3)), (Error.SIZE, np.ones(0)), (Error.TYPE, np.ones(1, c32))]:
        refuses(code, "jf_eval_into", *described(out), value)


@pytest.mark.parametrize("count", [1, 63, 64, 1001, 3_000_001])
def test_complex_numbers_need_only_the_alignment_of_doubles(count):
    x, y = (guarded(np.arange(2.0 * count + 1), at_end=False)[1:].view(c64) for _ in range(2))
    call("jf_eval_into", *described(y), add(borrow(x), call("af_flip", borrow(x), 0)))
    same(y, x + x[::-1])


@pytest.mark.parametrize(
    "x", [guarded(np.ones(4), read_only=True), np.lib.stride_tricks.as_strided(np.ones(1), (4,), (0,))]
)
def test_read_only_and_overlapping_memory_is_never_written(x):
    a = borrow(x)
    refuses(Error.ARG, "af_assign_seq", a, [Seq(0, 0, 1)], np.zeros(1))
    refuses(Error.ARG, "af_assign_seq", part(a, 1, 2), [SPAN], np.zeros(1))
    refuses(Error.ARG, "af_write_array", a, np.zeros(4), 32, HOST)
    refuses(Error.ARG, "af_get_device_ptr", a)
    refuses(Error.ARG, "jf_lend", np.zeros(4, np.int64), a, False)
    with fusion():
        changed = call("af_assign_seq", call("af_cast", a, f64), [Seq(0, 0, 1)], np.zeros(1))
        same(changed, np.array([0.0, 1, 1, 1]))
    same(a, np.ones(4))


def test_memory_goes_back_once_after_its_last_reader_and_outside_the_lock():
    x, sums = np.ones(8), []
    release = Release(lambda context: sums.append((context, call("af_sum_all", np.ones(3)))))
    a = call("jf_borrow", *described(x), False, c.cast(release, c.c_void_p), 5)
    window = part(a, 0, 1)
    call("af_unlock_array", a)
    with fusion():
        pending = add(window, window)
        del a, window
        assert not sums
    assert sums == [(5, 3)]
    same(pending, np.full(2, 2.0))


def test_bad_memory_is_refused_and_stays_the_callers():
    x, calls = np.ones(8), []
    release = Release(calls.append)
    for code, *description in [
        (Error.ARG, None, (8,), None, f64, HOST_MEMORY),
        (Error.ARG, x.ctypes.data + 4, (4,), None, f64, HOST_MEMORY),
        (Error.ARG, x, (1,) * 5, None, f64, HOST_MEMORY),
        (Error.SIZE, x, (-1,), None, f64, HOST_MEMORY),
        (Error.SIZE, x, (3,), [2**62], f64, HOST_MEMORY),
        (Error.TYPE, x, (8,), None, 99, HOST_MEMORY),
        (Error.ARG, x, (8,), None, f64, 99),
    ]:
        refuses(code, "jf_borrow", *description, False, c.cast(release, c.c_void_p), None)
    assert not calls


@pytest.mark.parametrize("form", FORMS)
def test_a_loan_is_seen_by_its_array_alone(form):
    x = few(f32, (7, 5))
    a = form(x)
    others = call("af_retain_array", a), add(a, np.zeros(1, f32)), call("af_index", a, [SPAN, SPAN])
    lent = lend(a)
    lent += 1
    doubled = add(a, a)
    a = call("af_assign_seq", a, [SPAN, SPAN], doubled)
    same(lent, 2 * x + 2)
    lent[...] = 0
    same((a, doubled, *others), (0 * x, 2 * x + 2, x, x, x))
    assert call("af_is_locked_array", a)
    del lent
    assert not call("af_is_locked_array", a)


def test_loans_count_and_copy_nothing():
    a = upload(np.ones(5))
    address = call("af_get_raw_ptr", a)
    first, second = lend(a), lend(a, read_only=True)
    assert first.ctypes.data == second.ctypes.data == call("af_get_device_ptr", a) == address
    call("af_unlock_array", a)
    del first
    call("af_assign_seq", a, [SPAN], np.zeros(1))
    same(second, np.zeros(5))
    refuses(Error.ARG, "jf_end_loan", 12345)


def test_a_read_only_loan_keeps_its_values():
    a = upload(np.ones((4, 4)))
    address = call("af_get_raw_ptr", a)
    lent = lend(call("af_index", a, [Seq(1, 2, 1), Seq(0, 0, 1)]), read_only=True)
    assert lent.ctypes.data == address + 8
    a = call("af_assign_seq", a, [SPAN, SPAN], np.zeros(1))
    same(a, np.zeros((4, 4)))
    same(lent, np.ones(2))


def test_a_loan_may_end_while_work_on_it_is_pending():
    a = upload(np.ones(4))
    lent = lend(a)
    with fusion():
        pending = add(a, a)
        del lent
        a = call("af_assign_seq", a, [SPAN], np.zeros(1))
        same((a, pending), (np.zeros(4), np.full(4, 2.0)))
