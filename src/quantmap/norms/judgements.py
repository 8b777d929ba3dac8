"""Finding the judgements in a sheet: a long table, QMR's layout, a matrix, or individuals."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.language.names import normalise
from quantmap.norms.feature_types import TYPE
from quantmap.norms.individuals import INDIVIDUAL, shares_of_individuals
from quantmap.norms.layout import Layout
from quantmap.norms.votes import BLANKS, LABELS, NUMBER, TRUTHS
from quantmap.sheets.sheet import CONCEPT, FEATURE, HEADER_WITHIN, Row, Sheet

MOST_PAIRS = 5_000_000
_WORDS = {*LABELS, *TRUTHS}
_LABEL_COLUMN = re.compile(r"(quantifier|label|annotator|rater|coder|judge|judge?ment)s?_?\w{0,2}")
_NUMBER_COLUMN = re.compile(
    r"share|proportion|percent(age)?|%|count|frequency|prod_freq|value|rating|(share|value)_?\(%\)"
)
_REMARKS = re.compile(r"(remark|comment|note)s?")
_TOTALS, _MEANS = ("all", "total", "totals", "grand_total", "sum"), ("mean", "average")
NAME_COLUMNS = "say which is which with --concept-column, --feature-column and --value-column"


@dataclass(frozen=True)
class Judgements:
    """The sheet's columns are the concept, the feature, any stated share, and then the votes."""

    sheet: Sheet
    in_percent: bool = False
    notices: list[str] = field(default_factory=list)
    headings: Row | None = None  # a first row that was taken as data, but may be a header


def find_judgements(sheet: Sheet, layout: Layout) -> Judgements:
    named = layout.concept_column, layout.feature_column, layout.value_column
    concept, feature, value = ([normalise(name)] if name else [] for name in named)
    if not any(named) and (found := sheet.find_header(INDIVIDUAL)):
        return _of_individuals(*found)
    if found := sheet.find_header(concept or CONCEPT, feature or FEATURE, *filter(None, [value])):
        header, keys, body = found
        if layout.transpose:
            raise sheet.error(header, "only a matrix is transposed, and this is a long table")
        return _long(header, keys, body)
    if feature or value or (concept and not sheet.find_header(concept)):
        header = sheet.row(int(sheet.widths[:HEADER_WITHIN].argmax()))
        raise sheet.error(header, f"the headings are {', '.join(header.cells)}; {NAME_COLUMNS}")
    for number, row in enumerate(sheet.rows(slice(HEADER_WITHIN))):
        if len(row.cells) >= 2:
            header, body = _led_by_concepts(*sheet.split(number), concept or CONCEPT)
            if _is_matrix(header, body, concept or CONCEPT):
                return _matrix(header, body, layout, concept or CONCEPT)
        if len(row.cells) >= 3 and any(map(_is_value, row.cells[2:])):
            return _headless(sheet, number)
    header = sheet.row(int(sheet.widths[:HEADER_WITHIN].argmax()))
    raise QuantmapError(
        f"{sheet.name}: no norms found. Expected columns named concept, feature and quantifier; "
        "QMR's layout (id, concept, feature, labels); or a concept x feature matrix"
        + f". If its headings are {', '.join(header.cells)}, {NAME_COLUMNS}"
        * (len(header.cells) > 2)
    )


def check_size(name: str, pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise QuantmapError(f"{name}: {pairs:,} pairs are over the limit of {MOST_PAIRS:,}")


def _is_value(cell: str) -> bool:
    return cell.lower() in _WORDS or NUMBER.fullmatch(cell.lower()) is not None


def _share_of_values(body: Sheet, column: int, words_only: bool = False) -> float:
    """Of a column's filled cells, judged by a sample. NaN if it has none."""
    codes = body.codes[:, column]
    cells = body.texts[codes[codes != 0][:: 1 + np.count_nonzero(codes) // 200]]
    filled = [text for cell in cells if (text := cell.lower()) not in BLANKS]
    hits = sum(text in _WORDS if words_only else _is_value(text) for text in filled)
    return hits / len(filled) if filled else np.nan


def _arranged(body: Sheet, keys: list[int], share: list[int], votes: list[int]) -> Sheet:
    codes = body.codes[:, [*keys, *(share or keys[:1]), *votes]]
    codes[:, 2] *= len(share)
    return replace(body, codes=codes)


def _of_individuals(header: Row, keys: list[int], body: Sheet) -> Judgements:
    shares, notices = shares_of_individuals(header, keys[0], body)
    cells = [(*pair, "", repr(share)) for pair, share in shares.items()]
    texts, codes = np.unique(["", *(cell for row in cells for cell in row)], return_inverse=True)
    lines = np.full(len(cells), header.line)
    sheet = replace(body, texts=texts.astype(object), codes=codes[1:].reshape(-1, 4), lines=lines)
    return Judgements(sheet, notices=notices)


def _long(header: Row, keys: list[int], body: Sheet) -> Judgements:
    names, numbering = header.names, body.numbering(header)
    others = [c for c, n in enumerate(names) if c not in (*keys, *numbering) and n not in TYPE]
    worded = [c for c in others if _share_of_values(body, c, words_only=True) > 0.5]
    numbers = [column for column in others if _NUMBER_COLUMN.fullmatch(names[column])]
    # A column called `annotator` may hold labels, or the names of those who gave them.
    labels = [c for c in others if names[c] == "quantifier"] or [
        c for c in worded if _LABEL_COLUMN.fullmatch(names[c])
    ]
    labels = labels or worded
    if not labels and not numbers:
        numbers = others if len(others) == 1 else [c for c in others if names[c] == "label"]
    if keys[2:] or (labels and labels == numbers):
        labels, numbers = [], keys[2:] or numbers
    if len(numbers) > 1 or not (labels or numbers):
        raise body.error(
            header,
            f"cannot tell which of {', '.join(header.cells)} holds the judgements; "
            "name it with --value-column",
        )
    for row in body.rows(body.widths > len(names)):
        raise body.error(row, f"{len(row.cells)} cells, but the header has {len(names)}")
    in_percent = bool(numbers) and bool(re.search("percent|%", names[numbers[0]]))
    return Judgements(
        _arranged(body, keys[:2], numbers * bool(labels), labels or numbers), in_percent
    )


def _headless(sheet: Sheet, first: int) -> Judgements:
    row = sheet.row(first)
    start = int(bool(NUMBER.fullmatch(row.cells[0].lower())) and len(row.cells) > 3)
    # What stands above may be a title, but a row as wide as the data must not vanish as one.
    above = int(np.sum(sheet.widths[:first] >= start + 3))
    body = sheet.rows(slice(first - above, None))
    votes = list(range(start + 2, body.widths.max()))
    headings = body.row(0) if above else None
    return Judgements(_arranged(body, [start, start + 1], [], votes), headings=headings)


def _led_by_concepts(header: Row, body: Sheet, concept: Collection[str]) -> tuple[Row, Sheet]:
    """Without row numbers, and with any column that is named for concepts at the front."""
    names, columns = header.names, range(body.codes.shape[1])
    at = next((column for column, name in enumerate(names) if name in concept), None)
    numbering = body.numbering(header) if len(body) else []
    if at is None and numbering == [0] and not _share_of_values(body, 1) >= 0.5:
        at = 1
    # `concept` is also QMR's label for a kind, and `word` may be a concept.
    if not at or _share_of_values(body, at) > 0 or (_is_value(names[0]) and 0 not in numbering):
        return header, body
    order = [at, *(column for column in columns if column not in (at, *numbering))]
    cells = [header.cells[column] for column in order if column < len(names)]
    return Row(header.line, cells), body.columns(order)


def _is_matrix(header: Row, body: Sheet, concept: Collection[str]) -> bool:
    if not len(body) or all(map(_is_value, header.cells[1:])):
        return False
    is_named = header.names[0] in concept and len(body.counts(0)) == len(body)
    shares = [_share_of_values(body, c) for c in range(1, len(header.cells) if is_named else 2)]
    return not all(share < 0.5 for share in shares) and len(header.cells) + 1 >= body.widths[0]


def _matrix(header: Row, body: Sheet, layout: Layout, concept: Collection[str]) -> Judgements:
    if np.bincount(body.widths).argmax() > len(header.cells):
        header = Row(header.line, ["", *header.cells])  # R writes no heading over row names
    names, notices = header.names, []
    if {"quantifier", "share"} & set(names[1:]):
        raise body.error(header, "no column is named feature")
    for row in body.rows(body.widths > len(names)):
        raise body.error(row, f"{len(row.cells) - 1} values for {len(names) - 1} columns")
    check_size(body.name, int(np.count_nonzero(body.codes[:, 1:])))

    columns, last_row = list(range(1, len(names))), normalise(body.row(len(body) - 1).cell(0))
    both = _MEANS * (last_row == names[-1])  # alone, `mean` may be a feature
    if last_row in _TOTALS + both and len(body) > 1:
        body = body.rows(slice(-1))
        notices.append(f"the last row, {last_row}, is taken for a margin and passed over")
    if names[-1] in _TOTALS + both and len(columns) > 1:
        columns.pop()
        notices.append(f"the last column, {names[-1]}, is taken for a margin and passed over")
    sample = body.rows(slice(None, None, 1 + len(body) // 500))
    shares = {column: _share_of_values(sample, column) for column in columns}
    texts = [c for c, s in shares.items() if s == 0 or (s < 1 and _REMARKS.fullmatch(names[c]))]
    if texts and len(body.counts(0)) < len(body):  # more likely a long table
        raise body.error(header, f"the headings are {', '.join(header.cells)}; {NAME_COLUMNS}")
    notices += [f"the column {names[c]} holds no judgements and is passed over" for c in texts]
    transposed = layout.transpose or names[0] in FEATURE
    if not transposed and names[0] not in concept:
        notices.append("each row is taken as a concept; if rows are features, pass --transpose")

    chosen = np.array([column for column in columns if column not in texts], int)
    rows, places = np.nonzero(values := body.codes[:, chosen])
    heads = np.where(np.array(names)[chosen] == "", 0, len(body.texts) + chosen)
    keys = body.codes[rows, 0], heads[places].astype(np.int32)
    values = values[rows, places]
    codes = np.column_stack([*keys[:: -1 if transposed else 1], values * 0, values])
    every = np.append(body.texts, np.array(header.cells, object))
    return Judgements(
        replace(body, texts=every, codes=codes, lines=body.lines[rows]), False, notices
    )
