"""How a piece of work is timed."""

import math
import time
from collections.abc import Callable

_LEAST_SAMPLES = 3
_WARM_UP_SHARE = 0.2


def sample(work: Callable[[], object], seconds: float, hopeless: float = math.inf) -> list[float]:
    """Seconds taken by repeated runs, each with freeing what it returns. The caller has run `work` once already.

    Runs that end within the first part of `seconds` are a warm-up. Sampling stops early if all take over `hopeless`.
    """
    times: list[float] = []
    begin = end = time.perf_counter()
    while len(times) < _LEAST_SAMPLES or end - begin < seconds:
        start = time.perf_counter()
        work()
        end = time.perf_counter()
        if end - begin > seconds * _WARM_UP_SHARE:
            times.append(end - start)
        if times and end - begin > seconds and min(times) > hopeless:
            break
    return times


def wait_until_idle() -> None:
    """Returns once this process's thread pools stop spinning, or after a second if they never do."""
    pause = 0.01
    for _ in range(round(1 / pause)):
        before = time.process_time()
        time.sleep(pause)
        if time.process_time() - before < pause / 10:
            return
