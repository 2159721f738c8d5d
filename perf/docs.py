"""Keeps each group's section of docs/performance.md, between its two markers, up to date."""

import re
from collections.abc import Sequence
from pathlib import Path

from perf.measurement import Measurement

PAGE = Path(__file__).resolve().parent.parent / "docs" / "performance.md"


def _section(group: str) -> re.Pattern[str]:
    return re.compile(f"(?<=<!-- bench:{group} -->).*?(?=<!-- /bench:{group} -->)", re.DOTALL)


def has_section(group: str) -> bool:
    return PAGE.is_file() and _section(group).search(PAGE.read_text(encoding="utf-8")) is not None


def write_section(group: str, text: str, measurements: Sequence[Measurement]) -> None:
    from perf.plot import draw  # Only this needs matplotlib.

    image = PAGE.with_name(f"performance-{group}.svg")
    draw(measurements, image)
    body = f"\n\n![Speed relative to the best peer of each case]({image.name})\n\n{text}\n\n"
    PAGE.write_text(_section(group).sub(lambda _: body, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
