"""From a file of judgements to one gold value for each pair."""

import re
from collections import Counter
from pathlib import Path
from statistics import fmean, median_low
from typing import Literal

import numpy as np
import pandas as pd

from quantmap.errors import QuantmapError
from quantmap.names import normalise
from quantmap.norms.layouts import BLANKS, KIND, LABELS, NUMBER, Judgement, find_judgements
from quantmap.norms.norms import Norms, Remark
from quantmap.scale import NO, QUANTIFIERS, Weights
from quantmap.settings import Settings
from quantmap.sheets import Sheet, read_sheet

Vote = str | float | None  # a label, a share, or no answer
# A set is taken to ask about irrelevant features too if it annotates this share of its
# concepts x features, or if this share of its labels are "no".
EXHAUSTIVE_DENSITY, EXHAUSTIVE_DENIALS = 0.5, 0.3
# More values out of range than this mean a wrong maximum. Leuven has one 12 among counts of 4.
STRAY_SHARE = 1e-4


class _OutOfRange(QuantmapError):
    pass


class Gold(Settings):
    gold: Literal["majority", "mean"] = "majority"
    kind: Literal["drop", "zero"] = "drop"  # zero counts a KIND label as "no"
    weights: Weights = Weights()


def read_set(
    path: Path, settings: Gold | None = None, maximum: float | None = None, encoding: str = "utf-8"
) -> Norms:
    """Read labels, shares, percentages, or counts out of `maximum`."""
    settings = settings or Gold()
    sheet = read_sheet(path, encoding)
    remarks: list[Remark] = []

    def remark(what: str, pair: tuple[str, str], detail: object = "") -> None:
        remarks.append(Remark(path.name, what, *pair, str(detail)))

    rows_of: dict[tuple[str, str], list[list[Vote]]] = {}
    stated: dict[tuple[str, str], list[float]] = {}
    spellings: dict[str, str] = {}
    strays: list[QuantmapError] = []
    for judgement in find_judgements(sheet):
        pair = normalise(judgement.concept), normalise(judgement.feature)
        if not all(pair):
            raise sheet.error(judgement.row, "a judgement needs both a concept and a feature")
        if judgement.feature[0].islower():  # or its capitals are a spreadsheet's, not a name's
            spellings.setdefault(pair[1], "_".join(judgement.feature.split()))
        try:
            votes = [_vote(sheet, judgement, value, maximum) for value in judgement.values]
        except _OutOfRange as error:
            strays.append(error)
            remark("stray values out of range left unannotated", pair, judgement.values)
            continue
        if isinstance(share := _vote(sheet, judgement, judgement.share, maximum), float):
            stated.setdefault(pair, []).append(share)
            votes = votes if any(votes) else [share]
        if all(vote is None for vote in votes):
            remark("rows with no judgement left unannotated", pair)
        else:
            rows_of.setdefault(pair, []).append(votes)
    if len(strays) > STRAY_SHARE * len(rows_of):
        raise strays[0]
    # AD repeats its one annotator's label in three columns, which is no agreement.
    several = any(len(set(row) - {None}) > 1 for rows in rows_of.values() for row in rows)

    records = []
    for pair, rows in rows_of.items():
        given = [[vote for vote in row if vote is not None] for row in rows]
        pooled = [vote for row in given for vote in (row if several else row[:1])]
        if len(rows) > 1:
            same = all(row == rows[0] for row in rows)
            remark(f"repeated pairs pooled, {'alike' if same else 'in conflict'}", pair, pooled)
        if len({type(vote) for vote in pooled}) > 1:
            raise QuantmapError(f"{path}: {' '.join(pair)} has both a label and a number")
        if isinstance(pooled[0], float):
            records.append((*pair, -1, fmean(map(float, pooled)), ""))
            continue
        winners = _most_common([_counted_as(str(label), settings) for label in pooled])
        if winners == [KIND]:
            remark("pairs with a KIND majority dropped", pair)
            continue
        counted = (_counted_as(str(label), settings) for label in pooled)
        ranks = [QUANTIFIERS.index(label) for label in counted if label != KIND]
        quantifier = median_low(ranks) if len(winners) > 1 else QUANTIFIERS.index(winners[0])
        if len(winners) > 1:
            remark("ties given the middle label, or the lower of two", pair, pooled)
        weights = settings.weights.array()
        share = weights[ranks].mean() if settings.gold == "mean" else weights[quantifier]
        labels = " ".join(str(vote or "-") for vote in rows[0]) if several else ""
        records.append((*pair, quantifier, fmean(stated.get(pair, [share])), labels))
    if not records:
        raise QuantmapError(f"{path}: no pair has a judgement")
    pairs = _table(records, settings.weights)
    pairs["spelling"] = pairs["feature"].map(lambda feature: spellings.get(feature, feature))
    pairs["model_labelled"] = sheet.model_labelled
    return Norms(pairs, settings.weights, tuple(remarks))


def _table(records: list[tuple[str, str, int, float, str]], weights: Weights) -> pd.DataFrame:
    """The table behind `Norms`. A quantifier of -1 is worked out from the share."""
    pairs = pd.DataFrame(records, columns=["concept", "feature", "quantifier", "share", "labels"])
    # Rounded, so that equal means of different labels stay tied when ranked.
    pairs["share"] = pairs["share"].round(12)
    derived = weights.quantifier_of(pairs["share"].to_numpy())
    pairs["quantifier"] = np.where(pairs["quantifier"] < 0, derived, pairs["quantifier"])
    density = len(pairs) / (pairs["concept"].nunique() * pairs["feature"].nunique())
    denials = (pairs["quantifier"] == NO).mean()
    pairs["exhaustive"] = density >= EXHAUSTIVE_DENSITY or denials >= EXHAUSTIVE_DENIALS
    return pairs.sort_values(["concept", "feature"], ignore_index=True)


def _counted_as(label: str, settings: Gold) -> str:
    return QUANTIFIERS[NO] if label == KIND and settings.kind == "zero" else label


def _most_common(labels: list[str]) -> list[str]:
    counts = Counter(labels)
    return [label for label in counts if counts[label] == max(counts.values())]


def _vote(sheet: Sheet, judgement: Judgement, value: str, maximum: float | None) -> Vote:
    if value in BLANKS:
        return None
    if value in LABELS:
        return LABELS[value]
    match = NUMBER.fullmatch(value)
    if not match:
        allowed = ", ".join(QUANTIFIERS)
        raise sheet.error(judgement.row, f"{value!r} is not a number or one of {allowed}, {KIND}")
    top = 100 if match[2] else maximum or 1
    if top >= 1000 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", match[1]):
        raise sheet.error(judgement.row, f"{value} is ambiguous; drop any thousands separator")
    number = float(match[1].replace(",", "."))
    if not 0 <= number <= top:
        advice = "" if top != 1 else "; for counts or percentages, state their maximum"
        message = f"{value} is not between 0 and {top:g}{advice}"
        raise _OutOfRange(*sheet.error(judgement.row, message).args)
    return number / top
