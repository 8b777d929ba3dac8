"""Reading a table as people save it, into rows of text."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from quantmap.core.errors import QuantmapError
from quantmap.language.names import normalise

MOST_BYTES = 200 << 20
MODEL_LABELLED_MARK = "# Model-labelled"  # as the first line, marks every label in the file
HEADER_WITHIN = 30  # rows
CONCEPT = ("concept", "concepts", "exemplar", "word", "noun", "item")
FEATURE = ("feature", "features", "property", "predicate", "attribute")
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = r"(?='*[=+@-])"


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """The rows that hold anything, as stripped text, without empty cells at their ends."""

    path: Path
    rows: list[Row]
    model_labelled: bool

    def error(self, row: Row, message: str) -> QuantmapError:
        return QuantmapError(f"{self.path}, line {row.line}: {message}")

    def find_header(self, *columns: Collection[str]) -> tuple[Row, list[int], list[Row]] | None:
        """The first row to name each of `columns`, where it names them, and the rows below."""
        for number, row in enumerate(self.rows[:HEADER_WITHIN]):
            names = [normalise(cell) for cell in row.cells]
            found = [[names.index(name) for name in column if name in names] for column in columns]
            if all(found):
                for places in found:
                    if names.count(names[places[0]]) > 1:
                        raise self.error(row, f"two columns are named {names[places[0]]}")
                body = [below for below in self.rows[number + 1 :] if below.cells != row.cells]
                return row, [places[0] for places in found], body
        return None


def read_sheet(path: Path, encoding: str = "utf-8") -> Sheet:
    if not path.is_file():
        raise QuantmapError(f"{path}: no such file")
    if path.stat().st_size > MOST_BYTES:
        raise QuantmapError(f"{path} is over the limit of {MOST_BYTES >> 20} MB for a table")
    suffix = path.suffix.lower()
    records = _binary(path) if suffix in (".xlsx", ".parquet") else _delimited(path, encoding)
    rows: list[Row] = []
    for line, values in records:
        cells = [value.strip() for value in values]
        if suffix != ".parquet":
            cells = [
                re.sub(f"^'{FORMULA}", "", cell) if cell[:1] == "'" else cell for cell in cells
            ]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not _is_comment(cells, is_on_top=not rows):
            rows.append(Row(line, cells))
    if not rows:
        raise QuantmapError(f"{path} has no rows")
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    opening = "".join(records[0][1]).lower()
    rows = [Row(row.line, row.cells[margin:]) for row in rows]
    return Sheet(path, rows, opening.startswith(MODEL_LABELLED_MARK.lower()))


def _is_comment(cells: list[str], is_on_top: bool) -> bool:
    """`#` opens a comment, unless it heads a column of row numbers or starts a name in the data."""
    if cells[0] == "#" and len(cells) > 2:
        return False
    return cells[0].startswith("# ") or (
        cells[0].startswith("#") and (is_on_top or len(cells) == 1)
    )


def _delimited(path: Path, encoding: str) -> list[tuple[int, list[str]]]:
    try:
        text = path.read_text(encoding=encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise QuantmapError(
            f"{path} is not {encoding} text. Save it as UTF-8 or xlsx, or set its encoding"
        ) from None
    except LookupError:
        raise QuantmapError(f"unknown encoding {encoding!r}; try utf-8 or cp1252") from None
    # The separator is the one on most lines. A comma comes last: it may be a decimal mark.
    head = [line for line in text[:100_000].split("\n")[:500] if not line.startswith("#")]
    lines_with = {mark: sum(mark in line for line in head) for mark in "\t;|,"}
    separator = next(
        mark for mark in lines_with if lines_with[mark] >= 0.6 * max(lines_with.values())
    )
    if not any(lines_with.values()):
        separator = " "
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    records, line = [], 1
    try:
        for values in reader:
            if any(separator in value and "\n" in value for value in values):
                raise csv.Error("a quotation mark is not closed")
            records.append((line, values))
            line = reader.line_num + 1
    except csv.Error as error:
        raise QuantmapError(f"{path}, line {line}: {error}") from None
    return records


def _binary(path: Path) -> list[tuple[int, list[str]]]:
    try:
        rows = _xlsx(path) if path.suffix.lower() == ".xlsx" else _parquet(path)
    except QuantmapError:
        raise
    except Exception as error:  # each library fails in many ways on a damaged file
        raise QuantmapError(f"{path} cannot be read as {path.suffix[1:]}: {error}") from None
    return [(n, ["" if v is None else str(v) for v in row]) for n, row in enumerate(rows, 1)]


def _xlsx(path: Path) -> list[Iterable[Any]]:
    import openpyxl

    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    filled = {}
    for sheet in book.worksheets:
        rows = [[_shown(cell) for cell in row] for row in sheet.iter_rows()]
        if any(value is not None for row in rows for value in row):
            filled[sheet.title] = rows
    book.close()
    if len(filled) > 1:
        raise QuantmapError(f"{path} has several sheets ({', '.join(filled)}); save one alone")
    return list(next(iter(filled.values()), []))


def _shown(cell: Any) -> Any:
    is_percentage = isinstance(cell.value, int | float) and "%" in cell.number_format
    return f"{cell.value * 100:.12g}%" if is_percentage else cell.value


def _parquet(path: Path) -> list[Iterable[Any]]:
    import pandas as pd

    table = pd.read_parquet(path)
    if not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index()
    return [table.columns, *table.astype(object).where(table.notna(), None).to_numpy()]


def read_pairs(path: Path, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """Concepts and features as typed: named columns, or else the only two."""
    sheet = read_sheet(path, encoding)
    _, columns, rows = sheet.find_header(CONCEPT, FEATURE) or (None, [], sheet.rows)
    pairs = []
    for row in rows:
        if not columns and len(row.cells) != 2:
            raise sheet.error(row, "expected two columns, or a header with concept and feature")
        concept, feature = (row.cell(column) for column in columns or (0, 1))
        if not (concept and feature):
            raise sheet.error(row, "a pair needs both a concept and a feature")
        pairs.append((concept, feature))
    return pairs
