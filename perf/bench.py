"""Times jfire beside NumPy, PyTorch, JAX and, if named, ArrayFire, and checks that their results agree."""

import argparse
import os
import re
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from perf import docs, machine
from perf.case import Case, Tier
from perf.groups import GROUPS
from perf.libraries import PEERS
from perf.measurement import measure
from perf.native import measure_bandwidth
from perf.report import Table, summary
from perf.worker import Worker


def _peers(text: str) -> list[str]:
    names = [] if text == "none" else text.split(",")
    if not set(names) <= set(PEERS):
        raise argparse.ArgumentTypeError(f"expected none, or some of {','.join(PEERS)}")
    return [name for name in PEERS if name in names]


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m perf.bench", description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=Path("build/release"), help="CMake build folder (default: %(default)s)")
    add("--group", action="append", choices=GROUPS, help="run this group; may be repeated (default: all)")
    add(
        "--filter", type=_pattern, metavar="REGEX", help="run the cases that match as 'GROUP CASE', such as 'heat.*f64'"
    )
    add(
        "--quick", dest="tier", action="store_const", const=Tier.QUICK, help="fewer cases and repeats; no torch.compile"
    )
    add("--all", dest="tier", action="store_const", const=Tier.ALL, help="each call in every layout and size")
    add("--list", action="store_true", help="print the chosen cases and stop")
    add("--peers", type=_peers, default=list(PEERS), help=f"none, or some of {','.join(PEERS)} (default: all)")
    add("--library", type=Path, help="time this in place of the build folder's libjfire.so")
    add("--arrayfire", type=Path, metavar="LIBRARY", help="also time this libafcpu.so")
    add("--scale", type=float, default=1.0, help="multiply the number of elements by this (default: 1)")
    add("--write-docs", action="store_true", help="update the tables and plots of docs/performance.md")
    parser.set_defaults(tier=Tier.STANDARD)
    arguments = parser.parse_args()
    arguments.group = arguments.group or list(GROUPS)

    if not arguments.scale > 0:
        parser.error("--scale must be positive")
    for path in filter(None, (arguments.library, arguments.arrayfire)):
        if not path.is_file():
            parser.error(f"{path} is not a file")
    if arguments.tier == Tier.QUICK:
        arguments.peers = [name for name in arguments.peers if name != "torch.compile"]
    if arguments.write_docs:
        if arguments.filter or arguments.scale != 1 or arguments.peers != list(PEERS):
            parser.error("--write-docs records whole groups: leave out --filter, --scale, --peers and --quick")
        for group in arguments.group:
            if not docs.has_section(group):
                parser.error(f"{docs.PAGE} lacks the markers <!-- bench:{group} --> and <!-- /bench:{group} -->")
    return arguments


def _built(build: Path, name: str) -> Path:
    """The copy nearest the top of the build folder, which may also hold test installations."""
    found = min(build.rglob(name), key=lambda path: len(path.parts), default=None)
    if found is None:
        sys.exit(f"{name} is not under {build}: build the project first, or name its folder with --build")
    return found


def _select(arguments: argparse.Namespace) -> dict[str, list[Case]]:
    pattern = arguments.filter or re.compile("")
    selected = {}
    for group in arguments.group:
        cases = GROUPS[group].cases(arguments.scale)
        if chosen := [
            case for case in cases if case.tier <= arguments.tier and pattern.search(f"{group} {case.label}")
        ]:
            selected[group] = chosen
    if not selected:
        sys.exit(f"no case matches {pattern.pattern!r}: --list shows the cases, and --all has more")
    return selected


def _paths(arguments: argparse.Namespace) -> dict[str, Path]:
    paths = {
        "jfire": arguments.library or _built(arguments.build, "libjfire.so"),
        "helper": _built(arguments.build, "libjfire_perf.so"),
        "arrayfire": arguments.arrayfire,
    }
    return {name: path.resolve() for name, path in paths.items() if path}


def _run(arguments: argparse.Namespace, selected: dict[str, list[Case]]) -> bool:
    """Prints a table for each group. False if any case failed."""
    paths = _paths(arguments)
    cases = [case for group in selected.values() for case in group]
    names = ["jfire", *arguments.peers, *(["arrayfire"] if arguments.arrayfire else [])]
    names = [name for name in names if any(name not in case.skips for case in cases)]
    bandwidths = measure_bandwidth(paths["helper"]) if any(case.traffic for case in cases) else {}
    passed = True
    with ExitStack() as stack:
        workers = {name: stack.enter_context(closing(Worker(name, paths))) for name in names}
        setting = machine.describe(bandwidths, {name: worker.version for name, worker in workers.items()})
        print(setting)
        for group, cases in selected.items():
            start = time.monotonic()
            patience = GROUPS[group].patience / (3 if arguments.tier == Tier.QUICK else 1)
            table = Table(GROUPS[group], cases, names, bandwidths)
            print(f"\n{table.header()}", flush=True)
            measurements = []
            for case in cases:
                measurements.append(measure(group, arguments.scale, patience, case, workers))
                print(table.row(measurements[-1]), flush=True)
            print(f"\n{summary(measurements)}\nThe group {group} took {time.monotonic() - start:.0f} s.")

            if any(measurement.failed for measurement in measurements):
                passed = False
            elif arguments.write_docs:
                rows = "\n".join([table.header(), *map(table.row, measurements)])
                text = "\n\n".join([summary(measurements), rows, GROUPS[group].note, setting])
                docs.write_section(group, text, measurements)
    return passed


def main() -> int:
    arguments = _parse_arguments()
    selected = _select(arguments)
    if arguments.list:
        print("\n".join(f"{group} {case.label}" for group, cases in selected.items() for case in cases))
        return 0
    # No pool of compiler processes competes with the timings.
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
    return 0 if _run(arguments, selected) else 1


if __name__ == "__main__":
    sys.exit(main())
