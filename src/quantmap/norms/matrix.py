"""Judgements in a matrix: a row for each concept and a column for each feature, or the reverse."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

import numpy as np

from quantmap.language.names import normalise, some_names
from quantmap.norms.judgements import (
    NAME_COLUMNS,
    Judgements,
    check_size,
    is_value,
    share_of_values,
)
from quantmap.norms.layout import Layout
from quantmap.norms.summaries import choose_features, is_mean, is_spread, is_statistic
from quantmap.norms.surveys import is_about_response
from quantmap.norms.votes import BLANKS
from quantmap.sheets.sheet import FEATURE, Row, Sheet

_REMARKS = re.compile(r"(remark|comment|note)s?")
_TOTALS, _MEANS = ("all", "total", "totals", "grand_total", "sum"), ("mean", "average")


def find_matrix(
    sheet: Sheet, number: int, layout: Layout, concept: Collection[str]
) -> Judgements | None:
    """The matrix whose headings start on this row, if there is one."""
    header, body = sheet.split(number)
    if len(body) > 1 and (joined := _joined(header, body.row(0))):
        header, body = joined, body.rows(slice(1, None))
        if len(body) > 1 and body.widths[0] == 1 and body.row(0).names[0] in (*concept, *FEATURE):
            # pandas heads the first column on a row of its own.
            header = Row(header.line, [*body.row(0).cells, *header.cells[1:]])
            body = body.rows(slice(1, None))
    elif len(body) > 1 and _are_both_headings(header, body):
        raise sheet.error(
            header,
            f"this line and line {body.lines[0]} are two header rows. Join them into one row that "
            "names each column in full, or delete one",
        )
    header, body = _led_by_concepts(header, body, concept)
    return _read(header, body, layout, concept) if _is_matrix(header, body, concept) else None


def _joined(upper: Row, lower: Row) -> Row | None:
    """One row of headings from two, where one names features and the other their statistics."""
    width = max(len(upper.cells), len(lower.cells))
    tops, bottoms = ([row.cell(column) for column in range(width)] for row in (upper, lower))
    # A heading that spans columns stands in the first of them.
    spans = [""]
    for top in tops[1:]:
        spans.append(top or spans[-1])
    pairs = [(top, bottom) for top, bottom in zip(spans, bottoms, strict=True) if top and bottom]
    if any(is_value(bottom) for _, bottom in pairs) or not any(
        is_mean(top) != is_mean(bottom) for top, bottom in pairs
    ):
        return None
    if sum(is_statistic(top) or is_statistic(bottom) for top, bottom in pairs) <= len(pairs) / 2:
        return None
    cells = [f"{spans[c]} {bottoms[c]}".strip() if bottoms[c] else tops[c] for c in range(width)]
    return Row(upper.line, cells)


def _are_both_headings(upper: Row, body: Sheet) -> bool:
    """A title is narrower than the headings below it, and is not needed to tell them apart."""
    lower = body.row(0)
    if sum(map(bool, upper.cells[1:])) < 1 + (len(lower.cells) > 2) or any(
        map(is_value, upper.cells)
    ):
        return False
    names = [name for name in lower.names[1:] if name not in BLANKS]
    if not names or any(map(is_value, lower.cells[1:])) or (len(names) == 1 and lower.cell(0)):
        return False
    is_title = len(upper.cells) + 1 < len(lower.cells) and len(set(names)) == len(names)
    return not is_title and share_of_values(body.rows(slice(1, None)), 1) >= 0.5


def _led_by_concepts(header: Row, body: Sheet, concept: Collection[str]) -> tuple[Row, Sheet]:
    """Without row numbers, and with any column that is named for concepts at the front."""
    names, columns = header.names, range(body.codes.shape[1])
    at = next((column for column, name in enumerate(names) if name in concept), None)
    numbering = body.numbering(header) if len(body) else []
    if at is None and numbering == [0] and not share_of_values(body, 1) >= 0.5:
        at = 1
    # `concept` is also QMR's label for a kind, and `word` may be a concept.
    if not at or share_of_values(body, at) > 0 or (is_value(names[0]) and 0 not in numbering):
        return header, body
    order = [at, *(column for column in columns if column not in (at, *numbering))]
    cells = [header.cells[column] for column in order if column < len(names)]
    return Row(header.line, cells), body.columns(order)


def _is_matrix(header: Row, body: Sheet, concept: Collection[str]) -> bool:
    if not len(body) or all(map(is_value, header.cells[1:])):
        return False
    is_named = header.names[0] in concept and (
        len(body.counts(0)) == len(body) or any(map(is_about_response, header.cells))
    )
    shares = [share_of_values(body, c) for c in range(1, len(header.cells) if is_named else 2)]
    return not all(share < 0.5 for share in shares) and len(header.cells) + 1 >= body.widths[0]


def _read(header: Row, body: Sheet, layout: Layout, concept: Collection[str]) -> Judgements:
    if np.bincount(body.widths).argmax() > len(header.cells):
        header = Row(header.line, ["", *header.cells])  # R writes no heading over row names
    names = header.names
    if {"quantifier", "share"} & set(names[1:]):
        raise body.error(header, "no column is named feature")
    if names[0] not in (*concept, *FEATURE) and share_of_values(body, 0) == 1:
        raise body.error(
            header,
            "the first column holds values, not names. Head the column of concepts concept, or "
            "name it with --concept-column",
        )
    for row in body.rows(body.widths > len(names)):
        raise body.error(row, f"{len(row.cells) - 1} values for {len(names) - 1} columns")
    check_size(body.name, int(np.count_nonzero(body.codes[:, 1:])))

    transposed = layout.transpose or names[0] in FEATURE
    rows, columns = dict(enumerate(body.column(0))), dict(enumerate(header.cells[1:], 1))
    notices = _drop_margins(rows, columns, transposed)
    body = body.rows(slice(len(rows)))
    notices += _drop_other_columns(header, body, columns, transposed)
    if transposed:
        rows, on_features = choose_features(rows)
    else:
        columns, on_features = choose_features(columns)
        if names[0] not in concept:
            notices.append("each row is taken as a concept; if rows are features, pass --transpose")
    if on_features and not (rows and columns):
        raise body.error(header, "it has statistics, but no heading names a feature")
    return Judgements(_unpivoted(body, rows, columns, transposed), False, notices + on_features)


def _drop_margins(rows: dict[int, str], columns: dict[int, str], transposed: bool) -> list[str]:
    """Totals at the end of either side, and statistics after the last concept."""
    notices, last = [], [normalise(side[next(reversed(side))]) for side in (rows, columns)]
    both = _MEANS * (last[0] == last[1])  # alone, `mean` may be a feature
    for side, what, has_concepts in (
        (rows, "row", not transposed),
        (columns, "column", transposed),
    ):
        ends = list(takewhile(_is_margin, reversed(side.values())))
        if not (has_concepts and any(map(is_spread, ends))):
            ends = [name for name in ends[:1] if normalise(name) in _TOTALS + both]
        for _ in ends[: len(side) - 1]:
            name = normalise(side.popitem()[1])
            notices.append(f"the last {what}, {name}, is taken for a margin and passed over")
    return notices


def _is_margin(name: str) -> bool:
    return is_statistic(name) or normalise(name) in _TOTALS


def _drop_other_columns(
    header: Row, body: Sheet, columns: dict[int, str], transposed: bool
) -> list[str]:
    """Those of text, and those that say who answered."""
    names, sample = header.names, body.rows(slice(None, None, 1 + len(body) // 500))
    shares = {column: share_of_values(sample, column) for column in columns}
    texts = [c for c, s in shares.items() if s == 0 or (s < 1 and _REMARKS.fullmatch(names[c]))]
    repeats = len(body.counts(0)) < len(body)
    about = [c for c in columns if is_about_response(names[c]) and (repeats or not transposed)]
    if repeats and set(texts) - set(about):  # more likely a long table
        raise body.error(header, f"the headings are {some_names(header.cells, 30)}; {NAME_COLUMNS}")
    for column in (dropped := sorted({*texts, *about})):
        del columns[column]
    return [f"the column {names[c]} holds no judgements and is passed over" for c in dropped]


def _unpivoted(
    body: Sheet, rows: dict[int, str], columns: dict[int, str], transposed: bool
) -> Sheet:
    """A row for each filled cell, under the names that its row and its column are given."""
    kept = body.rows(list(rows)).columns(columns)
    down, across = np.nonzero(kept.codes)
    names = np.array([*rows.values(), *columns.values()], object)
    codes = np.where(names == "", 0, len(body.texts) + np.arange(len(names))).astype(np.int32)
    keys, values = (codes[down], codes[len(rows) + across]), kept.codes[down, across]
    cells = np.column_stack([*keys[:: -1 if transposed else 1], values * 0, values])
    return replace(body, texts=np.append(body.texts, names), codes=cells, lines=kept.lines[down])
