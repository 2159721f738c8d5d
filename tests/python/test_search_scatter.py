"""Binary search, and adding at repeated positions."""

import numpy as np
import pytest
from checks import Near, expect, refuses
from client import Error
from elements import INTEGERS, REAL, f32, f64, precise, s32, s64, u32
from samples import awkward, few, over_families, over_types, rng, sprinkled, varied


@over_families(REAL, empty=True)
@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted(side, family):
    for x in family(awkward):
        table = awkward(x.dtype, (rng.choice([1, 7, 64, 1000]),))
        table = np.sort((sprinkled(table, x) if x.size else table).ravel())
        expect("jf_searchsorted", table, x, side == "right", gives=np.searchsorted(table, x, side).astype(s64))


@pytest.mark.parametrize("count", [0, 1, 300_001])
def test_tables_of_any_length(count):
    table, x = np.sort(varied(f64, (count,)).ravel()), varied(f64, (60_001,))
    expect("jf_searchsorted", table, x, False, gives=np.searchsorted(table, x).astype(s64))


def scattered(x, index, values, axis):
    result = x.copy(order="F")
    np.add.at(result, (*[slice(None)] * axis, index), values)
    return result


@over_families()
def test_scatter_add(family):
    for values, axis in family.lanes(varied if family.dtype in INTEGERS else few):
        count = values.shape[axis]
        x = few(values.dtype, (*values.shape[:axis], count // 3 + 2, *values.shape[axis + 1 :]))
        index = rng.integers(x.shape[axis], size=count).astype(rng.choice([s32, u32, s64]))
        expect("jf_scatter_add", x, index, values, axis, gives=scattered(x, index, values, axis))


@pytest.mark.parametrize("shape", [(1,), (50,), (1, 3)], ids=str)
def test_values_broadcast(shape):
    x, index, values = few(f32, (5, 3)), rng.integers(5, size=50), few(f32, shape)
    expect("jf_scatter_add", x, index, values, 0, gives=scattered(x, index, values, 0))


@over_types([f32, f64])
@pytest.mark.parametrize("bins", [1, 16])
def test_no_update_is_lost_under_contention(bins, dtype):
    x, index, values = np.zeros(bins, dtype), rng.integers(bins, size=500_000), varied(dtype, (500_000,)).ravel()
    exact, scale = (scattered(precise(x), index, terms, 0) for terms in (precise(values), np.abs(precise(values))))
    expect("jf_scatter_add", x, index, values, 0, gives=Near(exact, dtype, scale=scale.max()))


def test_no_positions_add_nothing():
    x = few(f32, (5,))
    expect("jf_scatter_add", x, np.empty(0, s32), np.empty(0, f32), 0, gives=x)


def test_bad_arguments():
    x, values = few(f32, (4,)), few(f32, (2,))
    for index in ([0, 4], [-1, 0]):
        refuses(Error.ARG, "jf_scatter_add", x, np.array(index), values, 0)
    refuses(Error.ARG, "jf_scatter_add", x, np.array([0, 1]), values, 4)
    refuses(Error.SIZE, "jf_scatter_add", x, np.array([0, 1, 2]), values, 0)
    refuses(None, "jf_searchsorted", np.zeros((2, 2), f32), x, False)
