"""Kernels compiled at run time give the interpreter's bits, whatever state their cache is in."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from backends import ACTIVE, CUDA, OPENCL

pytestmark = pytest.mark.skipif(ACTIVE not in (CUDA, OPENCL), reason="needs a back end that compiles kernels")
UNCOMPILED = "portable" if ACTIVE == CUDA else "host"


def fingerprints(kernels, cache, family="one"):
    """From a new process, which has no kernels in memory."""
    command = [sys.executable, Path(__file__).with_name("fingerprints.py"), cache, family]
    done = subprocess.run(command, env=os.environ | {"JFIRE_KERNELS": kernels}, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout and not done.stderr, done.stderr[-1000:]
    return done.stdout.splitlines()


def entries(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


@pytest.mark.parametrize("family", ["stores", "reductions"] + ["scans"] * (ACTIVE == CUDA))
def test_interpreted_and_compiled_programs_give_the_same_bits(family, tmp_path):
    interpreted = fingerprints(UNCOMPILED, tmp_path, family)
    before = entries(tmp_path)
    assert ACTIVE == OPENCL or not before  # OpenCL always compiles sums and inexact functions.
    assert fingerprints("compiled", tmp_path, family) == interpreted
    assert len(entries(tmp_path)) > len(before)


def test_processes_share_a_cache(tmp_path):
    cache = tmp_path / "not" / "made"
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(fingerprints, ["compiled"] * 3, [cache] * 3))
    files = {path: path.stat().st_ino for path in entries(cache)}
    assert results == [fingerprints("compiled", cache)] * 3
    assert files and files == {path: path.stat().st_ino for path in entries(cache)}


DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: data[: len(data) // 2] + b"\x55" * (len(data) - len(data) // 2),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_replaced(damage, tmp_path):
    wanted = fingerprints("compiled", tmp_path)
    damaged = {path: DAMAGE[damage](path.read_bytes()) for path in entries(tmp_path)}
    for path, data in damaged.items():
        path.write_bytes(data)
    assert fingerprints("compiled", tmp_path) == wanted
    assert any(path.read_bytes() != data for path, data in damaged.items())


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()  # Permissions would not stop root.
    assert fingerprints("compiled", tmp_path / "file" / "cache") == fingerprints(UNCOMPILED, tmp_path)
