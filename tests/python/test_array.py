"""Making arrays from memory, reading them back, and asking about them."""

import ctypes
import re

import numpy as np
import pytest
from backends import ON_DEVICE
from checks import expect, refuses, same
from client import DEVICE, HOST, SPAN, Error, Seq, call, upload
from elements import COMPLEX, FLOATS, INTEGERS, REAL, TYPES, b8, c32, c64, f16, f32, f64, s32
from forms import FORMS
from samples import EMPTY, SMALL, awkward, few, four, over_families, over_types, varied

TYPE_QUESTIONS = {
    "complex": COMPLEX,
    "real": REAL,
    "double": [f64, c64],
    "single": [f32, c32],
    "half": [f16],
    "realfloating": FLOATS,
    "floating": FLOATS + COMPLEX,
    "integer": INTEGERS,
    "bool": [b8],
    "sparse": [],
}


@over_families(empty=True)
def test_values_come_back_bit_for_bit(family):
    for x in family(awkward):
        for form in FORMS if x.size else [upload]:
            assert form(x).numpy().tobytes("F") == x.tobytes("F"), form.__name__
        expect("af_copy_array", x, gives=x)
        expect("af_retain_array", x, gives=x)
        expect("af_eval", x, gives=x)


@over_types()
def test_questions_about_the_type(dtype):
    array = call("af_create_handle", (3, 2), dtype)
    assert (array.dtype, array.shape, call("af_get_size_of", dtype)) == (dtype, (3, 2, 1, 1), dtype.itemsize)
    for question, types in TYPE_QUESTIONS.items():
        assert call(f"af_is_{question}", array) == (dtype in types), question


@pytest.mark.parametrize("shape", [*SMALL, (1, 1, 1, 4), *EMPTY], ids=str)
def test_questions_about_the_shape(shape):
    x = few(f32, shape)
    long = [axis for axis, extent in enumerate(four(shape)) if extent > 1]
    answers = {"af_get_dims": x.shape, "af_get_elements": x.size, "af_is_empty": x.size == 0}
    answers |= {"af_get_numdims": max(long, default=0) + 1 if x.size else 0, "af_is_scalar": x.size == 1}
    if x.size:
        answers |= {"af_is_column": long == [0], "af_is_row": long == [1], "af_is_vector": len(long) == 1}
    for name, answer in answers.items():
        expect(name, x, gives=answer)


@over_types()
@pytest.mark.parametrize("form", FORMS)
def test_get_scalar_writes_only_the_first_element(form, dtype):
    x, out = varied(dtype, (4, 3)), np.ones(2, dtype)
    call("af_get_scalar", out, form(x))
    same(out, np.array([x.flat[0], 1], dtype))


@over_types()
@pytest.mark.parametrize("form", FORMS)
def test_write_array_changes_one_handle(form, dtype):
    x, new = few(dtype, (4, 3)), varied(dtype, (4, 2))
    array = form(x)
    others = call("af_retain_array", array), call("af_mul", array, array, False)
    call("af_write_array", array, new, new.nbytes, HOST)
    same((array, *others), (np.concatenate([new, x[:, 2:]], 1), x, x * x))


def test_reference_counts():
    array = upload(few(f32, (9,)))
    counts = [call("af_get_data_ref_count", array)]
    for name in ("af_retain_array", "af_copy_array"):
        other = call(name, array)
        counts.append((call("af_get_data_ref_count", array), call("af_get_data_ref_count", other)))
    assert counts == [1, (2, 2), (1, 1)]


def test_manual_evaluation_changes_no_value():
    x, original = varied(f32, (9,)), call("af_get_manual_eval_flag")
    for flag in (not original, original):
        call("af_set_manual_eval_flag", flag)
        assert call("af_get_manual_eval_flag") == flag
        same(call("af_add", x, x, False), x + x)


@over_types()
def test_strided_arrays(dtype):
    memory = varied(dtype, (100,)).ravel()
    array = call("af_create_strided_array", memory, 5, (3, 4, 2), (1, 7, 40), dtype, HOST)
    same(array, memory[5:85].reshape(40, 2, order="F")[:28].reshape(7, 4, 2, order="F")[:3])
    assert (call("af_get_strides", array)[:3], call("af_get_offset", array)) == ((1, 7, 40), 5)


def test_the_layout_of_views():
    parent = upload(few(f64, (10, 30)))
    columns, rows = call("af_index", parent, [SPAN, Seq(2, 4, 1)]), call("af_index", parent, [Seq(3, 5, 1), SPAN])
    questions = ["af_get_offset", "af_is_linear", "af_is_owner", "af_get_allocated_bytes"]
    answers = [[call(name, array) for name in questions] for array in (parent, columns, rows)]
    assert answers == [[0, True, True, 3072], [20, True, False, 3072], [3, False, False, 3072]]
    assert call("af_get_strides", rows)[:2] == (1, 10)
    assert call("af_get_raw_ptr", rows) == call("af_get_raw_ptr", parent)
    call("af_unlock_array", parent)


@pytest.mark.parametrize("form", FORMS)
def test_a_device_pointer_addresses_that_array_alone(form):
    x = varied(s32, (6, 5))
    array = form(x)
    other = call("af_retain_array", array)
    pointer = call("af_get_device_ptr", array)
    assert call("af_is_locked_array", array)
    target = call("af_create_handle", x.shape, s32)
    call("af_write_array", target, pointer, x.nbytes, DEVICE)
    if not ON_DEVICE:
        ctypes.memset(pointer, 0, x.nbytes)
        same(array, np.zeros_like(x))
    call("af_unlock_array", array)
    same((target, other), (x, x))


def numbers(text):
    """Those after the line that gives the shape."""
    return [float(word) for word in re.findall(r"-?\d+\.?\d*", text.rpartition("]")[2])]


@over_types([dtype for dtype in TYPES if dtype not in COMPLEX])
@pytest.mark.parametrize("form", FORMS)
def test_text_lists_the_values_by_row_or_column(form, dtype):
    x = few(dtype, (3, 2))
    for by_row in (True, False):
        text = call("af_array_to_string", b"title", form(x), 2, by_row)
        assert text.startswith("title") and "[3 2 1 1]" in text
        assert numbers(text) == x.ravel("C" if by_row else "F").tolist()


def test_printing(capfd):
    x = np.array([1.256, -2])
    call("af_print_array_gen", b"title", x, 2)
    call("af_print_array", x)
    ctypes.CDLL(None).fflush(None)
    assert re.search(r"title.* 1\.26\s+-2\.00\s.* 1\.2560\s+-2\.0000\s", capfd.readouterr().out, re.DOTALL)
    assert call("af_array_to_string", b"", x, 2, True).startswith("\n[2 1 1 1]")


def test_bad_arguments():
    x = few(f32, (3,))
    refuses(Error.ARG, "af_create_array", None, (3,), f32)
    refuses(Error.TYPE, "af_create_array", x, (3,), 14)
    refuses(None, "af_write_array", x, np.zeros(9), 72, HOST)
    refuses(None, "af_get_scalar", x, np.empty(0, f32))
