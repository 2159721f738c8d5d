"""Checks of a program's result. Each returns what is wrong, or None."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perf.case import Estimate, Host, Shape

# Libraries round differently, and cancellation magnifies that. A wrong formula or index is far outside these bounds.
_TOLERANCES = {"float32": 1e-4, "complex64": 1e-4, "float64": 1e-10, "complex128": 1e-10}
_STANDARD_ERRORS = 5
_KEPT_AT_EACH_END = 10_000
_KEPT_AT_RANDOM = 100_000


@dataclass(frozen=True)
class Excerpt:
    """What is compared of one output: all of a small one; both ends and a fixed random choice of a large one."""

    shape: Shape
    values: Host

    @staticmethod
    def of(output: Host) -> "Excerpt":
        values = output.ravel()
        if values.size > _KEPT_AT_RANDOM + 2 * _KEPT_AT_EACH_END:
            chosen = np.random.default_rng(0).choice(values.size, _KEPT_AT_RANDOM, replace=False)
            values = np.concatenate([values[:_KEPT_AT_EACH_END], values[chosen], values[-_KEPT_AT_EACH_END:]])
        return Excerpt(output.squeeze().shape, values.copy())


def check_estimate(result: Excerpt, estimate: Estimate) -> str | None:
    mean = result.values.mean(dtype=np.float64)
    error = estimate.deviation / np.sqrt(result.values.size)
    if abs(mean - estimate.mean) <= _STANDARD_ERRORS * error:
        return None
    return f"has the mean {mean:.8g}, not {estimate.mean:.8g} ± {error:.2g}"


def _difference(result: Excerpt, reference: Excerpt) -> str | None:
    got, wanted = result.values, reference.values
    if result.shape != reference.shape:
        return f"has shape {result.shape}, not {reference.shape}"
    if tolerance := _TOLERANCES.get(wanted.dtype.name):
        if got.dtype != wanted.dtype:
            return f"has type {got.dtype}, not {wanted.dtype}"
        size = np.abs(wanted)
        close = np.abs(got - wanted) <= tolerance * (size + size.mean())
    else:
        close = got == wanted
    return None if close.all() else f"has {got[close.argmin()]} in place of {wanted[close.argmin()]}"


def check_equal(results: Sequence[Excerpt], references: Sequence[Excerpt]) -> str | None:
    """Floating values are compared relative to their own size plus that of a typical one. Others must be equal."""
    differences = (_difference(*pair) for pair in zip(results, references, strict=True))
    return next(filter(None, differences), None)
