"""Checks of a program's result. Each returns what is wrong, or None."""

import numpy as np

from perf.case import Estimate, Host

# Libraries round differently, and cancellation magnifies that. A wrong formula or index is far outside these bounds.
_TOLERANCES = {"float32": 1e-4, "complex64": 1e-4, "float64": 1e-10, "complex128": 1e-10}
_STANDARD_ERRORS = 5
_CHUNK = 1 << 16


def check_estimate(result: Host, estimate: Estimate) -> str | None:
    value = float(result.item())
    if abs(value - estimate.mean) <= _STANDARD_ERRORS * estimate.error:
        return None
    return f"gives {value:.8g}, not {estimate.mean:.8g} ± {estimate.error:.2g}"


def check_equal(result: Host, reference: Host) -> str | None:
    """Compares every element, relative to its own size plus that of a typical one. Integers must be equal."""
    if result.squeeze().shape != reference.squeeze().shape:
        return f"has shape {result.shape}, not {reference.shape}"
    tolerance = _TOLERANCES.get(reference.dtype.name, 0.0)
    if tolerance and result.dtype != reference.dtype:
        return f"has type {result.dtype}, not {reference.dtype}"
    result, reference = result.ravel(), reference.ravel()
    for start in range(0, reference.size, _CHUNK):
        got, wanted = result[start : start + _CHUNK], reference[start : start + _CHUNK]
        if tolerance:
            size = np.abs(wanted)
            close = np.abs(got - wanted) <= tolerance * (size + size.mean())
        else:
            close = got == wanted
        if not close.all():
            first = int(close.argmin())
            return f"has {got[first]} at element {start + first}, not {wanted[first]}"
    return None
