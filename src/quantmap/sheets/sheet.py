"""A table of text. Each distinct text is held once, so a large table is quick to work on."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.language.names import LONGEST_NAME, normalise, too_long

HEADER_WITHIN = 30  # rows
CONCEPT = ("concept", "concepts", "exemplar", "word", "noun", "item")
FEATURE = ("feature", "features", "property", "predicate", "attribute", "trait")
ROW_NUMBERS = ("", "#", "no", "no.", "nr", "id", "index", "row", "x", "unnamed:_0", "...1")


class Row(NamedTuple):
    line: int
    cells: list[str]  # without empty ones at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def names(self) -> list[str]:
        return [normalise(cell) for cell in self.cells]


@dataclass(frozen=True)
class Sheet:
    """The rows that hold anything."""

    name: str  # for messages
    texts: np.ndarray  # stripped; the first is empty
    codes: np.ndarray  # (rows, columns), into `texts`
    lines: np.ndarray
    model_labelled: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[Row]:
        return map(self.row, range(len(self)))

    def row(self, number: int) -> Row:
        cells = self.texts[self.codes[number, : self.widths[number]]]
        return Row(int(self.lines[number]), cells.tolist())

    def rows(self, chosen: Any) -> "Sheet":
        return replace(self, codes=self.codes[chosen], lines=self.lines[chosen])

    def columns(self, chosen: Iterable[int]) -> "Sheet":
        return replace(self, codes=self.codes[:, list(chosen)])

    def column(self, number: int) -> np.ndarray:
        return np.asarray(self.texts[self.codes[:, number]])

    def counts(self, column: int) -> dict[str, int]:
        """How often each text stands in a column."""
        counts = np.bincount(self.codes[:, column])
        return dict(zip(self.texts[: len(counts)][counts > 0], counts[counts > 0], strict=True))

    @cached_property
    def widths(self) -> np.ndarray:
        filled = self.codes[:, ::-1] != 0
        return np.asarray((filled.shape[1] - filled.argmax(axis=1)) * filled.any(axis=1))

    def error(self, row: Row, message: str) -> QuantmapError:
        return QuantmapError(f"{self.name}, line {row.line}: {message}")

    def check_names(self) -> None:
        """Refuse a cell that is too long to be a concept or a feature."""
        is_long = np.fromiter(map(len, self.texts), int, len(self.texts)) > LONGEST_NAME
        for row in self.rows(is_long[self.codes].any(axis=1)) if is_long.any() else ():
            raise self.error(row, too_long(max(row.cells, key=len)))

    def find_header(self, *columns: Collection[str]) -> tuple[Row, list[int], "Sheet"] | None:
        """The first row to name each of `columns`, where it names them, and the rows below."""
        for number, row in enumerate(self.rows(slice(HEADER_WITHIN))):
            if all(set(column) & set(row.names) for column in columns):
                header, body = self.split(number)
                names = header.names
                places = [next(names.index(n) for n in column if n in names) for column in columns]
                for place in places:
                    if names.count(names[place]) > 1:
                        raise self.error(row, f"two columns are named {names[place]}")
                return header, places, body
        return None

    def split(self, number: int) -> tuple[Row, "Sheet"]:
        """This row as a header, and the rows below, without any that repeat it."""
        header, body = self.row(number), self.rows(slice(number + 1, None))
        body = body.rows((body.codes != self.codes[number]).any(axis=1))
        # R's write.table puts no heading over its row numbers.
        is_wider = len(body) and body.widths.max() == len(header.cells) + 1
        if is_wider and header.cells[0] and body.has_row_numbers(0):
            header = Row(header.line, ["", *header.cells])
        return header, body

    def has_row_numbers(self, column: int) -> bool:
        first = self.rows(slice(100)).column(column)
        return all(map(str.isdecimal, first)) and len(self.counts(column)) == len(self)

    def numbering(self, header: Row) -> list[int]:
        """The columns that only number the rows, as pandas, R and people add them."""
        names = header.names[:2]
        return [
            c for c, name in enumerate(names) if name in ROW_NUMBERS and self.has_row_numbers(c)
        ]
