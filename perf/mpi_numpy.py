"""The step of native/mpi_stencil.cpp in mpi4py and NumPy, with the ranks along the slowest axis.

usage: mpiexec -n RANKS python -m perf.mpi_numpy CELLS STEPS ROUNDS
"""

import json
import statistics
import sys

import numpy as np
from mpi4py import MPI
from numpy.typing import NDArray

Cube = NDArray[np.float64]
COMM = MPI.COMM_WORLD


def step(u: Cube, new: Cube, scratch: Cube) -> None:
    """Allocates nothing. The last axis is the fastest."""
    up, down = (COMM.rank + 1) % COMM.size, (COMM.rank - 1) % COMM.size
    COMM.Sendrecv(u[-2], up, recvbuf=u[0], source=down)
    COMM.Sendrecv(u[1], down, recvbuf=u[-1], source=up)
    u[:, 0], u[:, -1] = u[:, -2], u[:, 1]
    u[:, :, 0], u[:, :, -1] = u[:, :, -2], u[:, :, 1]
    low, mid, high = slice(None, -2), slice(1, -1), slice(2, None)
    np.add(u[mid, mid, low], u[mid, mid, high], out=scratch)
    for neighbours in (u[mid, low, mid], u[mid, high, mid], u[low, mid, mid], u[high, mid, mid]):
        scratch += neighbours
    scratch *= 0.125
    block = new[mid, mid, mid]
    np.multiply(u[mid, mid, mid], 0.25, out=block)
    block += scratch


def main(cells: int, steps: int, rounds: int) -> None:
    first, end = (cells * rank // COMM.size for rank in (COMM.rank, COMM.rank + 1))
    places = np.arange(first * cells**2, end * cells**2, dtype=np.uint64).reshape(-1, cells, cells)
    scratch = (places * 37 % 101 + 1).astype(np.float64)
    u = np.pad(scratch, 1)
    new = u.copy()
    times = []
    for count in [2] + [steps] * rounds:
        COMM.Barrier()
        start = MPI.Wtime()
        for _ in range(count):
            step(u, new, scratch)
            u, new = new, u
        COMM.Barrier()
        times.append((MPI.Wtime() - start) * 1e3 / count)
    terms = (u[1:-1, 1:-1, 1:-1] * 2.0**52).astype(np.uint64) * (2 * places + 1)
    checksum = COMM.allreduce(int(terms.sum())) % 2**64
    if COMM.rank == 0:
        print(json.dumps({"numpy": statistics.median(times[1:]), "checksums": [checksum]}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
