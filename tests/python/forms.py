"""Ways to hold the same values in the library. No function may tell them apart."""

import numpy as np
from client import Seq, call, upload
from samples import four_axes, is_large, rng
from sharing import borrow, borrows_here, guarded


def _inside(values, steps):
    """A view with the given steps into a larger array, whose other elements are decoys."""
    shape, slices, seqs = [], [], []
    for extent, step in zip(values.shape, steps, strict=True):
        margin = int(extent > 1)
        reach = (extent - 1) * abs(step)
        begin, end = (margin, margin + reach) if step > 0 else (margin + reach, margin)
        shape.append(reach + 1 + 2 * margin)
        slices.append(slice(begin, end + np.sign(step), step) if margin else slice(None))
        seqs.append(Seq(begin, end, step if margin else 1))
    parent = np.full(shape, 77, values.dtype, order="F")
    parent[tuple(slices)] = values
    return call("af_index", parent, seqs)


def window(values):
    return _inside(values, (1, 1, 1, 1))


def backwards(values):
    return _inside(values, (-1, 1, -1, 1))


def stepped(values):
    return _inside(values, (2, -2, 1, -1))


def reordered(values):
    return call("af_reorder", values.transpose(1, 2, 3, 0), 3, 0, 1, 2)


def pending(values):
    """An unevaluated expression that interleaves two arrays."""
    thirds = np.zeros(values.size, bool)
    thirds[::3] = True
    mask = thirds.reshape(values.shape, order="F")
    decoy = np.ones((), values.dtype)
    return call("af_select", mask, np.where(mask, values, decoy), np.where(mask, decoy, values))


def borrowed(values):
    """The caller's own memory, before a page that must not be touched. Square matrices lie there by rows."""
    order = "C" if values.shape[0] == values.shape[1] else "F"
    return borrow(guarded(values, order)) if borrows_here() else upload(values)


VIEWS = [window, backwards, stepped, reordered]
FORMS = [upload, *VIEWS, pending]


def _held(argument, forms, log):
    if isinstance(argument, list):
        return [_held(item, forms, log) for item in argument]
    if not isinstance(argument, np.ndarray):
        return argument
    form = forms[rng.integers(len(forms))] if argument.size else upload
    log.append(form.__name__)
    return form(four_axes(argument))


def variants(arguments):
    """Yields the arguments with each NumPy array put into some form, and the names of those forms."""
    large = any(isinstance(argument, np.ndarray) and is_large(argument) for argument in arguments)
    for forms in [[upload], [*FORMS[1:], borrowed]] if large else [[upload], [*VIEWS, borrowed], [pending]]:
        log = []
        yield _held(list(arguments), forms, log), log
