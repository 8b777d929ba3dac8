"""Answering on a restricted kind, such as `dead_owl`: its noun's answers, as the modifier changes them."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

from quantmap.context import examples, modifiers
from quantmap.context.restricted import Further, Restriction
from quantmap.language.names import as_phrase
from quantmap.mapping.gp.classifier import expected_rank
from quantmap.mapping.gp.smoothing import probabilities_at
from quantmap.model.cache import fitted_part
from quantmap.model.predictor import NUMBERS, Predictor
from quantmap.quantifiers.logic import given_some, is_torn, median_quantifier
from quantmap.quantifiers.scale import ALL, FEW, MOST, PROBABILITIES, QUANTIFIERS, SOME

FAMILIAR_MODIFIER = 0.5  # the cosine with the likest that was labelled
SURE_FROM = 0.65  # the probability of being on the answer's side of "most"
BLOCK = 200  # kinds, which bounds memory


@cache
def restriction() -> Restriction:
    def fit() -> Restriction:
        return examples.untrained(examples.read_examples()).fit()

    return fitted_part("modifiers", Restriction, modifiers.FILES, fit)


@cache
def _labelled() -> dict[tuple[str, str], dict[str, int]]:
    return {(each.modifier, each.concept): each.changes for each in examples.read_examples()}


def predict_modified(
    predictor: Predictor, pairs: pd.DataFrame, parts: Mapping[str, tuple[str, str]], relevant: bool
) -> pd.DataFrame:
    """As `Predictor.predict`. `parts` has each concept's modifier and noun."""
    blocks = pairs.groupby(pd.factorize(pairs["concept"])[0] // BLOCK)
    found = pd.concat(_predict(predictor, block, parts, relevant) for _, block in blocks)
    return found.loc[pairs.index]


def _predict(
    predictor: Predictor, pairs: pd.DataFrame, parts: Mapping[str, tuple[str, str]], relevant: bool
) -> pd.DataFrame:
    rows, names = pd.factorize(pairs["concept"])
    words, nouns = map(list, zip(*(parts[name] for name in names), strict=True))
    shared, features = predictor.features, pairs["feature"].to_numpy()
    base = predictor.predict(pairs.assign(concept=np.array(nouns, object)[rows]), False)
    grid = pd.MultiIndex.from_product([nouns, shared], names=["concept", "feature"]).to_frame(False)
    before, was = (_ranks(predictor, t) for t in (predictor.predict(grid, False), base))
    kinds = examples.encode_kinds(words, nouns, before.reshape(len(nouns), -1))

    columns = pd.Index(shared).get_indexer(features)
    others = columns < 0
    further = Further(rows[others], examples.encode_features(features[others]), was[others])
    on_shared, on_further = restriction().predict(kinds, further)
    probabilities = on_shared[rows, columns].astype(float)
    probabilities[others] = on_further
    is_familiar = (restriction().familiarity(kinds) >= FAMILIAR_MODIFIER)[rows]
    is_labelled = np.zeros(len(rows), bool)
    for place, (row, feature) in enumerate(zip(rows, features, strict=True)):
        changes = _labelled().get((words[row], nouns[row]))
        if changes is not None and (feature in changes or not others[place]):
            probabilities[place] = probabilities_at(np.array(changes.get(feature, was[place])))
            is_labelled[place] = True
    probabilities = given_some(probabilities) if relevant else probabilities

    weights, ranks = predictor.norms.weights, expected_rank(probabilities)
    shares = np.interp(ranks, range(len(QUANTIFIERS)), weights.array())
    # What the modifier brings comes to mind first.
    salience = (
        base["salience"] * np.minimum(1, (ranks + 0.1) / (was + 0.1))
        + 2 * (ranks - was).clip(0) / ALL
    )
    values = [shares, median_quantifier(probabilities, shares, weights), salience, probabilities]
    table = pairs[["concept", "feature"]].copy()
    table[NUMBERS] = np.where(base[["share"]].isna(), np.nan, np.column_stack(values))
    is_sure = np.abs(probabilities[:, MOST:].sum(axis=1) - 0.5) >= SURE_FROM - 0.5
    # Where the kind itself varies, a new modifier may pick out any part of it: taxis in New York.
    is_trained = np.isin(words, list(modifiers.trained_modifiers()))[rows]
    is_sure &= is_trained | (was < FEW) | (was > SOME)
    said = [
        f"{n} is answered as {noun}, restricted by “{as_phrase(w)}”"
        for n, w, noun in zip(names, words, nouns, strict=True)
    ]
    doubt = np.where(is_familiar, "", "; that modifier is unlike any that the model has met")
    doubt = np.where(is_labelled, "; that kind has labels of its own (model-labelled)", doubt)
    note = (np.array(said, object)[rows] + doubt + "; " + base["note"]).str.removesuffix("; ")
    return table.assign(
        known=base["known"] & is_familiar & is_sure & ~is_torn(probabilities),
        note=note.where(base["share"].notna(), base["note"]),
    )


def _ranks(predictor: Predictor, table: pd.DataFrame) -> np.ndarray:
    """A labelled noun's are whole, as they were in training."""
    ranks = expected_rank(table[PROBABILITIES].fillna(0).to_numpy())
    return np.where(table["concept"].isin(predictor.concepts), ranks.round(), ranks)
