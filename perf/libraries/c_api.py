"""jfire or ArrayFire, through the C ABI that they share."""

import ctypes
from collections.abc import Callable
from pathlib import Path

from perf.case import Array, Case, Host, Program
from perf.libraries.base import Library, Namespace
from perf.libraries.c_client import DTYPES, Client, Handle, dims
from perf.native import api_table


class CNamespace(Namespace):
    def __init__(self, client: Client, helper: ctypes.CDLL) -> None:
        self.client = client
        self._helper = helper
        self._api = api_table(client.library)

    def __getattr__(self, name: str) -> Callable[[Handle], Handle]:
        """Any other name is the element-wise function af_NAME."""
        return lambda x: self.client.make(f"af_{name}", x.ndim, x)

    def native_loop(self, name: str, *arguments: object) -> None:
        """Runs a function of perf/native/loops.c on this library."""
        self.client.check(self._helper[name](self._api, *arguments))

    def uniform(self, count: int, dtype: str) -> Handle:
        return self.client.make("af_randu", 1, *dims((count,)), DTYPES.index(dtype))

    def where(self, condition: Handle, a: Handle, b: Handle) -> Handle:
        return self.client.make("af_select", a.ndim, condition, a, b)

    def roll(self, x: Handle, shift: int, axis: int) -> Handle:
        return self.client.make("af_shift", x.ndim, x, *(shift if i == x.c_axis(axis) else 0 for i in range(4)))

    def sum(self, x: Handle, axis: int | None = None, keepdims: bool = True) -> Handle:
        return self._reduce("af_sum", x, axis, keepdims)

    def amax(self, x: Handle, axis: int | None = None, keepdims: bool = True) -> Handle:
        return self._reduce("af_max", x, axis, keepdims)

    def count_nonzero(self, x: Handle) -> Handle:
        return self._reduce("af_count", x, None, True)

    def _reduce(self, name: str, x: Handle, axis: int | None, keepdims: bool) -> Handle:
        if not keepdims:
            raise ValueError("the C API keeps reduced axes")
        if axis is None:
            return self.client.make(f"{name}_all_array", 1, x)
        return self.client.make(name, x.ndim, x, x.c_axis(axis))


class CApi(Library):
    family = "c"

    def __init__(self, path: Path, helper_path: Path) -> None:
        self._client = Client(path)
        self._xp = CNamespace(self._client, ctypes.CDLL(str(helper_path)))
        parts = [ctypes.c_int() for _ in range(3)]
        self._client.call("af_get_version", *map(ctypes.byref, parts))
        revision = self._client.library.af_get_revision
        revision.restype = ctypes.c_char_p
        self.version = f"(API {'.'.join(str(part.value) for part in parts)}, revision {revision().decode()})"

    def upload(self, values: Host) -> Array:
        return self._client.upload(values)

    def download(self, array: Handle) -> Host:
        return array.download()

    def prepare(self, program: Program, case: Case) -> Callable[..., Array]:
        def run(*inputs: Array) -> Array:
            result = program(self._xp, *inputs)
            self._client.call("af_eval", result)
            self._client.call("af_sync", -1)
            return result

        return run

    def trim(self) -> None:
        self._client.call("af_device_gc")
