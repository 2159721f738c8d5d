"""Reading and writing parts of arrays."""

import ctypes

import numpy as np
import pytest
from checks import expect, refuses, same
from client import SPAN, Array, Error, Seq, call, function, upload
from elements import FLOATS, INTEGERS, f32, f64, s32, s64, u32
from forms import FORMS
from samples import flat, four_axes, is_large, over_families, over_types, rng, varied


def positions(selector, extent):
    if isinstance(selector, np.ndarray):
        return selector.ravel().astype(s64)
    if selector.step == 0:
        return np.arange(extent)
    begin, end = int(selector.begin) % extent, int(selector.end) % extent
    return np.arange(begin, end + np.sign(selector.step), selector.step, s64)


def grid(selectors, x):
    return np.ix_(*map(positions, [*selectors, SPAN, SPAN, SPAN][:4], x.shape))


def random_seq(extent):
    """At least half of the axis, in either direction, with its ends counted from either side."""
    if rng.random() < 0.2:
        return SPAN
    ends = [rng.integers(extent // 4 + 1), extent - 1 - rng.integers(extent // 4 + 1)]
    step = rng.choice([1, 1, 2, 3, -1, -2])
    begin, end = (end - extent * rng.integers(2) for end in ends[:: np.sign(step)])
    return Seq(begin, end, step)


def random_selector(extent):
    """A sequence, or distinct positions in any order."""
    if rng.random() < 0.4:
        return random_seq(extent)
    return rng.permutation(extent)[: extent // 2 + 1].astype(rng.choice([s32, u32, s64]))


def selections(x, choose):
    return ([choose(extent) for extent in x.shape] for _ in range(2 if is_large(x) else 4))


def assigned(x, selectors, values):
    result = x.copy(order="F")
    result[grid(selectors, x)] = values
    return result


@over_families()
@pytest.mark.parametrize(("name", "choose"), [("af_index", random_seq), ("af_index_gen", random_selector)])
def test_reading(name, choose, family):
    for x in family():
        for selectors in selections(x, choose):
            expect(name, x, selectors, gives=x[grid(selectors, x)])


@over_families()
@pytest.mark.parametrize(("name", "choose"), [("af_assign_seq", random_seq), ("af_assign_gen", random_selector)])
def test_writing(name, choose, family):
    for x in family():
        for selectors in selections(x, choose):
            values = varied(x.dtype, [axis.size for axis in grid(selectors, x)] if rng.random() < 0.8 else (1,))
            expect(name, x, selectors, values, gives=assigned(x, selectors, values))


@pytest.mark.parametrize("selector", [Seq(3, 17, 2), np.array([19, 0, 7], u32)], ids=str)
def test_one_selector_counts_through_all_elements(selector):
    x = varied(f32, (5, 4))
    part = flat(x)[grid([selector], flat(x))]
    expect("af_index_gen", x, [selector], gives=part)
    wanted = assigned(flat(x), [selector], -part).reshape(x.shape, order="F")
    expect("af_assign_gen", x, [selector], -part, gives=wanted)


@over_types(INTEGERS + FLOATS)
def test_types_of_index_arrays(dtype):
    x, index = varied(f64, (100, 3)), rng.integers(100, size=37).astype(dtype)
    wanted = x[index.astype(s64)]
    expect("af_lookup", x, index, 0, gives=wanted)
    expect("af_index_gen", x, [index, SPAN], gives=wanted)


@over_families()
def test_lookup(family):
    for x, axis in family.lanes():
        index = rng.integers(x.shape[axis], size=x.shape[axis] + 2).astype(u32)
        expect("af_lookup", x, index, axis, gives=x.take(index, axis))


def test_lookup_mirrors_positions_beyond_the_ends():
    expect("af_lookup", np.arange(5.0), np.array([5, 6, 10, -1, -2], s32), 0, gives=np.array([4.0, 3, 4, 0, 1]))


def test_no_positions_select_nothing():
    x, none = varied(f32, (5, 4)), np.empty(0, u32)
    expect("af_lookup", x, none, 1, gives=x[:, :0])
    expect("af_index_gen", x, [none, SPAN], gives=x[:0])
    expect("af_assign_gen", x, [none, SPAN], x[:0], gives=x)


@pytest.mark.parametrize("count", [50, 300_000])
def test_the_last_of_repeated_positions_wins(count):
    index = rng.integers(count // 10, size=count).astype(s32)
    wanted = np.zeros(count // 10)
    np.maximum.at(wanted, index, np.arange(count))
    expect("af_assign_gen", np.zeros(count // 10), [index], np.arange(count, dtype=f64), gives=wanted)


@over_types()
def test_assigned_values_take_the_type_of_the_target(dtype):
    x, values = varied(dtype, (6, 3)), np.array([0, 1, 5], s32)
    selectors = [Seq(1, 3, 1), Seq(2, 2, 1)]
    expect("af_assign_seq", x, selectors, values, gives=assigned(x, selectors, four_axes(values).astype(dtype)))


def test_views_of_views():
    for _ in range(50):
        view = wanted = varied(s32, (40, 30, 9, 5))
        for _ in range(3):
            seqs = [random_seq(extent) for extent in wanted.shape]
            view, wanted = call("af_index", view, seqs), wanted[grid(seqs, wanted)]
        same(view, wanted)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("in_place", [False, True])
def test_writes_are_seen_by_no_other_array(form, in_place):
    x, seqs = varied(f32, (9, 6)), [Seq(2, 5, 1), Seq(1, 1, 1)]
    target = form(x)
    others = call("af_retain_array", target), call("af_index", target, seqs), call("af_add", target, target, False)
    values = varied(f32, (4,))
    if in_place:
        handle = ctypes.c_void_p(target.handle)
        call("af_assign_seq", ctypes.byref(handle), target, seqs, values)
        target.handle = handle.value
        same(target, assigned(x, seqs, values))
    else:
        same((call("af_assign_seq", target, seqs, values), target), (assigned(x, seqs, values), x))
    same(others, (x, x[grid(seqs, x)], x + x))


@pytest.mark.parametrize("count", [20, 400_000])
@pytest.mark.parametrize("source", [Seq(0, -2, 1), Seq(1, -1, 1), Seq(-1, 1, -1)], ids=str)
@pytest.mark.parametrize("target", [Seq(0, -2, 1), Seq(1, -1, 1)], ids=str)
@pytest.mark.parametrize("doubled", [False, True])
def test_overlapping_assignment_reads_the_old_values(count, source, target, doubled):
    x = varied(f32, (count,))
    array = upload(x)
    part = call("af_index", array, [source])
    part = call("af_add", part, part, False) if doubled else part
    array = call("af_assign_seq", array, [target], part)
    del part
    same(array, assigned(x, [target], x[grid([source], x)] * (1 + doubled)))


def test_a_column_at_a_time():
    x = varied(f64, (300, 40))
    array = upload(x)
    for i in range(1, 40):
        before, column = [SPAN, Seq(i - 1, i - 1, 1)], [SPAN, Seq(i, i, 1)]
        total = call("af_add", call("af_index_gen", array, before), call("af_index_gen", array, column), False)
        array = call("af_assign_gen", array, column, total)
    same(array, x.cumsum(1))


def test_indexers():
    x, rows = varied(f32, (6, 5, 4, 2)), np.array([4, 0, 4], u32)
    held, columns = upload(rows), function("af_make_seq")(3, 1, -1)
    indexers = call("af_create_indexers")
    call("af_set_array_indexer", indexers, held, 0)
    call("af_set_seq_indexer", indexers, ctypes.byref(columns), 1, False)
    call("af_set_seq_param_indexer", indexers, 0, 3, 2, 2, False)
    source, out = upload(x), ctypes.c_void_p()
    assert function("af_index_gen")(ctypes.byref(out), source.handle, 4, indexers) == 0
    result = Array(out.value)
    refuses(Error.ARG, "af_set_seq_param_indexer", indexers, 0, 1, 1, 4, False)
    call("af_release_indexers", indexers)
    same(result, x[rows, 3:0:-1, ::2])


def test_bad_arguments():
    x = varied(f32, (4, 3))
    refuses(Error.SIZE, "af_index", x, [Seq(0, 4, 1), SPAN])
    refuses(Error.ARG, "af_index", x, [Seq(2, 1, 1), SPAN])
    refuses(Error.ARG, "af_index", x, [SPAN] * 5)
    refuses(Error.SIZE, "af_assign_seq", x, [Seq(0, 2, 1), SPAN], x)
    refuses(Error.SIZE, "af_assign_seq", x, [Seq(1, 4, 1), SPAN], x)
    refuses(Error.ARG, "af_lookup", x, np.zeros(2, u32), 4)
    refuses(Error.ARG, "af_lookup", x, np.zeros(2, complex), 0)
