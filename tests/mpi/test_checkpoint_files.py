"""Checkpoints as files: between runs on different numbers of ranks, to and from h5py, and after a kill."""

import os
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("JFIRE_LIBRARY", ROOT / "build/release/libjfire.so")).parent
# In the order of af_dtype.
TYPES = ["f4", "c8", "f8", "c16", "?", "i4", "u4", "u1", "i8", "u8", "i2", "u2", "f2", "i1"]


def command(ranks, *arguments):
    return list(map(str, [ROOT / "scripts/on-ranks", ranks, BUILD / "tests/mpi/checkpoint_program", *arguments]))


def run(ranks, *arguments, status=0):
    result = subprocess.run(command(ranks, *arguments), capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == status, result.stdout + result.stderr
    assert "HDF5-DIAG" not in result.stderr
    return result.stdout


def checked_step(path, n):
    with h5py.File(path) as file:
        u = file["arrays/u"][...].T
        step = file["numbers/step"][()]
        assert file.attrs["jfire_checkpoint"] == 1
    i, j = np.indices((n, n + 1))
    np.testing.assert_array_equal(u, i + 1000.0 * j + step, strict=True)
    return step


def test_a_run_continues_on_other_numbers_of_ranks(tmp_path):
    path = tmp_path / "state.h5"
    for step, ranks in enumerate([4, 1, 3, 2], start=1):
        run(ranks, "count", path, 5, step)
        assert checked_step(path, 5) == step


def test_every_type_comes_from_h5py_and_returns(tmp_path):
    values = np.random.default_rng(1).integers(0, 9, (2, 1, 5, 3)) * 1.5
    arrays = {name: (values * (1 + 2j) if name[0] == "c" else values).astype(name) for name in TYPES}
    with h5py.File(tmp_path / "in.h5", "w") as file:
        file.attrs["jfire_checkpoint"] = 1
        for name, array in arrays.items():
            file[f"arrays/é%2F100%25 {name}"] = array
    output = run(3, "copy", tmp_path / "in.h5", tmp_path / "out.h5", *(f"é/100% {name}" for name in TYPES))
    assert [line for line in output.splitlines() if "type" in line] == [f"type {i}" for i in range(len(TYPES))]
    with h5py.File(tmp_path / "out.h5") as file:
        for name, array in arrays.items():
            np.testing.assert_array_equal(file[f"arrays/é%2F100%25 {name}"][...], array, strict=True)


@pytest.mark.parametrize(
    ("version", "data", "cause"),
    [
        (None, np.ones(3), "not a finished checkpoint"),
        (2, np.ones(3), "has version 2"),
        (1, "text", "no array type"),
        (1, np.ones((2,) * 5), "5 axes"),
    ],
)
def test_foreign_files_are_refused_on_all_ranks(tmp_path, version, data, cause):
    with h5py.File(tmp_path / "in.h5", "w") as file:
        file["arrays/u"] = data
        if version:
            file.attrs["jfire_checkpoint"] = version
    assert run(2, "copy", tmp_path / "in.h5", tmp_path / "out.h5", "u", status=1).count(cause) == 2


def test_killed_ranks_leave_the_previous_checkpoint(tmp_path):
    path, n = tmp_path / "state.h5", 1000
    run(1, "count", path, n, 1)
    for _ in range(20):  # A kill may fall between two writes.
        with subprocess.Popen(command(2, "count", path, n, 10**4), stdout=subprocess.PIPE, text=True) as job:
            ranks = [int(job.stdout.readline().split()[1]) for _ in range(2)]
            while job.poll() is None and not any(tmp_path.glob("*.partial")):
                time.sleep(0.001)
            for rank in ranks:
                os.kill(rank, signal.SIGKILL)
        step = checked_step(path, n)
        if any(tmp_path.glob("*.partial")):
            break
    assert any(tmp_path.glob("*.partial"))
    run(3, "count", path, n, int(step) + 1)
    assert checked_step(path, n) == step + 1
