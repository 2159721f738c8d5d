"""The docs' examples are excerpts of programs that are built and run.

A line `<!-- from PATH -->` above a code block says that the block is a run of lines from that file, less their common
indentation. A page that does this for one block does it for all its blocks in that language.
"""

import re
from pathlib import Path
from textwrap import dedent

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- from (\S+) -->\n+)?```(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def is_excerpt(code, source):
    wanted, lines = code.splitlines(), source.splitlines()
    runs = ("\n".join(lines[start : start + len(wanted)]) for start in range(len(lines)))
    return bool(wanted) and dedent("\n".join(wanted)) in map(dedent, runs)


def faults(page, root):
    blocks = list(BLOCK.finditer(page))
    languages = {block[2] for block in blocks if block[1]}
    for block in blocks:
        path, language, code = block.groups()
        line = page.count("\n", 0, block.start()) + 1
        if not path:
            if language in languages:
                yield f"line {line}: the example names no file"
        elif not is_excerpt(code, (root / path).read_text()):
            yield f"line {line}: the example is not in {path}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_match_their_files(page):
    assert list(faults(page.read_text(), ROOT)) == []


def test_drift_is_noticed(tmp_path):
    (tmp_path / "a.c").write_text("{\n  one;\n\n  two;\n  three;\n}\n")

    def count(*codes, rest=""):
        page = "".join(f"<!-- from a.c -->\n```c\n{code}```\n" for code in codes)
        return len(list(faults(page + rest, tmp_path)))

    assert count("one;\n\ntwo;\n", rest="```sh\nmake\n```\n") == 0
    assert count("one;\n\nthree;\n", "tw\n", "") == 3
    assert count("two;\n", rest="```c\nfour;\n```\n") == 1
