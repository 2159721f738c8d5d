"""Arrays over NumPy's memory, NumPy's views of arrays, and memory between pages that must not be touched."""

import ctypes as c
import itertools
import mmap
from contextlib import contextmanager

import numpy as np
from client import call, function

HOST_MEMORY = 1
BORROWED = {}  # What the library has not given back yet.
_keys = itertools.count(1)
Release = c.CFUNCTYPE(None, c.c_void_p)
_give_back = Release(lambda key, held=BORROWED: held.pop(key, None))
_mprotect = c.CDLL(None).mprotect
_mprotect.argtypes = (c.c_void_p, c.c_size_t, c.c_int)


def described(x):
    """The leading arguments of jf_borrow and jf_eval_into."""
    return x, x.shape or (1,), [stride // x.itemsize for stride in x.strides] or None, x.dtype, HOST_MEMORY


def borrow(x):
    key = next(_keys)
    array = call("jf_borrow", *described(x), not x.flags.writeable, c.cast(_give_back, c.c_void_p), key)
    if x.size:
        BORROWED[key] = x
    return array


@contextmanager
def fusion():
    call("jf_begin_fusion")
    try:
        yield
    finally:
        call("jf_end_fusion")


class Loan:
    """`np.asarray` takes it, and keeps it."""

    def __init__(self, array, read_only):
        self._end, self._loan = function("jf_end_loan"), None
        strides = np.zeros(4, np.int64)
        self._loan, data = call("jf_lend", strides, array, read_only)
        self.__array_interface__ = {
            "version": 3,
            "data": (data, read_only),
            "typestr": array.dtype.str,
            "shape": array.shape,
            "strides": tuple(map(int, strides * array.dtype.itemsize)),
        }

    def __del__(self):
        self._end(self._loan)


def lend(array, read_only=False):
    return np.asarray(Loan(array, read_only))


def guarded(values, order="F", at_end=True, read_only=False):
    """A copy that ends where a forbidden page begins, or begins where one ends."""
    page = mmap.PAGESIZE
    room = -(-values.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * page), np.uint8)
    start = page + (room - values.nbytes) * at_end
    copy = memory[start : start + values.nbytes].view(values.dtype).reshape(values.shape, order=order)
    copy[...] = values
    assert _mprotect(memory.ctypes.data, memory.size, 0) == 0
    assert _mprotect(memory.ctypes.data + page, room, mmap.PROT_READ | mmap.PROT_WRITE * (not read_only)) == 0
    copy.flags.writeable = not read_only
    return copy


def borrows_here():
    """Whether the active back end is one that takes host memory."""
    return call("af_get_backend_id", borrow(np.zeros(0))) == call("af_get_active_backend")
