"""DLPack both ways with NumPy, and tensors that NumPy does not make."""

import ctypes as c
import weakref

import numpy as np
import pytest
from backends import CPU, using
from checks import refuses, same
from client import SPAN, Error, Seq, buffers_in_use, call, upload
from dlpack import Exported, from_capsule
from elements import f32, f64
from forms import FORMS
from samples import few, over_types, varied
from sharing import borrow

VERSIONS = pytest.mark.parametrize("version", [None, (1, 0)], ids=["legacy", "versioned"])
Deleter = c.CFUNCTYPE(None, c.c_void_p)


class Tensor(c.Structure):
    """A versioned tensor over the numbers 0 to 23, which counts the calls of its deleter."""

    _fields_ = (
        ("major", c.c_uint32),
        ("minor", c.c_uint32),
        ("context", c.c_void_p),
        ("deleter", Deleter),
        ("flags", c.c_uint64),
        ("data", c.c_void_p),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )

    def __init__(self, extents=(2, 3), **changes):
        self.values, self.deletions = np.arange(24.0), []
        usual = {"major": 1, "device_type": 1, "code": 2, "bits": 64, "lanes": 1, "ndim": len(extents)}
        usual |= {"data": self.values.ctypes.data, "deleter": Deleter(self.deletions.append)}
        super().__init__(**usual | {"shape": (c.c_int64 * len(extents))(*extents)} | changes)


@pytest.fixture(autouse=True)
def on_cpu():
    with using(CPU):
        yield


@VERSIONS
@over_types()
def test_tensors_from_numpy(dtype, version):
    x = np.ascontiguousarray(varied(dtype, (6, 5, 4, 3)))
    for view in (x, x.T, x[1:, ::-2, 2], x[2, 3, 1], x[:, :0], x[1, 1, 1, 1, ...]):
        same(from_capsule(view.__dlpack__(max_version=version)), view)


@VERSIONS
@over_types()
def test_tensors_for_numpy(dtype, version):
    x = varied(dtype, (6, 5, 4))
    for form in FORMS:
        same(np.from_dlpack(Exported(form(x), 4, legacy=not version)), x)
        same(np.from_dlpack(Exported(form(x), 4, read_only=True)), x)
    assert np.from_dlpack(Exported(upload(x), legacy=not version)).dtype == dtype


@pytest.mark.parametrize(
    ("shape", "ndims", "wanted"),
    [((1,), 0, ()), ((1,), -1, (1,)), ((3, 1), 2, (3, 1)), ((3, 1, 2), -1, (3, 1, 2)), ((3, 0), -1, (3, 0))],
)
def test_the_axes_of_an_export(shape, ndims, wanted):
    assert np.from_dlpack(Exported(upload(np.ones(shape)), ndims)).shape == wanted


@VERSIONS
def test_an_import_shares_memory_and_keeps_its_owner(version):
    x = np.zeros((2, 3))
    owner = weakref.ref(x)
    a = call("af_assign_seq", from_capsule(x.__dlpack__(max_version=version)), [Seq(1, 1, 1), SPAN], np.ones(1))
    assert x.tolist() == [[0, 0, 0], [1, 1, 1]]
    x[0, 2] = 5
    del x
    same(a, np.array([[0.0, 0, 5], [1, 1, 1]]))
    assert owner() is not None
    del a
    assert owner() is None


def test_an_export_shares_memory_and_outlives_its_array():
    before = buffers_in_use()
    a = upload(np.zeros((2, 3)))
    x = np.from_dlpack(Exported(a))
    x[1, 2] = 4
    a = call("af_assign_seq", a, [Seq(0, 0, 1)], np.full(1, 7.0))
    same(a, np.array([[7.0, 0, 0], [0, 0, 4]]))
    del a
    upload(np.ones((2, 3)))
    assert x.tolist() == [[7, 0, 0], [0, 0, 4]]
    del x
    assert buffers_in_use() == before


def test_the_read_only_flag_travels_both_ways():
    x = few(f32, (4,))
    x.flags.writeable = False
    a = from_capsule(x.__dlpack__(max_version=(1, 0)))
    refuses(Error.ARG, "af_assign_seq", a, [SPAN], np.ones(1, f32))
    refuses(Error.ARG, "jf_to_legacy_dlpack", a, -1)
    back = np.from_dlpack(Exported(a))
    assert np.shares_memory(back, x) and not back.flags.writeable
    assert not np.from_dlpack(Exported(upload(x), read_only=True)).flags.writeable


def test_a_round_trip_keeps_the_strides():
    x = np.arange(60.0).reshape(3, 4, 5)[::-1, 1:, ::2]
    back = np.from_dlpack(Exported(borrow(x)))
    assert (back.ctypes.data, back.strides, back.shape) == (x.ctypes.data, x.strides, x.shape)


def test_a_byte_offset_and_null_strides():
    tensor = Tensor(byte_offset=16)
    a = call("jf_from_dlpack", c.byref(tensor))
    same(a, np.arange(2, 8, dtype=f64).reshape(2, 3))
    assert not tensor.deletions
    del a
    assert tensor.deletions == [c.addressof(tensor)]


def test_an_empty_tensor_is_deleted_at_once_and_a_deleter_may_be_null():
    empty, plain = Tensor((0, 3), data=None), Tensor(deleter=Deleter())
    assert call("jf_from_dlpack", c.byref(empty)).shape == (0, 3, 1, 1) and len(empty.deletions) == 1
    assert call("jf_from_dlpack", c.byref(plain)).shape == (2, 3, 1, 1)


@pytest.mark.parametrize(
    ("code", "changes"),
    [
        (Error.SIZE, {"extents": (1, 2, 1, 2, 2)}),
        (Error.SIZE, {"extents": (2, -3)}),
        (Error.SIZE, {"extents": (2**40, 2**40)}),
        (Error.SIZE, {"strides": (c.c_int64 * 2)(1, -(2**63))}),
        (Error.TYPE, {"code": 4, "bits": 16}),
        (Error.TYPE, {"lanes": 2}),
        (Error.NOT_SUPPORTED, {"major": 2}),
        (None, {"device_type": 8}),
        (None, {"device_type": 2, "device_id": 99}),
        (Error.ARG, {"byte_offset": 4}),
        (Error.ARG, {"data": None}),
        (Error.ARG, {"shape": None}),
    ],
)
def test_a_refused_tensor_stays_the_callers(code, changes):
    tensor = Tensor(**changes)
    refuses(code, "jf_from_dlpack", c.byref(tensor))
    assert not tensor.deletions


def test_bad_arguments():
    refuses(Error.ARG, "jf_from_dlpack", None)
    refuses(Error.ARG, "jf_from_legacy_dlpack", None)
    for ndims in (-2, 1, 5):
        refuses(Error.ARG, "jf_to_dlpack", np.ones((2, 2)), ndims, False)
