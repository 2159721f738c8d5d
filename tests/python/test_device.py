"""Back ends, devices, memory and versions."""

import ctypes

import numpy as np
import pytest
from backends import SERIAL
from checks import refuses, same
from client import HOST, buffers_in_use, call, function, upload
from elements import f32
from samples import few


def test_versions():
    assert call("af_get_version")[:2] == (3, 10)
    assert call("jf_get_version") >= (0, 1, 0)
    assert function("af_get_revision")()


def test_arrays_live_on_the_active_back_end_and_device():
    call("af_init")
    backend, available, device = map(call, ["af_get_active_backend", "af_get_available_backends", "af_get_device"])
    assert backend & (available | SERIAL) and available.bit_count() == call("af_get_backend_count")
    assert 0 <= device < call("af_get_device_count")
    call("af_set_backend", backend)
    call("af_set_device", device)
    call("af_sync", device)
    array = upload(few(f32, (3,)))
    assert (call("af_get_backend_id", array), call("af_get_device_id", array)) == (backend, device)
    assert call("af_get_dbl_support", device) and call("af_get_half_support", device)


def test_missing_back_ends_and_devices():
    refuses(None, "af_set_backend", 8)
    refuses(None, "af_set_device", call("af_get_device_count"))


def test_descriptions(capfd):
    buffers = [ctypes.create_string_buffer(b"\xff" * size) for size in (64, 10, 64, 10)]
    call("af_device_info", *buffers)
    assert all(0 < len(buffer.value) < len(buffer) - 1 for buffer in buffers)
    call("af_info")
    call("af_print_mem_info", b"the pool", -1)
    ctypes.CDLL(None).fflush(None)
    printed = capfd.readouterr().out
    assert call("af_info_string", False).strip() in printed and "the pool" in printed


def test_the_pool_counts_and_reuses_buffers():
    call("af_device_gc")
    start = np.array(call("af_device_mem_info"))
    change = lambda: (call("af_device_mem_info") - start).tolist()  # noqa: E731
    for _ in range(2):
        array = upload(few(f32, (300,)))
        assert change() == [2048, 1, 2048, 1]
        del array
        assert change() == [2048, 1, 0, 0]
    call("af_device_gc")
    assert change() == [0, 0, 0, 0]


def test_the_step_size_rounds_allocations():
    assert call("af_get_mem_step_size") == 1024
    call("af_set_mem_step_size", 4096)
    found = call("af_get_mem_step_size"), call("af_get_allocated_bytes", few(f32, (3,)))
    call("af_set_mem_step_size", 1024)
    assert found == (4096, 4096)


@pytest.mark.parametrize("kind", ["host", "pinned"])
def test_host_memory(kind):
    x = few(f32, (300,))
    pointer = call(f"af_alloc_{kind}", x.nbytes)
    call("af_get_data_ptr", pointer, x)
    array = call("af_create_array", pointer, x.shape, f32)
    call(f"af_free_{kind}", pointer)
    same(array, x)


@pytest.mark.parametrize("suffix", ["", "_v2"])
def test_device_memory_comes_from_the_pool(suffix):
    before = buffers_in_use()
    pointer = call(f"af_alloc_device{suffix}", 100)
    assert buffers_in_use() == before + 1
    call(f"af_free_device{suffix}", pointer)
    assert buffers_in_use() == before


def test_an_array_takes_over_device_memory():
    x = few(f32, (5, 4))
    pointer = call("af_alloc_device_v2", x.nbytes)
    array = call("af_device_array", pointer, x.shape, f32)
    call("af_write_array", array, x, x.nbytes, HOST)
    assert call("af_get_device_ptr", array) == pointer
    call("af_unlock_array", array)
    same(array, x)


@pytest.mark.parametrize("kind", ["array", "device_ptr"])
def test_locks(kind):
    array = upload(few(f32, (3,)))
    assert not call("af_is_locked_array", array)
    call(f"af_lock_{kind}", array)
    assert call("af_is_locked_array", array)
    call(f"af_unlock_{kind}", array)
    assert not call("af_is_locked_array", array)


def kernel_cache_directory():
    length = call("af_get_kernel_cache_directory", None)
    path = ctypes.create_string_buffer(length + 1)
    call("af_get_kernel_cache_directory", ctypes.byref(ctypes.c_size_t(length)), path)
    return path.value


def test_the_kernel_cache_directory(tmp_path):
    for path in (bytes(tmp_path), kernel_cache_directory()):
        call("af_set_kernel_cache_directory", path, 1)
        assert kernel_cache_directory() == path


def test_the_example_function_keeps_the_type():
    assert call("af_example_function", few(f32, (3, 2)), 0).dtype == f32
