"""Judgements in a long table: a row for each, under headings."""

import re

from quantmap.language.names import some_names
from quantmap.norms.feature_types import TYPE
from quantmap.norms.judgements import Judgements, arranged, share_of_values
from quantmap.norms.summaries import (
    is_spread,
    is_statistic,
    names_a_mean,
    names_a_statistic,
    statistics,
)
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.sheets.sheet import Row, Sheet

_LABEL_COLUMN = re.compile(r"(quantifier|label|annotator|rater|coder|judge|judge?ment)s?_?\w{0,2}")
_NUMBER_COLUMN = re.compile(
    r"share|proportion|percent(age)?|%|count|frequency|prod_freq|value|rating|(share|value)_?\(%\)"
)


def read_long_table(header: Row, keys: list[int], body: Sheet) -> Judgements:
    """`keys` are the columns of the concept, the feature and, if the user named it, the value."""
    names, numbering = header.names, body.numbering(header)
    others = [c for c, n in enumerate(names) if c not in (*keys, *numbering) and n not in TYPE]
    labels, numbers = ([], keys[2:]) if keys[2:] else _value_columns(header, body, others)
    if len(numbers) > 1 or not (labels or numbers):
        raise body.error(
            header,
            f"cannot tell which of {some_names(header.cells, 30)} holds the judgements; "
            "name it with --value-column",
        )
    for row in body.rows(body.widths > len(names)):
        raise body.error(row, f"{len(row.cells)} cells, but the header has {len(names)}")
    for column in others:
        kinds = [text for text in body.rows(slice(1000)).counts(column) if text]
        if len(kinds) > 1 and all(map(is_statistic, kinds)) and any(map(is_spread, kinds)):
            raise body.error(
                header,
                f"the column {names[column]} marks rows as {some_names(kinds)}, which cannot be "
                "averaged. Keep only the rows of means",
            )
    in_percent = bool(numbers) and bool(re.search("percent|%", names[numbers[0]]))
    sheet = arranged(body, keys[:2], numbers * bool(labels), labels or numbers)
    return Judgements(sheet, in_percent, _on_statistics(sheet))


def _value_columns(header: Row, body: Sheet, others: list[int]) -> tuple[list[int], list[int]]:
    """The columns of labels, and those that may hold the one number."""
    names = header.names
    worded = [c for c in others if share_of_values(body, c, words_only=True) > 0.5]
    numbers = [column for column in others if _NUMBER_COLUMN.fullmatch(names[column])]
    # A column called `annotator` may hold labels, or the names of those who gave them.
    labels = [c for c in others if names[c] == "quantifier"] or [
        c for c in worded if _LABEL_COLUMN.fullmatch(names[c])
    ]
    if not labels:
        means = [
            c for c in others if c not in (*numbers, *worded) and names_a_mean(header.cells[c])
        ]
        # Beside a mean, `count` may be of raters. Any other name for the value outranks a mean.
        means = means if all(names[c] == "count" for c in numbers) else []
        said = {text.lower() for column in worded for text in body.counts(column)}
        if not said & set(QUANTIFIERS[1:]) and (numbers or means):
            # Yes or no beside numbers may as well be a check of attention as the judgement.
            return [], sorted({*numbers, *means, *worded})
        labels = worded
    if not labels:
        is_alone = len(others) == 1 and not names_a_statistic(header.cells[others[0]])
        numbers = others if is_alone else [c for c in others if names[c] == "label"]
    return ([], numbers) if labels == numbers else (labels, numbers)


def _on_statistics(sheet: Sheet) -> list[str]:
    """Features here are free text, so those that look like statistics are named but kept."""
    features = dict(enumerate(sheet.counts(1)))
    found = [features[at] for at in statistics(features) if not is_statistic(features[at])]
    return [
        f"read as features, though they look like statistics: {some_names(found)}. "
        "If they are, delete their rows"
    ] * bool(found)
