"""The 14 element types, and the rules that give the type of a result."""

import numpy as np

# In the order of af_dtype's values.
_NUMPY = {
    "f32": "f4",
    "c32": "c8",
    "f64": "f8",
    "c64": "c16",
    "b8": "?",
    "s32": "i4",
    "u32": "u4",
    "u8": "u1",
    "s64": "i8",
    "u64": "u8",
    "s16": "i2",
    "u16": "u2",
    "f16": "f2",
    "s8": "i1",
}
TYPES = [np.dtype(code) for code in _NUMPY.values()]
NAMES = dict(zip(TYPES, _NUMPY, strict=True))
f32, c32, f64, c64, b8, s32, u32, u8, s64, u64, s16, u16, f16, s8 = TYPES

FLOATS = [f16, f32, f64]
COMPLEX = [c32, c64]
INTEGERS = [s8, u8, s16, u16, s32, u32, s64, u64]
REAL = [b8, *INTEGERS, *FLOATS]

_RISING = [*REAL, *COMPLEX]


def promote(*types):
    if c32 in types and f64 in types:
        return c64
    return max(types, key=_RISING.index)


def component(dtype):
    return {c32: f32, c64: f64}.get(dtype, dtype)


def maths_type(dtype):
    return dtype if dtype.kind in "fc" else f32


def sum_type(dtype):
    return {b8: u32, u8: u32, u16: u32, s8: s32, s16: s32, f16: f32}.get(dtype, dtype)


def mean_type(dtype):
    return f64 if dtype in (s64, u64) else maths_type(dtype)


def precise(values):
    """`values` in a type with enough bits to judge results of their own type."""
    wide = component(values.dtype).itemsize == 8
    if values.dtype.kind == "c":
        return values.astype(np.clongdouble if wide else c64)
    return values.astype(np.longdouble if wide else f64)


def ordering(values):
    """What minima, maxima and comparisons go by."""
    return np.abs(values) if values.dtype.kind == "c" else values


def limits(dtype):
    """The least and the greatest value of a real type."""
    if dtype.kind == "f":
        return -np.inf, np.inf
    return (0, 1) if dtype == b8 else (np.iinfo(dtype).min, np.iinfo(dtype).max)
