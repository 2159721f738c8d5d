"""Times jfire beside NumPy, PyTorch, JAX and, if named, ArrayFire, and checks that their results agree."""

import argparse
import os
import re
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from perf import docs, machine
from perf.case import Case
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
    add("--filter", type=_pattern, metavar="REGEX", help="run the cases that match, such as 'heat.*f64'")
    add("--peers", type=_peers, default=list(PEERS), help=f"none, or some of {','.join(PEERS)} (default: all)")
    add("--arrayfire", type=Path, metavar="LIBRARY", help="also time this libafcpu.so")
    add("--scale", type=float, default=1.0, help="multiply the number of elements by this (default: 1)")
    add("--write-docs", action="store_true", help="update the tables and plots of docs/performance.md")
    arguments = parser.parse_args()
    arguments.group = arguments.group or list(GROUPS)

    if not arguments.scale > 0:
        parser.error("--scale must be positive")
    if arguments.arrayfire and not arguments.arrayfire.is_file():
        parser.error(f"--arrayfire: {arguments.arrayfire} is not a file")
    if arguments.write_docs:
        if arguments.filter or arguments.scale != 1 or arguments.peers != list(PEERS):
            parser.error("--write-docs records whole groups: leave out --filter, --scale and --peers")
        for group in arguments.group:
            if not docs.has_section(group):
                parser.error(f"{docs.PAGE} lacks the markers <!-- bench:{group} --> and <!-- /bench:{group} -->")
    return arguments


def _built(build: Path, name: str) -> Path:
    """The copy nearest the top of the build folder, which may also hold test installations."""
    found = min(build.rglob(name), key=lambda path: len(path.parts), default=None)
    if found is None:
        sys.exit(f"{name} is not under {build}: build the project first, or name its folder with --build")
    return found.resolve()


def _select(arguments: argparse.Namespace) -> dict[str, list[Case]]:
    selected = {}
    for group in arguments.group:
        cases = GROUPS[group].cases(arguments.scale)
        if matching := [case for case in cases if not arguments.filter or arguments.filter.search(case.label)]:
            selected[group] = matching
    if not selected:
        sys.exit(f"no case matches {arguments.filter.pattern!r}")
    return selected


def main() -> int:
    arguments = _parse_arguments()
    selected = _select(arguments)
    names = ["jfire", *arguments.peers]
    paths = {"jfire": _built(arguments.build, "libjfire.so"), "helper": _built(arguments.build, "libjfire_perf.so")}
    if arguments.arrayfire:
        names.append("arrayfire")
        paths["arrayfire"] = arguments.arrayfire.resolve()
    # Compiled kernels are kept between runs, and no pool of compiler processes competes with the timings.
    os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(arguments.build.resolve() / "torchinductor"))
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")

    bandwidths = measure_bandwidth(paths["helper"])
    any_failed = False
    with ExitStack() as stack:
        workers = {name: stack.enter_context(closing(Worker(name, paths))) for name in names}
        setting = machine.describe(bandwidths, {name: worker.version for name, worker in workers.items()})
        print(setting)
        for group, cases in selected.items():
            table = Table(GROUPS[group], cases, names, max(bandwidths.values()))
            print(f"\n{table.header()}", flush=True)
            measurements = []
            for case in cases:
                measurements.append(measure(group, arguments.scale, case, workers))
                print(table.row(measurements[-1]), flush=True)
            print(f"\n{summary(measurements)}")

            failed = any(measurement.failed for measurement in measurements)
            any_failed |= failed
            if arguments.write_docs and not failed:
                rows = "\n".join([table.header(), *map(table.row, measurements)])
                text = "\n\n".join([rows, summary(measurements), GROUPS[group].note, setting])
                docs.write_section(group, text, measurements)
    return 1 if any_failed else 0


if __name__ == "__main__":
    sys.exit(main())
