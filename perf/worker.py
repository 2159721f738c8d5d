"""A process for each library, so that symbols, thread pools and allocators cannot affect another's."""

import multiprocessing
import statistics
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path

from perf import libraries
from perf.case import Array, Case
from perf.groups import GROUPS
from perf.libraries.base import Library, outputs
from perf.timing import sample, wait_until_idle
from perf.verify import Excerpt

_library: Library  # set in the worker process


@dataclass(frozen=True)
class Request:
    """Names a case, whose functions cannot be sent to another process, and says how long to time it."""

    group: str
    scale: float
    label: str
    patience: float
    hopeless: float
    """A call that takes longer than this is not worth timing precisely."""


@dataclass(frozen=True)
class Outcome:
    seconds: float
    """The median for one call."""
    excerpts: list[Excerpt]
    """Of the first run's outputs."""


def _load(name: str, paths: dict[str, Path]) -> str:
    global _library
    _library = libraries.load(name, paths)
    return _library.version


def _time(case: Case, request: Request) -> Outcome:
    run = _library.prepare(case.idioms.get(_library.family, case.program), case)
    run = _library.repeated(run, case)
    inputs = [_library.upload(values) for values in case.make_inputs()]

    def once() -> Array:
        result = run(*inputs)
        if case.updates_input:
            inputs[0] = result
        return result

    excerpts = [Excerpt.of(_library.download(output)) for output in outputs(once())[: case.checked]]
    calls = case.calls * case.repeats
    return Outcome(statistics.median(sample(once, request.patience, request.hopeless * calls)) / calls, excerpts)


def _measure(request: Request) -> Outcome:
    (case,) = (case for case in GROUPS[request.group].cases(request.scale) if case.label == request.label)
    try:
        return _time(case, request)
    finally:
        _library.trim()
        wait_until_idle()


class Worker:
    """Calls return when the process is idle again, and raise what it raised. A process that dies is replaced."""

    def __init__(self, name: str, paths: dict[str, Path]) -> None:
        self._name, self._paths = name, paths
        self.version = self._start()

    def _start(self) -> str:
        self._process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        return self._process.submit(_load, self._name, self._paths).result()

    def measure(self, request: Request) -> Outcome:
        try:
            return self._process.submit(_measure, request).result()
        except BrokenProcessPool:
            self.close()
            self._start()
            raise

    def close(self) -> None:
        self._process.shutdown(cancel_futures=True)
