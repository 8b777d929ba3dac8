"""The type of each feature, such as colour or function, from a column of a table."""

from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.language.names import normalise, without_mcrae_prefix
from quantmap.sheets.reading import FEATURE, Sheet, read_sheet

TYPE = ("feature_type", "type", "br_label")  # the last is McRae's


def feature_types(sheet: Sheet) -> dict[str, str]:
    """Empty if the sheet has no such column. A feature's first type stands."""
    types: dict[str, str] = {}
    _, columns, rows = sheet.find_header(FEATURE, TYPE) or (None, [], [])
    for row in rows:
        feature, kind = normalise(row.cell(columns[0])), row.cell(columns[1]).lower()
        if kind:
            types.setdefault(feature, kind)
            types.setdefault(without_mcrae_prefix(feature), kind)
    return types


def read_feature_types(path: Path) -> dict[str, str]:
    if not (types := feature_types(read_sheet(path))):
        raise QuantmapError(f"{path} has no columns named feature and type (or BR_Label)")
    return types
