"""A minimal Python client of ArrayFire's C ABI, with the calling pattern of arrayfire-python.

Each operator is one call, a scalar operand becomes a constant of the array's shape, and a handle is released when
Python drops it. Axes are in NumPy's order, the reverse of the C API's.
"""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_bool, c_double, c_longlong, c_void_p
from pathlib import Path

import numpy as np

from perf.case import Host, Shape

# In the order of af_dtype's values.
DTYPES = (
    *("float32", "complex64", "float64", "complex128", "bool", "int32", "uint32"),
    *("uint8", "int64", "uint64", "int16", "uint16", "float16", "int8"),
)


class Seq(ctypes.Structure):
    _fields_ = (("begin", c_double), ("end", c_double), ("step", c_double))


class Index(ctypes.Structure):
    """af_index_t, with the larger member of its union. An array's handle takes the place of the first double."""

    _fields_ = (("seq", Seq), ("is_seq", c_bool), ("is_batch", c_bool))


def selector(index: "Handle", axis: int) -> ctypes.Array[Index]:
    """Selects the positions in `index` along a C axis, and the whole of the others."""
    indices = (Index * 4)(*[Index(Seq(1, 1, 0), True)] * 4)
    indices[axis].is_seq = False
    c_void_p.from_buffer(indices[axis]).value = index.cell[0]
    return indices


def dims(shape: Shape) -> tuple[int, ctypes.Array[c_longlong]]:
    """The `ndims` and `dims` arguments for a row-major shape."""
    return len(shape), (c_longlong * len(shape))(*reversed(shape))


class Client:
    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))

    def check(self, status: int) -> None:
        if status != 0:
            message, length = ctypes.c_char_p(), c_longlong()
            self.library.af_get_last_error(byref(message), byref(length))
            text = (message.value or b"").decode(errors="replace")
            self.library.af_free_host(message)
            raise RuntimeError(f"error {status}: {text}")

    def call(self, name: str, *arguments: object) -> None:
        self.check(getattr(self.library, name)(*arguments))

    def make(self, name: str, ndim: int, *arguments: object) -> "Handle":
        """Calls a function whose first argument receives a new array."""
        out = c_void_p()
        self.call(name, byref(out), *arguments)
        return Handle(self, out, ndim)

    def upload(self, values: Host) -> "Handle":
        data = c_void_p(values.ctypes.data)
        return self.make("af_create_array", values.ndim, data, *dims(values.shape), DTYPES.index(values.dtype.name))


def _operator(name: str, reflected: bool = False) -> Callable[["Handle", "Handle | float"], "Handle"]:
    def apply(self: "Handle", operand: "Handle | float") -> "Handle":
        other = self.like(operand)
        left, right = (other, self) if reflected else (self, other)
        return self.client.make(name, max(self.ndim, other.ndim), left, right, c_bool(False))

    return apply


class Handle:
    """Owns one af_array. ctypes passes it to C functions as that handle."""

    def __init__(self, client: Client, handle: c_void_p, ndim: int) -> None:
        self.client = client
        self._as_parameter_ = handle
        self.ndim = ndim

    def __del__(self) -> None:
        self.client.call("af_release_array", self._as_parameter_)

    @property
    def cell(self) -> ctypes.Array[c_void_p]:
        """An `af_array*` through which C code can replace the handle."""
        return (c_void_p * 1).from_buffer(self._as_parameter_)

    @property
    def shape(self) -> Shape:
        extents = [c_longlong() for _ in range(4)]
        self.client.call("af_get_dims", *map(byref, extents), self)
        return tuple(extent.value for extent in reversed(extents[: self.ndim]))

    @property
    def type(self) -> int:
        code = ctypes.c_int()
        self.client.call("af_get_type", byref(code), self)
        return code.value

    @property
    def T(self) -> "Handle":  # noqa: N802
        return self.client.make("af_transpose", 2, self, c_bool(False))

    def c_axis(self, axis: int) -> int:
        return self.ndim - 1 - axis % self.ndim

    def like(self, value: "Handle | float") -> "Handle":
        if isinstance(value, Handle):
            return value
        return self.client.make("af_constant", self.ndim, c_double(value), *dims(self.shape), self.type)

    def download(self) -> Host:
        values = np.empty(self.shape, DTYPES[self.type])
        self.client.call("af_get_data_ptr", c_void_p(values.ctypes.data), self)
        return values

    def _indices(self, index: tuple[slice, ...]) -> tuple[c_longlong, ctypes.Array[Index]]:
        ranges = [range(extent)[part] for part, extent in zip(index, self.shape, strict=True)]
        indices = [Index(Seq(r[0], r[-1], r.step), True, False) for r in reversed(ranges)]
        return c_longlong(len(indices)), (Index * len(indices))(*indices)

    def __getitem__(self, index: tuple[slice, ...]) -> "Handle":
        return self.client.make("af_index_gen", self.ndim, self, *self._indices(index))

    def __setitem__(self, index: tuple[slice, ...], value: "Handle") -> None:
        updated = self.client.make("af_assign_gen", self.ndim, self, *self._indices(index), value)
        # `updated` takes the old handle, and releases it on return.
        self._as_parameter_, updated._as_parameter_ = updated._as_parameter_, self._as_parameter_

    __add__ = _operator("af_add")
    __radd__ = _operator("af_add", reflected=True)
    __sub__ = _operator("af_sub")
    __rsub__ = _operator("af_sub", reflected=True)
    __mul__ = _operator("af_mul")
    __rmul__ = _operator("af_mul", reflected=True)
    __truediv__ = _operator("af_div")
    __rtruediv__ = _operator("af_div", reflected=True)
    __pow__ = _operator("af_pow")
    __lt__ = _operator("af_lt")
    __gt__ = _operator("af_gt")
