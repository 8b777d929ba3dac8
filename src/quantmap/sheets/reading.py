"""Reading a table as people save it, or a DataFrame, into a `Sheet`."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.files.lfs import check_fetched
from quantmap.sheets.sheet import Sheet

MOST_BYTES, MOST_ROWS, MOST_CELLS = 200 << 20, 5_000_000, 60_000_000
MODEL_LABELLED_MARK = "# Model-labelled"  # as the first line, marks every label in the file
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = r"(?='*[=+@-])"
DATA_FRAME = "the DataFrame"


def read_sheet(source: Any, encoding: str = "utf-8", sheet: str | None = None) -> Sheet:
    """`source` is a path or a DataFrame. `sheet` names one of a workbook's."""
    if hasattr(source, "iloc"):
        return _tidy(DATA_FRAME, *_frame(source, DATA_FRAME), is_escaped=False)
    path, suffix = source, source.suffix.lower()
    if not path.is_file():
        raise QuantmapError(f"{path}: no such file")
    check_fetched(path)
    if path.stat().st_size > MOST_BYTES:
        raise QuantmapError(f"{path} is over the limit of {MOST_BYTES >> 20} MB for a table")
    if suffix in (".xls", ".ods", ".numbers"):
        raise QuantmapError(f"{path}: {suffix} files are not read; save it as xlsx or CSV")
    if suffix not in (".xlsx", ".parquet"):
        return _delimited(path, encoding)
    try:
        coded = _coded(_xlsx(path, sheet), path) if suffix == ".xlsx" else _parquet(path)
    except QuantmapError:
        raise
    except Exception as error:  # each library fails in many ways on a damaged file
        raise QuantmapError(f"{path} cannot be read as {suffix[1:]}: {error}") from None
    return _tidy(str(path), *coded, is_escaped=suffix == ".xlsx")


def _coded(rows: Iterator[Sequence[str]], name: object) -> tuple[list[str], np.ndarray]:
    """The distinct texts, and each cell's place among them."""
    places: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    cells, lengths = [np.zeros(0, np.int32)], [np.zeros(0, int)]
    while some := list(islice(rows, 500)):
        lengths.append(np.fromiter(map(len, some), int, len(some)))
        found = map(places.__getitem__, chain.from_iterable(some))
        cells.append(np.fromiter(found, np.int32, lengths[-1].sum()))
    widths = np.concatenate(lengths)
    _check_size(name, len(widths), width := widths.max(initial=1))
    codes = np.zeros((len(widths), width), np.int32)
    codes[np.arange(width) < widths[:, None]] = np.concatenate(cells)
    return list(places), codes


def _check_size(name: object, rows: int, columns: int = 1) -> None:
    if rows > MOST_ROWS or rows * columns > MOST_CELLS:
        raise QuantmapError(
            f"{name} has {rows:,} rows, and is over the limit of {MOST_ROWS:,} rows or "
            f"{MOST_CELLS:,} cells for a table"
        )


def _tidy(
    name: str, given: list[str], codes: np.ndarray, lines: Any = None, is_escaped: bool = True
) -> Sheet:
    """Without stray spaces, empty rows, comments or an empty margin."""
    texts = np.array(list(map(str.strip, given)), object)
    starts = texts.astype("U1")
    for code in np.flatnonzero(starts == "'") if is_escaped else ():
        texts[code] = re.sub(f"^'{FORMULA}", "", texts[code])
    if (starts[1:] == "").any():
        codes = np.where((starts == "")[codes], 0, codes)
    sheet = Sheet(name, texts, codes, np.arange(len(codes)) + 1 if lines is None else lines)
    kept, is_marked = sheet.widths > 0, (starts == "#")[codes[:, 0]]
    top = np.argmax(np.append(kept & ~is_marked, True))
    for number in np.flatnonzero(is_marked).tolist():
        kept[number] = not _is_comment(sheet.row(number).cells, is_on_top=bool(number < top))
    if not kept.any():
        raise QuantmapError(f"{name} has no rows")
    is_model_labelled = "".join(sheet.row(0).cells).lower().startswith(MODEL_LABELLED_MARK.lower())
    codes = codes[kept]
    margin = codes.any(axis=0).argmax()
    return Sheet(name, texts, codes[:, margin:], sheet.lines[kept], is_model_labelled)


def _is_comment(cells: list[str], is_on_top: bool) -> bool:
    """`#` opens a comment, unless it heads a column of row numbers or starts a name in the data."""
    if cells[0] == "#" and len(cells) > 2:
        return False
    return cells[0].startswith("# ") or is_on_top or len(cells) == 1


def _delimited(path: Path, encoding: str) -> Sheet:
    try:
        text = path.read_text(encoding=encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise QuantmapError(
            f"{path} is not {encoding} text. Save it as UTF-8 or xlsx, or set its encoding"
        ) from None
    except LookupError:
        raise QuantmapError(f"unknown encoding {encoding!r}; try utf-8 or cp1252") from None
    _check_size(path, text.count("\n"))
    # The separator is the one on most lines. A comma comes last: it may be a decimal mark.
    start = "\n".join(line for line in text.split("\n", 500)[:500] if not line.startswith("#"))
    head = re.sub(r'(?<![^\t;|,\n])(?:"[^"]*")+', "", start).split("\n")  # without quoted text
    lines_with = {mark: sum(mark in line for line in head) for mark in "\t;|,"}
    most = max(lines_with.values())
    separator = next(mark for mark in lines_with if lines_with[mark] >= 0.6 * most) if most else " "
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a context may be a whole text
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        texts, codes = _coded(reader, path)
    except csv.Error as error:
        raise QuantmapError(f"{path}, line {reader.line_num}: {error}") from None
    lines = np.arange(len(codes)) + 1
    if reader.line_num > len(codes) or texts[-1].endswith("\n"):  # some cells span lines
        breaks = np.array([each.count("\n") for each in texts])[codes]
        lines += breaks.sum(axis=1).cumsum() - breaks.sum(axis=1)
        full = int(np.median(np.count_nonzero(codes, axis=1))) - 1
        for row, column in np.argwhere(breaks):
            _, *rest = texts[codes[row, column]].split("\n")
            is_last = row == len(codes) - 1 and not rest[-1] and not text.rstrip().endswith('"')
            if is_last or any(line.count(separator) >= max(1, full) for line in rest):
                raise QuantmapError(f"{path}, line {lines[row]}: a quotation mark is not closed")
    return _tidy(str(path), texts, codes, lines)


def _xlsx(path: Path, wanted: str | None) -> Iterator[list[str]]:
    import openpyxl

    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    try:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write a wrong size
        filled = [s for s in book.worksheets if any(v is not None for r in s.values for v in r)]
        chosen = [s for s in filled if (wanted or s.title).lower() == s.title.lower()]
        if filled and len(chosen) != 1:
            problem = f"no sheet named {wanted}" if wanted else "several sheets"
            titles = ", ".join(sheet.title for sheet in filled)
            raise QuantmapError(f"{path} has {problem}; choose one of {titles} with --sheet")
        for sheet in chosen:
            yield from (list(map(_shown, row)) for row in sheet.iter_rows())
    finally:
        book.close()


def _shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{cell.value * 100:.12g}%"
    return "" if cell.value is None else str(cell.value)


def _parquet(path: Path) -> tuple[list[str], np.ndarray]:
    import pandas as pd
    import pyarrow.parquet as pq

    about = pq.read_metadata(path)
    _check_size(path, about.num_rows, about.num_columns)
    return _frame(pd.read_parquet(path), path)


def _frame(table: Any, name: object) -> tuple[list[str], np.ndarray]:
    import pandas as pd

    if table.ndim == 1 or not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(allow_duplicates=True)
        table = table.rename(columns={"index": "", "level_0": ""})
    _check_size(name, *table.shape)
    places: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    codes = np.zeros((len(table) + 1, max(1, table.shape[1])), np.int32)

    def code(values: Iterable[Any]) -> np.ndarray:
        return np.array([*(places[str(value)] for value in values), 0], np.int32)

    headings = (" ".join(map(str, c)) if isinstance(c, tuple) else c for c in table.columns)
    codes[0, : table.shape[1]] = code(headings)[:-1]
    for column in range(table.shape[1]):
        found, distinct = pd.factorize(table.iloc[:, column])  # a missing value is -1
        codes[1:, column] = code(distinct)[found]
    return list(places), codes
