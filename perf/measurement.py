"""Runs one case on every library, and compares the results."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from perf.case import Case
from perf.verify import check_equal, check_estimate
from perf.worker import Worker


@dataclass
class Measurement:
    case: Case
    seconds: dict[str, float] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    """What went wrong, by library."""

    @property
    def failed(self) -> bool:
        """ArrayFire has known faults, such as long sums. They are reported, but do not fail the case."""
        return any(name != "arrayfire" for name in self.faults)

    @property
    def best_peer(self) -> str | None:
        peers = [name for name in self.seconds if name != "jfire" and name not in self.faults]
        return min(peers, key=self.seconds.__getitem__, default=None)

    @property
    def speedup(self) -> float | None:
        if self.failed or self.best_peer is None:
            return None
        return self.seconds[self.best_peer] / self.seconds["jfire"]


def measure(group: str, scale: float, case: Case, workers: dict[str, Worker]) -> Measurement:
    measurement = Measurement(case)
    with TemporaryDirectory(prefix="jfire-bench-") as folder:
        files = {name: Path(folder, f"{name}.npy") for name in workers if name not in case.skips}
        for name, file in files.items():
            try:
                measurement.seconds[name] = workers[name].measure(group, scale, case, file)
            except Exception as error:  # Whatever a library raises fails this case alone.
                measurement.faults[name] = f"raised {type(error).__name__}: {error}"

        results = {name: np.asarray(np.load(files[name], mmap_mode="r")) for name in measurement.seconds}
        for name, result in results.items():
            if case.estimate is not None:
                fault = check_estimate(result, case.estimate)
            elif name != "jfire" and "jfire" in results:
                difference = check_equal(result, results["jfire"])
                fault = difference and f"differs from jfire: it {difference}"
            else:
                fault = None
            if fault:
                measurement.faults[name] = fault
    return measurement
