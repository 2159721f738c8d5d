"""Calls the library named by JFIRE_LIBRARY through ctypes, with the signatures that the public headers declare.

`call("af_sum", x, 0)` leaves out the leading output parameters and returns their values. NumPy arrays are uploaded,
with NumPy's axis i as the library's axis i. A count and the list that follows it are passed as one Python sequence.
"""

import ctypes as c
import os
import re
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from elements import TYPES

_ROOT = Path(__file__).resolve().parents[2]
LIBRARY = Path(os.environ.get("JFIRE_LIBRARY", _ROOT / "build/release/libjfire.so")).absolute()
_library = c.CDLL(str(LIBRARY))


class Error(IntEnum):
    NO_MEM = 101
    RUNTIME = 103
    ARG = 202
    SIZE = 203
    TYPE = 204
    MISMATCH = 503
    DIFF_TYPE = 205
    BATCH = 207
    NOT_SUPPORTED = 301


class Seq(c.Structure):
    _fields_ = (("begin", c.c_double), ("end", c.c_double), ("step", c.c_double))

    def __repr__(self):
        return f"Seq({self.begin:g}, {self.end:g}, {self.step:g})"


class _Selector(c.Union):
    _fields_ = (("arr", c.c_void_p), ("seq", Seq))


class Index(c.Structure):
    _fields_ = (("idx", _Selector), ("is_seq", c.c_bool), ("is_batch", c.c_bool))


SPAN = Seq(1, 1, 0)
DEVICE, HOST = 0, 1

_SCALARS = {
    **dict.fromkeys(["af_array", "af_event", "af_random_engine", "void*", "af_index_t*"], c.c_void_p),
    **dict.fromkeys(["jf_loan", "jf_release"], c.c_void_p),
    **dict.fromkeys(["dim_t", "long long"], c.c_longlong),
    "bool": c.c_bool,
    "double": c.c_double,
    "size_t": c.c_size_t,
    "unsigned": c.c_uint,
    "unsigned long long": c.c_ulonglong,
    "af_seq": Seq,
    "af_index_t": Index,
    "char*": c.c_void_p,
}
_LISTS = [f"const {item}*" for item in ("dim_t", "double", "af_array", "af_seq", "af_index_t")]
_RESULTS = {"void": None, "const char*": c.c_char_p, "af_seq": Seq}


def _ctype(name):
    """Whatever is neither a pointer nor listed is an int or an enumeration."""
    return c.c_void_p if name.endswith("*") else _SCALARS.get(name, c.c_int)


def read_declarations(folder):
    """The result type and the parameter types of each function."""
    text = "".join(header.read_text() for header in [*sorted(folder.glob("af/*.h")), folder / "jfire.h"])
    found = {}
    for result, name, parameters in re.findall(r"^AFAPI ([\w *]+?) (\w+)\(([^)]*)\);", text, re.MULTILINE):
        types = [re.sub(r"\s*\w+$", "", parameter.strip()) for parameter in parameters.split(",")]
        found[name] = result, [kind if "*" in kind else kind.removeprefix("const ") for kind in types if kind]
    return found


DECLARATIONS = read_declarations(_ROOT / "include")


@cache
def function(name):
    """The bare C function, for tests that need to control every argument."""
    result, parameters = DECLARATIONS[name]
    return c.CFUNCTYPE(_RESULTS.get(result, c.c_int), *map(_ctype, parameters))((name, _library))


@cache
def _slots(name):
    """Each parameter's type and whether a count precedes it, without the counts themselves."""
    slots = []
    for kind in DECLARATIONS[name][1]:
        counted = kind in _LISTS and slots[-1][0] in ("unsigned", "dim_t")
        if counted:
            slots.pop()
        slots.append((kind, counted))
    return slots


def _item(kind, value, alive):
    if isinstance(value, np.ndarray) and kind in ("af_array", "af_index_t"):
        value = upload(value)
        alive.append(value)
    if kind == "af_index_t":
        return Index(_Selector(seq=value), True) if isinstance(value, Seq) else Index(_Selector(arr=value.handle))
    if isinstance(value, Array):
        return value.handle
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    return TYPES.index(value) if isinstance(value, np.dtype) else value


def _result(kind, cell):
    if kind == "af_array*":
        return Array(cell.value)
    if kind == "char**":
        text = c.string_at(cell.value).decode()
        call("af_free_host", cell.value)
        return text
    return cell.value


def attempt(name, *arguments):
    """The status, and the outputs as pairs of C type and ctypes cell."""
    slots = _slots(name)
    omitted = len(slots) - len(arguments)
    outputs = [(kind, _ctype(kind[:-1])()) for kind, _ in slots[:omitted]]
    passed, alive = [c.byref(cell) for _, cell in outputs], []
    for (kind, counted), value in zip(slots[omitted:], arguments, strict=True):
        if kind in _LISTS and isinstance(value, list | tuple):
            item = kind.removeprefix("const ")[:-1]
            items = (_ctype(item) * len(value))(*(_item(item, each, alive) for each in value))
            passed += [len(value), items] if counted else [items]
        else:
            passed.append(_item(kind, value, alive))
    return function(name)(*passed), outputs


def last_error():
    return call("af_get_last_error")[0]


def call(name, *arguments):
    """None, the only output, or a tuple of them. A real and an imaginary part become one complex number."""
    status, outputs = attempt(name, *arguments)
    if status:
        raise RuntimeError(f"{name} gave error {status}: {last_error()}")
    results = [_result(kind, cell) for kind, cell in outputs]
    if [kind for kind, _ in outputs[:2]] == ["double*"] * 2:
        results[:2] = [complex(*results[:2])]
    return results[0] if len(results) == 1 else tuple(results) or None


class Array:
    """Owns one handle."""

    def __init__(self, handle):
        self.handle = handle
        self._release = function("af_release_array")

    def __del__(self):
        self._release(self.handle)

    @property
    def shape(self):
        return call("af_get_dims", self)

    @property
    def dtype(self):
        return TYPES[call("af_get_type", self)]

    def numpy(self):
        """The values, always with four axes."""
        values = np.empty(self.shape, self.dtype, order="F")
        call("af_get_data_ptr", values, self)
        return values


def upload(values):
    return call("af_create_array", np.asfortranarray(values), values.shape or (1,), values.dtype)


def buffers_in_use():
    return call("af_device_mem_info")[3]
