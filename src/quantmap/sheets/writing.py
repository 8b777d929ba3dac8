"""Writing tables that are safe to open in a spreadsheet."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.sheets.reading import FORMULA

if TYPE_CHECKING:
    import pandas as pd


XLSX_ROWS, XLSX_COLUMNS = 1 << 20, 1 << 14
_OTHER_FORMATS = """
    .arrow .bz2 .db .docx .feather .gz .h5 .html .jsonl .md .npy .npz .ods .pdf .pkl .rds .sqlite
    .tex .xls .xlsm .xml .xz .yaml .yml .zip .zst
    """.split()
# A signed number, alone or with its spread or interval. It names no function and no cell.
_NUMBER = r"[+-]?(?:\d+(?:[.,]\d+)*\.?|[.,]\d+)(?:[eE][+-]?\d+)?%?"
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][+-]\d{1,2})?")
_FIGURE = re.compile(rf"{_NUMBER}(?: ± {_NUMBER}| \[{_NUMBER}, {_NUMBER}\])?")


def as_tsv(table: "pd.DataFrame", separator: str = "\t") -> str:
    options = {"index": False, "float_format": "%.6g", "lineterminator": "\n"}
    return str(_inert(table).to_csv(sep=separator, **options))


def check_suffix(path: Path) -> None:
    if (suffix := path.suffix.lower()) in _OTHER_FORMATS:
        raise QuantmapError(
            f"{path}: {suffix} files are not written; use .tsv, .csv, .xlsx, .parquet or .json"
        )


def as_json(table: "pd.DataFrame") -> str:
    return str(_typed(table).to_json(orient="records", force_ascii=False))


def write_table(table: "pd.DataFrame", path: Path) -> None:
    """In the format that the file's name says: TSV, unless it is CSV, xlsx, Parquet or JSON."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx" and (len(table) >= XLSX_ROWS or table.shape[1] > XLSX_COLUMNS):
        raise QuantmapError(f"{path}: the table does not fit in xlsx; write TSV or Parquet")
    if suffix in (".xlsx", ".parquet"):  # where a cell has a type
        table = _typed(table)
    with storage.writing_file(path) as draft:
        if suffix == ".parquet":
            table.to_parquet(draft, index=False)
        elif suffix == ".xlsx":
            with draft.open("wb") as file:
                _write_xlsx(table, file)
        elif suffix == ".json":
            draft.write_text(as_json(table) + "\n", encoding="utf-8")
        else:
            draft.write_text(as_tsv(table, "," if suffix == ".csv" else "\t"), encoding="utf-8")


def _write_xlsx(table: "pd.DataFrame", file: IO[bytes]) -> None:
    import pandas as pd

    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        _inert(table, _for_xlsx).to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if cell.data_type == "e":  # openpyxl takes text such as #N/A for an error
                    cell.data_type = "s"


def _for_xlsx(text: str) -> str:
    """XML cannot hold a control character, so xlsx has this spelling for one."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", lambda m: f"_x{ord(m[0]):04X}_", text)


def _inert(table: "pd.DataFrame", spell: Callable[[str], str] = str) -> "pd.DataFrame":
    """With no text that a spreadsheet would run. `read_sheet` takes the apostrophe off again."""

    def as_text(value: Any) -> Any:
        if not isinstance(value, str) or _FIGURE.fullmatch(value):
            return value
        return re.sub(f"^{FORMULA}", "'", spell(value))

    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = {name: texts[name].map({v: as_text(v) for v in texts[name].unique()}) for name in texts}
    return table.assign(**safe).rename(columns=as_text)


def _typed(table: "pd.DataFrame") -> "pd.DataFrame":
    """Columns of numbers that were read as text become numbers again. `007` and `1,5` stay text."""
    import pandas as pd

    table = table.reset_index(drop=True)
    for place, (name, column) in enumerate(table.items()):
        if name in ("concept", "feature") or not pd.api.types.is_string_dtype(column):
            continue
        filled = column[column.notna() & (column != "")]
        if len(filled) and all(map(_PLAIN_NUMBER.fullmatch, filled.unique())):
            numbers = pd.to_numeric(filled, dtype_backend="numpy_nullable")
            table.isetitem(place, numbers.reindex(column.index))
    return table
