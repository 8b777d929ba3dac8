"""From a file of judgements to one gold value for each pair."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.language.names import normalise
from quantmap.norms.feature_types import feature_types
from quantmap.norms.folder import folder_files, read_labels
from quantmap.norms.gold import Gold
from quantmap.norms.layouts import find_judgements
from quantmap.norms.norms import Norms, Remark
from quantmap.norms.votes import OutOfRange, Vote, read_vote
from quantmap.quantifiers.scale import NO, QUANTIFIERS, Weights
from quantmap.sheets.reading import Sheet, read_sheet

# A set is taken to ask about irrelevant features too if it annotates this share of its
# concepts x features, or if this share of its labels are "no".
EXHAUSTIVE_DENSITY, EXHAUSTIVE_DENIALS = 0.5, 0.3
# More values out of range than this mean a wrong maximum. Leuven has one 12 among counts of 4.
STRAY_SHARE = 1e-4


Pair = tuple[str, str]


class NormFile(NamedTuple):
    path: Path
    maximum: float | None = None  # what counts are out of
    encoding: str = "utf-8"


@dataclass
class _Votes:
    """A file's votes, before any is weighed against another."""

    source: str
    rows: dict[Pair, list[list[Vote]]] = field(default_factory=dict)
    stated: dict[Pair, list[float]] = field(default_factory=dict)  # shares given beside labels
    spellings: dict[str, str] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)

    def remark(self, what: str, pair: Pair, detail: object = "") -> None:
        self.remarks.append(Remark(self.source, what, *pair, str(detail)))


def read_set(name: str, file: NormFile, gold: Gold) -> Norms:
    """Read labels, shares, percentages or counts. Remarks on the set go under `name`."""
    if (file.path / "labels").is_dir():
        return read_labels(*folder_files(file.path), weights=gold.weights)
    sheet, collected = read_sheet(file.path, file.encoding), _Votes(name)
    _collect(sheet, file.maximum, collected)
    # AD repeats its one annotator's label in three columns, which is no agreement.
    several = any(len(set(row) - {None}) > 1 for rows in collected.rows.values() for row in rows)

    records = []
    for pair, rows in collected.rows.items():
        given = [[vote for vote in row if vote is not None] for row in rows]
        pooled = [vote for row in given for vote in (row if several else row[:1])]
        if len(rows) > 1:
            how = "alike" if all(row == rows[0] for row in rows) else "in conflict"
            collected.remark(f"repeated pairs pooled, {how}", pair, pooled)
        if 1.0 in pooled and set(pooled) <= {1.0, QUANTIFIERS[NO]}:  # votes of yes and no
            pooled = [float(vote == 1.0) for vote in pooled]
        if len({type(vote) for vote in pooled}) > 1:
            raise QuantmapError(f"{file.path}: {' '.join(pair)} has both a label and a number")
        if isinstance(pooled[0], float):
            records.append((*pair, -1, fmean(map(float, pooled)), ""))
        elif decision := gold.decide(list(map(str, pooled))):
            if decision.was_tied:
                collected.remark("ties given the middle label, or the lower of two", pair, pooled)
            share = fmean(collected.stated.get(pair, [decision.share]))
            labels = " ".join(str(vote or "-") for vote in rows[0]) if several else ""
            records.append((*pair, decision.quantifier, share, labels))
        else:
            collected.remark("pairs with a KIND majority dropped", pair)
    if not records:
        raise QuantmapError(f"{file.path}: no pair has a judgement")
    pairs = _table(records, gold.weights)
    pairs["spelling"] = pairs["feature"].map(lambda name: collected.spellings.get(name, name))
    pairs["model_labelled"] = sheet.model_labelled
    return Norms(pairs, gold.weights, tuple(collected.remarks), feature_types(sheet))


def _collect(sheet: Sheet, maximum: float | None, collected: _Votes) -> None:
    strays: list[QuantmapError] = []
    for judgement in find_judgements(sheet):
        pair = normalise(judgement.concept), normalise(judgement.feature)
        if not all(pair):
            raise sheet.error(judgement.row, "a judgement needs both a concept and a feature")
        if judgement.feature[0].islower():  # or its capitals are a spreadsheet's, not a name's
            collected.spellings.setdefault(pair[1], "_".join(judgement.feature.split()))
        try:
            *votes, share = (read_vote(v, maximum) for v in (*judgement.values, judgement.share))
        except OutOfRange as error:
            strays.append(sheet.error(judgement.row, str(error)))
            collected.remark("stray values out of range left unannotated", pair, judgement.values)
            continue
        except QuantmapError as error:
            raise sheet.error(judgement.row, str(error)) from None
        if isinstance(share, float):
            collected.stated.setdefault(pair, []).append(share)
            votes = votes if any(votes) else [share]
        if all(vote is None for vote in votes):
            collected.remark("rows with no judgement left unannotated", pair)
        else:
            collected.rows.setdefault(pair, []).append(votes)
    if len(strays) > STRAY_SHARE * len(collected.rows):
        raise strays[0]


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
    pairs["listed"] = ~pairs["exhaustive"]
    return pairs.sort_values(["concept", "feature"], ignore_index=True)
