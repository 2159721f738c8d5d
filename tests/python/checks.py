"""Compares what the library gives with what it should."""

from dataclasses import dataclass

import numpy as np
from client import Array, attempt, buffers_in_use, call, last_error
from elements import NAMES, component
from forms import variants
from samples import four_axes


@dataclass
class Near:
    """A result of type `dtype` within `ulps` units in the last place of the more precise `values`.

    The unit is that of `scale` where this is larger than the value, as it is in a sum that cancels.
    """

    values: np.ndarray
    dtype: np.dtype
    ulps: float = 4
    scale: np.ndarray | float = 0.0
    signed_zeros: bool = False

    def accepts(self, got):
        info = np.finfo(component(self.dtype))
        values = four_axes(self.values)
        size = np.clip(np.maximum(np.abs(values), self.scale), info.tiny, info.max)
        unit = np.ldexp(np.float64(info.eps), np.frexp(size)[1] - 1)
        close = (np.abs(got - values) <= self.ulps * unit) | _equal(got, values.astype(self.dtype))
        if self.signed_zeros:
            close &= (values != 0) | (np.signbit(got) == np.signbit(values))
        return close


def _equal(got, wanted):
    return (got == wanted) | ((got != got) & (wanted != wanted))


def _describe(argument):
    if isinstance(argument, np.ndarray):
        return f"{NAMES[argument.dtype]}{list(argument.shape)}"
    return f"[{', '.join(map(_describe, argument))}]" if isinstance(argument, list) else str(argument)


def _fault(got, wanted, inputs):
    """What is wrong with one output, or None. Host numbers have no type to check."""
    near = isinstance(wanted, Near)
    values = four_axes(wanted.values if near else wanted)
    if isinstance(got, Array):
        got = got.numpy()
        if got.dtype != wanted.dtype:
            return f"has type {got.dtype}, not {wanted.dtype}"
    got = four_axes(got)
    if got.shape != values.shape:
        return f"has shape {got.shape}, not {values.shape}"
    right = wanted.accepts(got) if near else _equal(got, values)
    if right.all():
        return None
    at = tuple(np.argwhere(~right)[0].tolist())
    operands = [x[at].item() for x in map(four_axes, inputs) if x.shape == got.shape]
    return f"has {got[at]!s} at {at}, not {values[at]!s}; inputs there {operands}; {np.sum(~right)} wrong in all"


def same(got, wanted, context=lambda: "the result", inputs=()):
    """Checks type, shape and values. `wanted` is a NumPy array, a number, a Near, or a tuple of them."""
    __tracebackhide__ = True
    pairs = zip(got, wanted, strict=True) if isinstance(wanted, tuple) else [(got, wanted)]
    for position, pair in enumerate(pairs):
        if fault := _fault(*pair, inputs):
            raise AssertionError(f"output {position} of {context()} {fault}")


def expect(name, *arguments, gives):
    """Calls a function on plain arrays, views and pending expressions. One without outputs changes its first array."""
    __tracebackhide__ = True
    inputs = [argument for argument in arguments if isinstance(argument, np.ndarray)]
    for held, forms in variants(arguments):
        got = call(name, *held)
        text = lambda forms=forms: f"{name}({', '.join(map(_describe, arguments))}) on {forms}"  # noqa: E731
        same(held[0] if got is None else got, gives, text, inputs)


def refuses(code, name, *arguments):
    """The call fails with `code` (any, for None), names itself, and leaves no output or buffer behind."""
    __tracebackhide__ = True
    before = buffers_in_use()
    status, outputs = attempt(name, *arguments)
    text = f"{name}({', '.join(map(_describe, arguments))})"
    assert status == code if code else status, f"{text} gave status {status}, not {code!r}"
    message = last_error()
    assert name in message, f"{text} left the message {message!r}"
    assert not any(cell.value for _, cell in outputs), f"{text} changed an output"
    assert buffers_in_use() <= before, f"{text} leaked"
