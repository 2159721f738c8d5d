"""JAX on the CPU, with each program under jax.jit."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import jax.scipy.special
import numpy as np

from perf.case import Array, Case, Host, Program
from perf.libraries.base import Library, Namespace


class JaxNamespace(Namespace):
    def __init__(self, key: jax.Array) -> None:
        super().__init__(jnp)
        self.nn = jax.nn
        self.erf = jax.scipy.special.erf
        self._key = key

    def uniform(self, count: int, dtype: str) -> Array:
        self._key, key = jax.random.split(self._key)
        return jax.random.uniform(key, (count,), dtype)

    def add_to(self, target: Array, index: tuple[slice, ...], change: Array) -> Array:
        return target.at[index].set(target[index] + change)


class Jax(Library):
    family = "jax"
    version = jax.__version__

    def __init__(self) -> None:
        jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_enable_x64", True)

    def upload(self, values: Host) -> Array:
        return jnp.array(values).block_until_ready()

    def download(self, array: Array) -> Host:
        # A view would keep the buffer from being donated.
        return np.array(array)

    def prepare(self, program: Program, case: Case) -> Callable[..., Array]:
        # The key is an argument, so that the compiler cannot fold the draws into constants.
        key = jax.random.key(1)
        compiled = jax.jit(
            lambda key, *inputs: program(JaxNamespace(key), *inputs), donate_argnums=(1,) if case.updates_input else ()
        )
        return lambda *inputs: compiled(key, *inputs).block_until_ready()
