"""How a piece of work is timed."""

import time
from collections.abc import Callable

_WARM_UP_SECONDS = 0.1
_SAMPLING_SECONDS = 0.4
_LEAST_SAMPLES = 3


def _repeat(work: Callable[[], object], seconds: float, least: int) -> list[float]:
    times: list[float] = []
    deadline = time.perf_counter() + seconds
    while len(times) < least or time.perf_counter() < deadline:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return times


def sample(work: Callable[[], object]) -> list[float]:
    """Seconds taken by repeated runs, after a warm-up. Each includes freeing what the run returns."""
    _repeat(work, _WARM_UP_SECONDS, 1)
    return _repeat(work, _SAMPLING_SECONDS, _LEAST_SAMPLES)


def wait_until_idle() -> None:
    """Returns once this process's thread pools stop spinning, or after a second if they never do."""
    pause = 0.02
    for _ in range(round(1 / pause)):
        before = time.process_time()
        time.sleep(pause)
        if time.process_time() - before < pause / 10:
            return
