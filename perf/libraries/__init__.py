"""One adapter for each library. Each is imported only by the process that measures it."""

from pathlib import Path

from perf.libraries.base import Library

PEERS = ("numpy", "torch", "torch.compile", "jax")


def load(name: str, paths: dict[str, Path]) -> Library:
    """`paths` locates the shared objects: "jfire", "helper" and perhaps "arrayfire"."""
    if name == "numpy":
        from perf.libraries.numpy_scipy import NumPy

        return NumPy()
    if name in ("torch", "torch.compile"):
        from perf.libraries.pytorch import PyTorch

        return PyTorch(compiled=name == "torch.compile")
    if name == "jax":
        from perf.libraries.jax_jit import Jax

        return Jax()
    from perf.libraries.c_api import CApi

    return CApi(paths[name], paths["helper"])
