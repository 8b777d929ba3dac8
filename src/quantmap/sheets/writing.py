"""Writing tables that are safe to open in a spreadsheet."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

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


def as_tsv(table: "pd.DataFrame", separator: str = "\t") -> str:
    options = {"index": False, "float_format": "%.6g", "lineterminator": "\n"}
    return str(_inert(table).to_csv(sep=separator, **options))


def check_suffix(path: Path) -> None:
    if (suffix := path.suffix.lower()) in _OTHER_FORMATS:
        raise QuantmapError(
            f"{path}: {suffix} files are not written; use .tsv, .csv, .xlsx, .parquet or .json"
        )


def as_json(table: "pd.DataFrame") -> str:
    return str(table.to_json(orient="records", force_ascii=False))


def write_table(table: "pd.DataFrame", path: Path) -> None:
    """In the format that the file's name says: TSV, unless it is CSV, xlsx, Parquet or JSON."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx" and (len(table) >= XLSX_ROWS or table.shape[1] > XLSX_COLUMNS):
        raise QuantmapError(f"{path}: the table does not fit in xlsx; write TSV or Parquet")
    with storage.writing_file(path) as draft:
        if suffix == ".parquet":
            table.to_parquet(draft, index=False)
        elif suffix == ".xlsx":
            with draft.open("wb") as file:
                _inert(table, _for_xlsx).to_excel(file, index=False, engine="openpyxl")
        elif suffix == ".json":
            draft.write_text(as_json(table) + "\n", encoding="utf-8")
        else:
            draft.write_text(as_tsv(table, "," if suffix == ".csv" else "\t"), encoding="utf-8")


def read_written(path: Path, rows: int | None = None) -> "pd.DataFrame":
    """A table as `write_table` wrote it. Any other file gives an empty one, or nonsense."""
    import pandas as pd

    suffix = path.suffix.lower()
    try:
        if suffix == ".parquet":
            return pd.read_parquet(path)
        if suffix == ".xlsx":
            (only,) = pd.read_excel(path, None, nrows=rows).values()
            return only
        if suffix == ".json":
            return pd.DataFrame(storage.read_json(path))
        return pd.read_csv(path, sep="," if suffix == ".csv" else "\t", nrows=rows)
    except Exception:  # each library fails in many ways on a file that is not its own
        return pd.DataFrame()


def holds_table(path: Path, table: "pd.DataFrame") -> bool:
    """Whether the file holds this very table, to the digits that are written."""
    with tempfile.TemporaryDirectory() as folder:
        write_table(table, fresh := Path(folder, path.name))
        return as_tsv(read_written(path)) == as_tsv(read_written(fresh))


def _for_xlsx(text: str) -> str:
    """XML cannot hold a control character, so xlsx has this spelling for one."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", lambda m: f"_x{ord(m[0]):04X}_", text)


def _inert(table: "pd.DataFrame", spell: Callable[[str], str] = str) -> "pd.DataFrame":
    """With no text that a spreadsheet would run. `read_sheet` takes the apostrophe off again."""

    def as_text(value: Any) -> Any:
        return re.sub(f"^{FORMULA}", "'", spell(value)) if isinstance(value, str) else value

    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = {name: texts[name].map({v: as_text(v) for v in texts[name].unique()}) for name in texts}
    return table.assign(**safe).rename(columns=as_text)
