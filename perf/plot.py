"""The plot of a group: jfire's speed relative to the best peer of each case."""

import statistics
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from perf.measurement import Measurement

_FASTER, _SLOWER, _INK = "#2a6fb0", "#c8553d", "#444444"


def draw(measurements: Sequence[Measurement], path: Path) -> None:
    rows = sorted((m.speedup, m.case.label, m.best_peer) for m in measurements if m.speedup is not None)
    ratios = [ratio for ratio, _, _ in rows]
    mean = statistics.geometric_mean(ratios)

    figure = Figure(figsize=(8, 1.1 + 0.2 * len(rows)), layout="constrained")
    axes = figure.subplots()
    colours = [_FASTER if ratio >= 1 else _SLOWER for ratio in ratios]
    axes.barh([label for _, label, _ in rows], [ratio - 1 for ratio in ratios], left=1, height=0.7, color=colours)
    for y, (ratio, _, peer) in enumerate(rows):
        text = f"{ratio:.2f}x {peer}"
        axes.annotate(text, (max(ratio, 1), y), (4, 0), textcoords="offset points", va="center", size=8, color=_INK)
    axes.axvline(1, color=_INK, linewidth=1)

    low, high = min(1, *ratios), max(2, *ratios)
    axes.set_xscale("log")
    axes.set_xlim(low / 1.1, high * (high / low) ** 0.3)
    axes.set_ylim(-0.7, len(rows) - 0.3)
    axes.xaxis.set_major_locator(LogLocator(base=2, numticks=12))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}x"))
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)
    axes.set_xlabel("Best peer's time / jfire's time (higher is better)", size=9)
    axes.set_title(f"jfire against the best peer of each case: geometric mean {mean:.2f}x", loc="left", size=11)
    # Without a date and with fixed ids, the file changes only where the figures do.
    with matplotlib.rc_context({"svg.hashsalt": "jfire", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
