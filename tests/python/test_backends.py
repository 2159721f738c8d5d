"""Choosing a back end, moving arrays between back ends, and events."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np
import pytest
from backends import ACTIVE, CPU, CUDA, DEFAULT, NAMES, OPENCL, WORKING, over_backends, run_alone, using
from checks import Near, refuses, same
from client import LIBRARY, Array, Error, Seq, attempt, buffers_in_use, call, upload
from elements import COMPLEX, FLOATS, f32, s32
from forms import FORMS
from samples import EMPTY, awkward, few, over_types, varied
from signatures import SIGNATURES, arguments
from test_random import ENGINES, draws

CROSSINGS = pytest.mark.parametrize(("home", "away"), list(permutations(WORKING.values(), 2)), ids=NAMES.get)
ON_ANY_BACKEND = {"af_release_array", "af_get_backend_id", "af_get_device_id", "jf_move"}
ON_ANY_BACKEND |= {"jf_lend", "jf_to_dlpack", "jf_to_legacy_dlpack"}


def elsewhere(work):
    with ThreadPoolExecutor(1) as other:
        return other.submit(work).result()


@over_backends()
def test_a_back_end_computes_and_names_itself(backend):
    x = few(f32, (5000,))
    with using(backend):
        assert call("af_get_active_backend") == backend
        assert NAMES[backend] in call("af_info_string", False).splitlines()[0]
        doubled = call("af_add", x, x, False)
        assert (call("af_get_backend_id", doubled), call("af_get_device_id", doubled)) == (backend, 0)
        same(doubled, x + x)


@over_backends()
def test_the_choice_belongs_to_the_thread(backend):
    with using(backend):
        assert elsewhere(lambda: call("af_get_active_backend")) == ACTIVE
        elsewhere(lambda: call("af_set_backend", CPU))
        assert call("af_get_active_backend") == backend
        call("af_set_backend", DEFAULT)
        assert call("af_get_active_backend") == ACTIVE


class Named:
    """The library under one of ArrayFire's names."""

    def __init__(self, name):
        self.library = ctypes.CDLL(str(LIBRARY.with_name(f"lib{name}.so.3")))

    def ask(self, function, kind, *inputs):
        answer = kind()
        assert getattr(self.library, function)(ctypes.byref(answer), *inputs) == 0, function
        return answer

    def draw(self):
        """A new array, which has been computed with."""
        array = self.ask("af_randu", ctypes.c_void_p, 1, ctypes.byref(ctypes.c_longlong(100)), 0)
        top = self.ask("af_max_all", ctypes.c_double, ctypes.byref(ctypes.c_double()), array)
        assert 0.5 < top.value < 1
        return Array(array.value)


def test_each_library_name_starts_on_its_own_back_end():
    wanted = {"afcpu": CPU, "af": ACTIVE} | {f"af{name}": WORKING[name] for name in {"cuda", "opencl"} & WORKING.keys()}
    names = {name: Named(name) for name in wanted}

    def homes():
        return {name: call("af_get_backend_id", named.draw()) for name, named in names.items()}

    assert homes() == homes() == elsewhere(homes) == wanted
    assert call("af_get_active_backend") == ACTIVE


@over_backends()
def test_switching_under_one_name_leaves_the_others(backend):
    def switch():
        cpu, unified = Named("afcpu"), Named("af")
        assert unified.library.af_set_backend(backend) == 0
        return [named.ask("af_get_active_backend", ctypes.c_int).value for named in (cpu, unified)]

    assert elsewhere(switch) == [CPU, backend]


@CROSSINGS
def test_every_function_refuses_an_array_of_another_back_end(home, away):
    x = np.ones(1, f32)
    with using(home):
        array = upload(x)
        with using(away):
            for name in SIGNATURES.keys() - ON_ANY_BACKEND:
                refuses(Error.MISMATCH, name, *arguments(name, array))
            refuses(Error.MISMATCH, "af_get_data_ptr", x, array)
            refuses(Error.MISMATCH, "af_add", x, array, False)
            refuses(Error.MISMATCH, "af_join_many", 0, [x, array])
            refuses(Error.MISMATCH, "af_index_gen", x, [array])
        same(array, x)


@CROSSINGS
def test_an_array_is_located_and_released_from_any_back_end(home, away):
    with using(home):
        before = buffers_in_use()
        array = call("af_abs", few(f32, (9,)))
        with using(away):
            assert (call("af_get_backend_id", array), call("af_get_device_id", array)) == (home, 0)
            del array
        assert buffers_in_use() == before


@CROSSINGS
def test_each_back_end_has_its_own_pool(home, away):
    with using(home):
        before = call("af_device_mem_info")
        with using(away):
            held = buffers_in_use()
            array = upload(few(f32, (300,)))
            assert buffers_in_use() == held + 1
        assert call("af_device_mem_info") == before
        del array


@over_backends("home")
@over_backends("away")
@over_types()
def test_moving_keeps_every_bit(dtype, home, away):
    for shape in [(1,), (17, 6, 5), *EMPTY]:
        x = awkward(dtype, shape)
        for form in FORMS if x.size else [upload]:
            with using(home):
                array = form(x)
            moved = call("jf_move", array, away)
            assert (call("af_get_backend_id", moved), call("af_get_active_backend")) == (away, ACTIVE)
            with using(away):
                assert (moved.shape, moved.numpy().tobytes("F")) == (x.shape, x.tobytes("F")), form.__name__


@over_backends("home")
@over_backends("away")
def test_a_moved_array_is_a_value_of_its_own(home, away):
    x, one = varied(s32, (3_000_001,)), np.ones(1, s32)
    with using(home):
        array = call("af_assign_seq", x, [Seq(5, 5, 1)], one)
        moved = call("jf_move", array, away)
        call("af_write_array", array, one, one.nbytes, 1)
    x[5] = 1
    with using(away):
        same(moved, x)


@CROSSINGS
def test_moving_does_not_write_out_repeats(home, away):
    x, rows = varied(s32, (5, 3)), np.array([4, 0, 0, 2] * 100, s32)
    with using(home):
        tiled = call("af_tile", x, 100_000, 100_000, 1, 1)
        arrays = [tiled, call("af_constant", 7, tiled.shape, s32), call("af_lookup", x, rows, 0)]
    with using(away):
        corners = [call("af_index", call("jf_move", a, away), [Seq(0, 399, 1), Seq(0, 2, 1)]) for a in arrays]
        same(tuple(corners), (np.tile(x, (80, 1, 1, 1)), np.full((400, 3), 7, s32), x[rows]))


def test_moving_to_no_back_end():
    x = few(f32, (3,))
    refuses(Error.ARG, "jf_move", x, 3)
    refuses(None, "jf_move", x, 8)


@pytest.mark.skipif(ACTIVE == CPU, reason="compares another back end with the CPU")
@over_types()
@pytest.mark.parametrize("kind", ENGINES)
def test_uniform_draws_have_the_bits_of_the_cpu(kind, dtype):
    count = 1_100_003 if dtype == f32 else 5003
    with using(CPU):
        wanted = draws("af_random_uniform", dtype, kind, 2**40 + 5, count)
    same(draws("af_random_uniform", dtype, kind, 2**40 + 5, count), wanted)


@pytest.mark.skipif(ACTIVE == CPU, reason="compares another back end with the CPU")
@over_types(FLOATS + COMPLEX)
def test_normal_draws_differ_from_those_of_the_cpu_by_rounding(dtype):
    """They pass through each back end's own logarithm and cosine."""
    with using(CPU):
        wanted = draws("af_random_normal", dtype, count=5003)
    same(draws("af_random_normal", dtype, count=5003), Near(wanted, dtype, 32))


@over_backends("marked_on")
@over_backends("awaited_on")
@pytest.mark.parametrize("wait", ["af_block_event", "af_enqueue_wait_event"])
def test_events(wait, marked_on, awaited_on):
    x, event = few(f32, (5000,)), call("af_create_event")
    call(wait, event)  # Not marked yet.
    for _ in range(2):
        with using(marked_on):
            doubled = call("af_add", x, x, False)
            call("af_eval", doubled)
            call("af_mark_event", event)
            with using(awaited_on):
                call(wait, event)
                elsewhere(lambda: call(wait, event))
            same(doubled, x + x)
    call("af_delete_event", event)


@pytest.mark.parametrize("name", ["af_mark_event", "af_block_event", "af_enqueue_wait_event", "af_delete_event"])
def test_handles_that_name_no_event(name):
    deleted, array = call("af_create_event"), upload(np.ones(1))
    call("af_delete_event", deleted)
    for handle in (deleted, array.handle, 0x12345678):
        refuses(Error.ARG, name, handle)
    assert attempt("af_create_event", None)[0] == Error.ARG


@pytest.mark.parametrize("backend", [CUDA, OPENCL], ids=NAMES.get)
def test_a_missing_device_is_an_error_that_leaves_the_cpu_working(backend, tmp_path):
    name = NAMES[backend]
    if not LIBRARY.with_name(f"libaf{name.lower()}.so.3").exists():
        pytest.skip(f"needs a build with {name}")
    script = f"""if True:
        from client import attempt, call, last_error
        from backends import CPU
        from test_backends import Named
        assert Named("af{name.lower()}").library.af_init() != 0 and "{name}" in last_error()
        assert attempt("af_set_backend", {backend})[0] != 0 and "{name}" in last_error()
        assert (call("af_get_available_backends"), call("af_get_backend_count")) == (CPU, 1)
        for name in ("af", "afcpu"):
            assert call("af_get_backend_id", Named(name).draw()) == CPU"""
    hidden = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": str(tmp_path), "JFIRE_BACKEND": ""}
    run_alone(script, hidden)


def test_a_misspelt_default_back_end_is_named():
    script = """if True:
        from client import attempt, last_error
        assert attempt("af_init")[0] == 202 and "JFIRE_BACKEND is 'gpu'" in last_error()"""
    run_alone(script, {"JFIRE_BACKEND": "gpu"})
