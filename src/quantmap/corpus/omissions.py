"""What a reader of prose leaves out of a file, so that it can be said."""

from collections import Counter
from dataclasses import dataclass, field

Line = tuple[int, str]  # with its number in the file


@dataclass
class Omissions:
    counts: Counter[str] = field(default_factory=Counter)
    first_lines: dict[str, int] = field(default_factory=dict)

    def add(self, what: str, line: int, count: int = 1) -> None:
        self.counts[what] += count
        self.first_lines[what] = min(line, self.first_lines.get(what, line))

    def __str__(self) -> str:
        return "; ".join(
            f"{what} ({count:,}, from line {self.first_lines[what]:,})"
            for what, count in self.counts.items()
        )
