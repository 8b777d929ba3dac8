"""Writing tables that are safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.sheets.reading import FORMULA

if TYPE_CHECKING:
    import pandas as pd


XLSX_ROWS = 1 << 20


def as_tsv(table: "pd.DataFrame", separator: str = "\t") -> str:
    options = {"index": False, "float_format": "%.6g", "lineterminator": "\n"}
    return str(_inert(table).to_csv(sep=separator, **options))


def write_table(table: "pd.DataFrame", path: Path) -> None:
    """In the format that the file's name says: TSV, unless it is CSV, xlsx or Parquet."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx" and len(table) >= XLSX_ROWS:
        raise QuantmapError(f"{len(table):,} rows do not fit in xlsx; write TSV or Parquet")
    with storage.writing_file(path) as draft:
        if suffix == ".parquet":
            table.to_parquet(draft, index=False)
        elif suffix == ".xlsx":
            _inert(table).to_excel(draft, index=False, engine="openpyxl")
        else:
            draft.write_text(as_tsv(table, "," if suffix == ".csv" else "\t"), encoding="utf-8")


def _inert(table: "pd.DataFrame") -> "pd.DataFrame":
    """With no text that a spreadsheet would run. `read_sheet` takes the apostrophe off again."""

    def as_text(value: Any) -> Any:
        return re.sub(f"^{FORMULA}", "'", value) if isinstance(value, str) else value

    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = {name: texts[name].map({v: as_text(v) for v in texts[name].unique()}) for name in texts}
    return table.assign(**safe).rename(columns=as_text)
