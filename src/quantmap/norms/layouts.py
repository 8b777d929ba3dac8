"""Finding the judgements in a sheet: a long table, QMR's layout, a matrix, or individuals."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from quantmap.core.errors import QuantmapError
from quantmap.language.names import normalise
from quantmap.norms.feature_types import TYPE
from quantmap.norms.individuals import INDIVIDUAL, shares_of_individuals
from quantmap.norms.votes import BLANKS, LABELS, NUMBER, TRUTHS
from quantmap.sheets.reading import CONCEPT, FEATURE, HEADER_WITHIN, Row, Sheet

_WORDS = {*LABELS, *TRUTHS}
_LABEL_COLUMN = re.compile(r"(quantifier|label|annotator|rater|coder|judge|judge?ment)s?_?\w{0,2}")
_NUMBER_COLUMN = re.compile(
    r"share|proportion|percent(age)?|%|count|frequency|prod_freq|value|rating|(share|value)_?\(%\)"
)


class Judgement(NamedTuple):
    row: Row
    concept: str
    feature: str
    values: list[str]  # an annotator's each, in lower case
    share: str = ""  # where a table gives one beside its labels


def find_judgements(sheet: Sheet) -> Iterator[Judgement]:
    if found := sheet.find_header(INDIVIDUAL):
        shares = shares_of_individuals(sheet, *found)
        return (Judgement(found[0], *pair, [repr(share)]) for pair, share in shares.items())
    if found := sheet.find_header(CONCEPT, FEATURE):
        return _long(sheet, *found)
    for number, row in enumerate(sheet.rows[:HEADER_WITHIN]):
        header, *below = _led_by_concepts(sheet.rows[number:])
        if len(row.cells) >= 2 and _is_matrix_header(header, below):
            return _matrix(sheet, header, below)
        if len(row.cells) >= 3 and any(map(_is_value, row.cells[2:])):
            return _headless(sheet, number)
    raise QuantmapError(
        f"{sheet.path}: no norms found. Expected columns named concept, feature and quantifier; "
        "QMR's layout (id, concept, feature, labels); or a concept x feature matrix"
    )


def _is_value(cell: str) -> bool:
    return cell.lower() in _WORDS or NUMBER.fullmatch(cell.lower()) is not None


def _led_by_concepts(rows: list[Row]) -> list[Row]:
    """If the first row names a column of concepts, the table with that column at the front."""
    names = [normalise(cell) for cell in rows[0].cells]
    at = next((column for column, name in enumerate(names) if name in CONCEPT), 0)
    # `concept` is also QMR's label for a kind, and `word` may be a concept.
    if not at or any(_is_value(row.cell(at)) for row in rows[1:]) or _is_value(names[0]):
        return rows
    return [Row(r.line, [r.cell(at), *r.cells[:at], *r.cells[at + 1 :]]) for r in rows]


def _long(sheet: Sheet, header: Row, keys: list[int], rows: list[Row]) -> Iterator[Judgement]:
    names = [normalise(cell) for cell in header.cells]
    others = [c for c in range(len(names)) if c not in keys and names[c] not in TYPE]

    def holds_labels(column: int) -> bool:
        filled = [cell for row in rows if (cell := row.cell(column).lower()) not in BLANKS]
        return 2 * sum(cell in _WORDS for cell in filled) > len(filled)

    numbers = [column for column in others if _NUMBER_COLUMN.fullmatch(names[column])]
    # A column called `annotator` may hold labels, or the names of those who gave them.
    labels = [c for c in others if names[c] == "quantifier"] or [
        c for c in others if _LABEL_COLUMN.fullmatch(names[c]) and holds_labels(c)
    ]
    labels = labels or [c for c in others if holds_labels(c)]
    if not labels and not numbers:
        numbers = others if len(others) == 1 else [c for c in others if names[c] == "label"]
    if len(numbers) > 1 or not (labels or numbers):
        raise sheet.error(
            header, "cannot tell which column holds the judgements; name one quantifier or share"
        )
    in_percent = bool(numbers) and bool(re.search("percent|%", names[numbers[0]]))
    for row in rows:
        if len(row.cells) > len(names):
            raise sheet.error(row, f"{len(row.cells)} cells, but the header has {len(names)}")
        values = [row.cell(column).lower() for column in labels]
        number = row.cell(numbers[0]).lower() if numbers else ""
        if in_percent and number not in BLANKS:
            number = number.removesuffix("%") + "%"
        concept, feature = (row.cell(column) for column in keys)
        yield Judgement(row, concept, feature, values or [number], number if labels else "")


def _headless(sheet: Sheet, first: int) -> Iterator[Judgement]:
    rows = sheet.rows[first:]
    has_id = NUMBER.fullmatch(rows[0].cells[0].lower()) and len(rows[0].cells) > 3
    start = 1 if has_id else 0
    # What stands above may be a title, but a row as wide as the data must not vanish as one.
    first -= sum(len(row.cells) >= start + 3 for row in sheet.rows[:first])
    for row in sheet.rows[first:]:
        values = [cell.lower() for cell in row.cells[start + 2 :]]
        yield Judgement(row, row.cell(start), row.cell(start + 1), values)


def _is_matrix_header(row: Row, below: list[Row]) -> bool:
    seconds = [other.cell(1) for other in below if other.cell(1).lower() not in BLANKS]
    return (
        bool(below)
        and not all(map(_is_value, row.cells[1:]))
        and 2 * sum(map(_is_value, seconds)) >= len(seconds)
        and len(row.cells) + 1 >= len(below[0].cells) > 0
    )


def _matrix(sheet: Sheet, header: Row, rows: list[Row]) -> Iterator[Judgement]:
    features = header.cells[1:]
    if Counter(len(row.cells) for row in rows).most_common(1)[0][0] > len(header.cells):
        features = header.cells  # R writes no heading over row names
    if {"quantifier", "share"} & set(map(normalise, features)):
        raise sheet.error(header, "no column is named feature")
    transposed = normalise(header.cells[0]) in FEATURE
    for row in rows:
        if len(row.cells) > len(features) + 1:
            raise sheet.error(row, f"{len(row.cells) - 1} values for {len(features)} columns")
        for name, cell in zip(features, row.cells[1:], strict=False):
            if cell:
                concept, feature = (name, row.cells[0]) if transposed else (row.cells[0], name)
                yield Judgement(row, concept, feature, [cell.lower()])
