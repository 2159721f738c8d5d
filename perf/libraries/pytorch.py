"""PyTorch on the CPU, eager or through torch.compile."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from perf.case import Array, Case, Host, Program
from perf.libraries.base import Library, Namespace


class TorchNamespace(Namespace):
    def __init__(self) -> None:
        super().__init__(torch)
        self.take_along_axis = torch.take_along_dim

    def uniform(self, count: int, dtype: str) -> Array:
        return torch.rand(count, dtype=getattr(torch, dtype))

    def normal(self, count: int, dtype: str) -> Array:
        return torch.randn(count, dtype=getattr(torch, dtype))

    @staticmethod
    def cummax(x: Array, axis: int) -> Array:
        return torch.cummax(x, axis).values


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
        xp = TorchNamespace()
        if not self._compiled:
            return partial(program, xp)

        def run(*inputs: Array) -> Array:
            return program(xp, *inputs)

        # Every case shares the code of `run`, and would count towards the limit on its recompilations.
        torch.compiler.reset()
        compiled: Callable[..., Array] = torch.compile(run, fullgraph=True, dynamic=False)
        return compiled
