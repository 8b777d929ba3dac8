"""From each row's votes to one gold value for each pair."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.norms.gold import Gold
from quantmap.norms.votes import NO_LABEL, ORDER
from quantmap.quantifiers.scale import NO


class Rows(NamedTuple):
    """Those that hold a judgement."""

    pairs: np.ndarray  # numbered from 0, in the order in which they first come
    labels: np.ndarray  # (rows, annotators)
    shares: np.ndarray  # (rows, annotators)
    stated: np.ndarray  # a share that is given beside the labels


def pool(
    rows: Rows, gold: Gold, remark: Callable[[str, int, str], None], name: Callable[[int], str]
) -> pd.DataFrame:
    """The quantifier (-1 where it follows from the share), share and labels of each kept pair."""
    size, is_given = rows.pairs.max() + 1, (rows.labels != NO_LABEL) | ~np.isnan(rows.shares)
    votes = np.where(rows.labels != NO_LABEL, rows.labels + 2, rows.shares)
    # AD repeats its one annotator's label in three columns, which is no agreement.
    several = bool((np.nanmin(votes, axis=1) != np.nanmax(votes, axis=1)).any())
    row, column = np.nonzero(is_given if several else is_given & (is_given.cumsum(axis=1) == 1))
    pairs, labels, shares = rows.pairs[row], rows.labels[row, column], rows.shares[row, column]
    counts = np.bincount(pairs * (len(ORDER) + 1) + labels + 1, minlength=size * (len(ORDER) + 1))
    numeric, counts = np.split(counts.reshape(size, -1), [1], axis=1)
    total, is_numeric = np.bincount(pairs, np.nan_to_num(shares), size), numeric[:, 0] > 0

    is_yes_or_no = (total == numeric[:, 0]) & (counts.sum(axis=1) == counts[:, NO])
    for pair in np.flatnonzero(is_numeric & counts.any(axis=1) & ~is_yes_or_no).tolist():
        raise QuantmapError(f"{name(pair)} has both a label and a number")
    tallies = pd.DataFrame(counts * ~is_numeric[:, None])
    kinds = tallies.groupby(list(tallies), sort=False).ngroup().to_numpy()
    decisions = []
    for tally in tallies.to_numpy()[np.unique(kinds, return_index=True)[1]]:
        found = gold.decide(np.repeat(ORDER, tally).tolist()) if tally.any() else (-1, 0, False)
        decisions.append(found or (-2, 0, False))
    quantifiers, decided, was_tied = np.array(decisions, float)[kinds].T

    first = np.unique(rows.pairs, return_index=True)[1]
    is_repeated = np.bincount(rows.pairs) > 1
    differs = (np.nan_to_num(votes, nan=-1) != np.nan_to_num(votes[first], nan=-1)[rows.pairs]).any(
        1
    )
    in_conflict = np.bincount(rows.pairs, differs) > 0
    order = np.argsort(pairs, kind="stable")
    ends = np.bincount(pairs).cumsum()
    for pair in np.flatnonzero(is_repeated | (was_tied > 0) | (quantifiers == -2)).tolist():
        own = order[ends[pair - 1] if pair else 0 : ends[pair]][:10]
        said = str([ORDER[labels[n]] if labels[n] >= 0 else float(shares[n]) for n in own])
        if is_repeated[pair]:
            how = "in conflict" if in_conflict[pair] else "alike"
            remark(
                f"repeated pairs {'averaged' if is_numeric[pair] else 'pooled'}, {how}", pair, said
            )
        if was_tied[pair]:
            remark("ties given the middle label, or the lower of two", pair, said)
        if quantifiers[pair] == -2:
            remark("pairs with a KIND majority dropped", pair, "")

    stated = pd.Series(rows.stated).groupby(rows.pairs).mean().to_numpy()
    share = np.where(np.isnan(stated), decided, stated)
    share = np.where(is_numeric, total / np.bincount(pairs), share)
    table = pd.DataFrame({"quantifier": quantifiers.astype(int), "share": share, "labels": ""})
    if several:
        words = np.array([*ORDER, "-"], object)[rows.labels[first]]
        table["labels"] = np.where(is_numeric, "", [" ".join(row).rstrip(" -") for row in words])
    return table[quantifiers != -2]
