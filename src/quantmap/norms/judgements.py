"""The judgements of a sheet in the one shape that every layout is brought to."""

from dataclasses import dataclass, field, replace

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.norms.votes import BLANKS, LABELS, NONE, NUMBER, TRUTHS
from quantmap.sheets.sheet import Row, Sheet

MOST_PAIRS = 5_000_000
_WORDS = {*LABELS, *TRUTHS}
NAME_COLUMNS = "say which is which with --concept-column, --feature-column and --value-column"


@dataclass(frozen=True)
class Judgements:
    """The sheet's columns are the concept, the feature, any stated share, and then the votes."""

    sheet: Sheet
    in_percent: bool = False
    notices: list[str] = field(default_factory=list)
    headings: Row | None = None  # a first row that was taken as data, but may be a header


def check_size(name: str, pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise QuantmapError(f"{name}: {pairs:,} pairs are over the limit of {MOST_PAIRS:,}")


def is_value(cell: str) -> bool:
    return cell.lower() in _WORDS or NUMBER.fullmatch(cell.lower()) is not None


def share_of_values(body: Sheet, column: int, words_only: bool = False) -> float:
    """Of a column's filled cells, judged by a sample. NaN if it has none."""
    codes = body.codes[:, column]
    cells = body.texts[codes[codes != 0][:: 1 + np.count_nonzero(codes) // 200]]
    filled = [text for cell in cells if (text := cell.lower()) not in BLANKS]
    if words_only and not set(filled) & (_WORDS - {NONE}):  # it may stand for a skipped trial
        filled = [text for text in filled if text != NONE]
    hits = sum(text in _WORDS if words_only else is_value(text) for text in filled)
    return hits / len(filled) if filled else np.nan


def arranged(body: Sheet, keys: list[int], share: list[int], votes: list[int]) -> Sheet:
    codes = body.codes[:, [*keys, *(share or keys[:1]), *votes]]
    codes[:, 2] *= len(share)
    return replace(body, codes=codes)
