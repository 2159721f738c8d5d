"""PyTorch on the CPU, eager or through torch.compile."""

from collections.abc import Callable

import numpy as np
import torch

from perf.case import Array, Case, Host, Program
from perf.libraries.base import Library, Namespace


class TorchNamespace(Namespace):
    def uniform(self, count: int, dtype: str) -> Array:
        return torch.rand(count, dtype=getattr(torch, dtype))


class PyTorch(Library):
    family = "torch"
    version = str(torch.__version__)

    def __init__(self, compiled: bool) -> None:
        self._compiled = compiled
        torch.set_grad_enabled(False)
        torch.manual_seed(1)

    def upload(self, values: Host) -> Array:
        return torch.from_numpy(values)

    def download(self, array: Array) -> Host:
        return np.asarray(array.numpy())

    def prepare(self, program: Program, case: Case) -> Callable[..., Array]:
        xp = TorchNamespace(torch)

        def run(*inputs: Array) -> Array:
            return program(xp, *inputs)

        if not self._compiled:
            return run
        # Every case shares the code of `run`, and would count towards the limit on its recompilations.
        torch.compiler.reset()
        return torch.compile(run, fullgraph=True, dynamic=False)
