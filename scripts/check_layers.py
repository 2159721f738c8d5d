"""Checks that each C or C++ file includes only from its own folder and from those listed before it.

usage, in the repository's root: check_layers.py FILE...
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = (
    "include",
    "core",
    "core/views",
    "core/expr",
    "core/ops",
    "linalg",
    "sparse",
    "signal",
    "image",
    "interop",
    "capi",
    "cmake",
    "apps",
    "perf",
    "tests",
)
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def layer_of(path: Path) -> str:
    """The innermost listed folder that holds the file."""
    for folder in map(str, path.parents):
        if folder in LAYERS:
            return folder
    sys.exit(f"{path}: its folder is not among the layers in scripts/check_layers.py")


def included_by(source: Path) -> Iterator[tuple[int, Path]]:
    """The line number and path of each of the project's files that the source includes."""
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), start=1):
        if match := INCLUDE.match(line):
            candidates = (Path(os.path.normpath(folder / match[1])) for folder in (source.parent, Path()))
            if header := next(filter(Path.is_file, candidates), None):
                yield number, header


def violations(source: Path) -> Iterator[str]:
    user = layer_of(source)
    for number, header in included_by(source):
        used = layer_of(header)
        if LAYERS.index(used) > LAYERS.index(user):
            yield f"{source}:{number}: {user} may not use {used} ({header})"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit("\n".join(message for name in sys.argv[1:] for message in violations(Path(name))) or None)
