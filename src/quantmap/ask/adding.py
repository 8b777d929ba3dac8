"""A user's own norms, under the names by which the model will be asked about them."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from quantmap.ask.queries import each
from quantmap.model.labels import Labels
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import ALL, QUANTIFIERS

if TYPE_CHECKING:
    from quantmap.ask.answerer import Answerer

_OPPOSITES = dict(zip(QUANTIFIERS, reversed(QUANTIFIERS), strict=True))
log = logging.getLogger(__name__)


def as_labels(norms: Norms, model: "Answerer") -> Labels:
    """ "All cats are not black" is a label of "no" on `cat` and `is_black`."""
    pairs = norms.pairs
    features, negated = map(
        np.array, zip(*each(model.parser.predicate, pairs["feature"]), strict=True)
    )
    votes = each(lambda text: " ".join(_OPPOSITES.get(v, v) for v in text.split()), pairs["labels"])
    pairs = pairs.assign(
        concept=each(lambda name: model.senses.labelled_as(model.concept(name)), pairs["concept"]),
        feature=features,
        quantifier=pairs["quantifier"].mask(negated, ALL - pairs["quantifier"]),
        share=pairs["share"].mask(negated, 1 - pairs["share"]).round(12),
        labels=pairs["labels"].mask(negated, votes),
    )
    is_repeat = pairs.duplicated(["concept", "feature"])
    if (lost := is_repeat & ~pairs.duplicated(["concept", "feature", "quantifier"])).any():
        first = " ".join(norms.pairs[lost].iloc[0][["concept", "feature"]])
        log.warning(
            f"{lost.sum():,} of your labels are left out, as another of yours gives the same pair, "
            f"in other words, another quantifier (first: {first})"
        )
    labels = Labels.of(replace(norms, pairs=pairs[~is_repeat].reset_index(drop=True)))
    return replace(
        labels,
        is_main=np.isin(labels.features, model.table.features),
        is_judged=labels.is_judged & False,
    )
