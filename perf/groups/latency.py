"""The cost of one small call. The C API is driven from a native loop, because ctypes costs more than the call."""

from ctypes import c_longlong, c_void_p
from itertools import repeat

from perf.case import Array, Case, Group, uniform
from perf.libraries.base import Namespace
from perf.libraries.c_api import CNamespace
from perf.libraries.c_client import Handle

ADDITIONS = 10_000
COLUMNS = 200
SIDE = 2000

# A compiler would see the whole loop, and so would not make the calls that are counted.
COMPILERS = ("torch.compile", "jax")


def add(xp: Namespace, a: Array) -> Array:
    for _ in repeat(None, ADDITIONS - 1):
        a + a
    return a + a


def add_native(xp: CNamespace, a: Handle) -> Handle:
    total = Handle(xp.client, c_void_p(), a.ndim)
    xp.native_loop("perf_add", total.address, a, c_longlong(ADDITIONS))
    return total


def double_columns(xp: Namespace, a: Array) -> Array:
    for i in range(1, COLUMNS + 1):
        a[i] = a[i - 1] * 2.0
    return a


def double_columns_native(xp: CNamespace, a: Handle) -> Handle:
    xp.native_loop("perf_double_columns", a.address, c_longlong(SIDE), c_longlong(COLUMNS))
    return a


def cases(scale: float) -> list[Case]:
    """The sizes are part of what is measured, and do not scale."""
    return [
        Case(
            "add_eval_release",
            "float64",
            (100,),
            add,
            (uniform((100,), "float64"),),
            idioms={"c": add_native},
            calls=ADDITIONS,
            skips=COMPILERS,
        ),
        Case(
            "assign_column",
            "float64",
            (SIDE, SIDE),
            double_columns,
            (uniform((SIDE, SIDE), "float64"),),
            idioms={"c": double_columns_native},
            updates_input=True,
            calls=COLUMNS,
            skips=COMPILERS,
        ),
    ]


GROUP = Group(
    cases,
    unit="µs",
    seconds_per_unit=1e-6,
    note="Times are for one call: the C API's from a loop in C, the peers' from a loop in Python.",
)
