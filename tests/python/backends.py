"""The library's back ends. Tests run on the one that it starts on, unless they choose."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from client import LIBRARY, call

DEFAULT, CPU, CUDA, OPENCL, SERIAL, HIP = 0, 1, 2, 4, 16, 32
NAMES = {CPU: "CPU", CUDA: "CUDA", OPENCL: "OpenCL", SERIAL: "Serial", HIP: "HIP"}
ACTIVE = call("af_get_active_backend")
ON_DEVICE = ACTIVE not in (CPU, SERIAL)
AVAILABLE = call("af_get_available_backends") | SERIAL
WORKING = {name.lower(): backend for backend, name in NAMES.items() if AVAILABLE & backend}


def over_backends(name="backend"):
    return pytest.mark.parametrize(name, WORKING.values(), ids=WORKING)


@contextmanager
def using(backend):
    previous = call("af_get_active_backend")
    call("af_set_backend", backend)
    try:
        yield
    finally:
        call("af_set_backend", previous)


def run_alone(script, settings):
    """In a new process, with these environment variables."""
    settings = os.environ | settings | {"JFIRE_LIBRARY": str(LIBRARY)}
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, env=settings, check=True)
