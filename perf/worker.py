"""A process for each library, so that symbols, thread pools and allocators cannot affect another's."""

import multiprocessing
import statistics
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from perf import libraries
from perf.case import Array, Case
from perf.groups import GROUPS
from perf.libraries.base import Library
from perf.timing import sample, wait_until_idle

_library: Library  # set in the worker process


def _load(name: str, paths: dict[str, Path]) -> str:
    global _library
    _library = libraries.load(name, paths)
    return _library.version


def _time(case: Case, result_file: Path) -> float:
    run = _library.prepare(case.idioms.get(_library.family, case.program), case)
    inputs = [_library.upload(values) for values in case.make_inputs()]

    def once() -> Array:
        result = run(*inputs)
        if case.updates_input:
            inputs[0] = result
        return result

    np.save(result_file, _library.download(once()))
    return statistics.median(sample(once)) / case.calls


def _measure(group: str, scale: float, label: str, result_file: Path) -> float:
    (case,) = (case for case in GROUPS[group].cases(scale) if case.label == label)
    try:
        return _time(case, result_file)
    finally:
        _library.trim()
        wait_until_idle()


class Worker:
    """Calls return when the process is idle again. They raise what it raised, or BrokenProcessPool if it died."""

    def __init__(self, name: str, paths: dict[str, Path]) -> None:
        self._process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self.version = self._process.submit(_load, name, paths).result()

    def measure(self, group: str, scale: float, case: Case, result_file: Path) -> float:
        """Median seconds for a call. The result of the first run goes to `result_file`."""
        return self._process.submit(_measure, group, scale, case.label, result_file).result()

    def close(self) -> None:
        self._process.shutdown(cancel_futures=True)
