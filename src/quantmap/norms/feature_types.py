"""The type of each feature, such as colour or function, from a column of a table."""

from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.language.names import normalise, without_mcrae_prefix
from quantmap.sheets.reading import read_sheet
from quantmap.sheets.sheet import FEATURE, Sheet

TYPE = ("feature_type", "type", "br_label")  # the last is McRae's


def feature_types(sheet: Sheet) -> dict[str, str]:
    """Empty if the sheet has no such column. A feature's first type stands."""
    types: dict[str, str] = {}
    if not (found := sheet.find_header(FEATURE, TYPE)):
        return types
    for written, typed in dict.fromkeys(zip(*map(found[2].column, found[1]), strict=True)):
        feature, kind = normalise(written), typed.lower()
        if kind:
            types.setdefault(feature, kind)
            types.setdefault(without_mcrae_prefix(feature), kind)
    return types


def read_feature_types(path: Path) -> dict[str, str]:
    if not (types := feature_types(read_sheet(path))):
        raise QuantmapError(f"{path} has no columns named feature and type (or BR_Label)")
    return types
