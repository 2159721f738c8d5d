"""Prints the tables of docs/mpi.md: the stencil step beside its peers, and the model of weak scaling.

usage: python -m perf.mpi_stencil PROGRAM [CELLS...]
"""

import json
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

ON_RANKS = Path(__file__).parents[1] / "scripts" / "on-ranks"
NUMPY = (sys.executable, "-m", "perf.mpi_numpy")
ROUNDS = 5
REPEATS = 3

BLOCK = 128
LATENCY_MS = 2e-3
BYTES_PER_MS = 1e6


def run(ranks: int, threads: int, *command: object) -> dict[str, Any]:
    settings = {"OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "false", "KOKKOS_DISABLE_WARNINGS": "1"}
    words = list(map(str, (ON_RANKS, ranks, *command)))
    output = subprocess.run(words, env=os.environ | settings, check=True, stdout=subprocess.PIPE, text=True).stdout
    return dict(json.loads(output.splitlines()[-1]))


def compare(program: str, cells: int) -> float:
    """Prints a row, and returns the milliseconds for each cell of a rank."""
    sizes = (cells, max(2, 2**24 // cells**3), ROUNDS)
    rows = [(run(2, 1, program, *sizes), run(1, 2, program, *sizes), run(2, 1, *NUMPY, *sizes)) for _ in range(REPEATS)]
    if len({checksum for row in rows for result in row for checksum in result["checksums"]}) != 1:
        sys.exit(f"The results differ for {cells} cells.")
    ours, hand, threads, numpy, memory = (
        statistics.median(row[column][key] for row in rows)
        for column, key in [(0, "jfire"), (0, "hand"), (1, "jfire"), (2, "numpy"), (0, "memory")]
    )
    others = " | ".join(f"{time:.3g} ({time / ours:.2f})" for time in (hand, numpy, threads))
    print(f"| {cells}^3 | {ours:.3g} | {others} | {memory:.2f} |", flush=True)
    return float(ours / (cells**3 / 2))


def model(program: str, per_cell: float) -> None:
    """A rank of a periodic cube has all its neighbours with 3 along each side, so traffic is measured up to there."""
    alone = per_cell * BLOCK**3
    measured = {side: run(side**3, 1, program, BLOCK * side, 1, 1, side, side, side) for side in (1, 2, 3)}
    print(f"\nBlocks of {BLOCK}^3; one rank takes {alone:.3g} ms\n")
    print("| Ranks | Messages | Bytes | Allreduces | Model, ms | Efficiency |\n|--:|--:|--:|--:|--:|--:|")
    for side in (1, 2, 3, 4, 6, 10):
        messages, size, allreduces = (measured[min(side, 3)][key] for key in ("messages", "bytes", "allreduces"))
        hops = messages + allreduces * 2 * math.ceil(math.log2(side**3))
        time = alone + hops * LATENCY_MS + size / BYTES_PER_MS
        print(f"| {side**3:,} | {messages} | {size:,} | {allreduces} | {time:.3g} | {alone / time:.0%} |")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("| Grid | jfire | By hand | mpi4py | 1 rank, 2 threads | Memory |\n|---|--:|--:|--:|--:|--:|")
    costs = [compare(sys.argv[1], int(extent)) for extent in sys.argv[2:] or (64, 128, 256)]
    if len(sys.argv) == 2:
        model(sys.argv[1], costs[-1])
