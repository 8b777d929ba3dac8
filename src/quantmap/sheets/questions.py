"""The pairs that a user's table asks about: a row for each, or a grid to fill in."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from quantmap.language.names import LONGEST_NAME, too_long
from quantmap.sheets.reading import read_sheet
from quantmap.sheets.sheet import CONCEPT, FEATURE, HEADER_WITHIN, Row, Sheet


class Questions(NamedTuple):
    pairs: pd.DataFrame  # concept and feature as typed, then the user's other columns
    grid: pd.DataFrame | None = None  # as typed, with a row for each concept


def read_questions(source: Any, encoding: str = "utf-8", sheet: str | None = None) -> Questions:
    table = read_sheet(source, encoding, sheet)
    if found := table.find_header(CONCEPT, FEATURE):
        header, keys, body = found
        body.columns(keys).check_names()
        others = [c for c in range(body.codes.shape[1]) if c not in keys]
        others = [c for c in others if header.cell(c) or body.codes[:, c].any()]
        names = ["concept", "feature", *(header.cell(c) or f"column {c + 1}" for c in others)]
        return Questions(pd.DataFrame(body.texts[body.codes[:, keys + others]], columns=names))
    header, body = table.split(int(table.widths[:HEADER_WITHIN].argmax()))
    if _is_grid(header, body):
        return _grid(header, body)
    for row in table.rows(table.widths != 2):
        raise table.error(
            row, "expected two columns, a header with concept and feature, or a grid to fill in"
        )
    table.check_names()
    return Questions(pd.DataFrame(table.texts[table.codes[:, :2]], columns=["concept", "feature"]))


def _is_grid(header: Row, body: Sheet) -> bool:
    if not len(body) or len(header.cells) < 2:
        return False
    is_empty = np.mean(body.codes[:, 1 : len(header.cells)] == 0) > 0.5
    return bool(is_empty or header.names[0] in ("", *CONCEPT, *FEATURE))


def _grid(header: Row, body: Sheet) -> Questions:
    numbering = body.numbering(header)
    columns = [c for c, name in enumerate(header.cells) if c not in numbering and (name or not c)]
    names = [header.cells[column] for column in columns]
    if len(longest := max(names, key=len)) > LONGEST_NAME:
        raise body.error(header, too_long(longest))
    body.columns(columns[:1]).check_names()
    grid = pd.DataFrame(body.texts[body.codes[:, columns[1:]]], body.column(columns[0]), names[1:])
    grid = grid.T if header.names[columns[0]] in FEATURE else grid
    pairs = pd.MultiIndex.from_product([grid.index, grid.columns], names=["concept", "feature"])
    return Questions(pairs.to_frame(index=False), grid)
