"""Times PyPI's arrayfire package beside NumPy, and prints a Markdown table. AF_PATH names jfire's prefix.

The environment's FILTER, if set, is a regular expression that picks the cases.
"""

import os
import re
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import arrayfire as af
import numpy as np

from perf.timing import sample, wait_until_idle

Program = Callable[[Any, Any, Any], Any]
"""Takes the library and two arrays."""


def gaussian(xp: Any, x: Any, y: Any) -> Any:
    return x * xp.exp(-0.5 * y * y) + 1


def pi(xp: Any, x: Any, y: Any) -> Any:
    return xp.sum(x * x + y * y < 1)


def heat(_: Any, x: Any, y: Any) -> Any:
    u = x + y
    for _ in range(10):
        u[1:-1] = 0.5 * u[1:-1] + 0.25 * (u[:-2] + u[2:])
    return u


def cases() -> Iterator[tuple[str, tuple[int, ...], Program]]:
    yield "`x + y`", (100,), lambda _, x, y: x + y
    yield "`2 * x`", (100,), lambda _, x, y: 2 * x
    yield "`x[10:20]`", (100,), lambda _, x, y: x[10:20]
    for count in (100, 10**7):
        yield "`sum(x)`", (count,), lambda xp, x, y: xp.sum(x)
    for count in (10**3, 10**5, 10**7):
        yield "`x * exp(-0.5 * y * y) + 1`", (count,), gaussian
        yield "`sum(x * x + y * y < 1)`", (count,), pi
        yield "Ten steps of a stencil, by slices", (count,), heat
    yield "`sort(x)`", (10**7,), lambda xp, x, y: xp.sort(x)
    yield "`matmul(x, y)`", (1000, 1000), lambda xp, x, y: xp.matmul(x, y)


def computed(program: Program, x: Any, y: Any) -> Any:
    result = program(af, x, y)
    if isinstance(result, af.Array):
        af.eval(result)
        af.sync()
    return result


def microseconds(work: Callable[[], object]) -> float:
    wait_until_idle()
    return 1e6 * statistics.median(sample(work, 0.4))


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


def main() -> None:
    print(f"{af.info_str()}NumPy {np.__version__}\n")
    print("| Program, in f64 | Shape | NumPy, µs | jfire, µs | Gain |\n|---|---|---|---|---|")
    for name, shape, program in cases():
        if re.search(os.environ.get("FILTER", ""), name):
            x, y = np.random.default_rng(1).random((2, *shape))
            theirs = partial(program, np, x, y)
            ours = partial(computed, program, *(af.from_ndarray(np.asfortranarray(values)) for values in (x, y)))
            np.testing.assert_allclose(np.asarray(ours()), theirs(), 1e-10)
            own, time = microseconds(theirs), microseconds(ours)
            size = " x ".join(f"{extent:,}" for extent in shape)
            print(f"| {name} | {size} | {figure(own)} | {figure(time)} | {own / time:.2g}x |", flush=True)


if __name__ == "__main__":
    main()
