"""Fitting a method on some concepts, and recording what it says of others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from quantmap.mapping.method import Answer, Method, Training
from quantmap.mapping.thresholding import QuantifierThresholds, assign_quantifiers
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import PROBABILITIES, QUANTIFIERS
from quantmap.vectors.space import unit_rows

TOP_FEATURES = 20


@dataclass(frozen=True)
class _Cells:
    """Shares, quantifiers and probabilities, each concepts x features."""

    share: np.ndarray
    quantifier: np.ndarray
    probabilities: np.ndarray

    def at(self, norms: Norms, concepts: list[str], features: list[str]) -> pd.DataFrame:
        cells = norms.cells(concepts, features)
        table = norms.pairs[["concept", "feature", "exhaustive", "listed"]].assign(
            gold=norms.shares,
            gold_quantifier=norms.quantifiers,
            predicted=self.share[cells].astype(float),
            quantifier=self.quantifier[cells],
        )
        table[PROBABILITIES] = self.probabilities[cells].astype(np.float32)
        return table


def hold_out(
    kind: type[Method],
    everything: Training,
    train: list[str],
    test: list[str],
    external: Norms | None,
) -> dict[str, pd.DataFrame]:
    """Tables of test pairs, test concepts, their `external` pairs, and the fit itself."""
    training = everything.on(everything.norms.about(train))
    everything = everything.on(everything.norms.on_main_features())
    norms, features = everything.norms, everything.norms.features
    if not kind.reads_wording:
        training = everything.on(norms.about(train))
    method = kind.fit(training)
    thresholds = None if kind.is_baseline else QuantifierThresholds.fit(method, training)
    prediction = method.predict(everything.concepts.take(test), everything.features)

    def cells(answer: Answer) -> _Cells:
        if thresholds or answer.probabilities is not None:
            return _Cells(
                answer.share, *assign_quantifiers(answer, thresholds, norms.weights.array())
            )
        labels = norms.weights.quantifier_of(answer.share.ravel()).reshape(answer.share.shape)
        unknown = np.full((*labels.shape, len(QUANTIFIERS)), np.nan)
        return _Cells(answer.share, labels if kind.gives_labels else labels * 0 - 1, unknown)

    # Each pair is asked the question that its annotators answered.
    overall, relevant = (cells(prediction.answer(given)) for given in (False, True))
    open_answers, pairs = (c.at(norms.about(test), test, features) for c in (overall, relevant))
    pairs[~pairs["listed"]] = open_answers[~pairs["listed"]]
    seen = np.isin(features, training.norms.features)
    pairs["unconditional"] = open_answers["predicted"]
    pairs["seen"] = pairs["feature"].isin(training.norms.features)

    fit = {"train_concepts": len(train), "test_concepts": len(test), "test_pairs": len(pairs)}
    tables = {
        "pairs": pairs,
        "concepts": _by_concept(norms, test, overall, prediction.ranking(), seen),
        "fits": pd.DataFrame([fit | method.choices()]),
    }
    if external is not None:
        asked = external.about(test)
        asked = asked.where(asked.pairs["feature"].isin(features).to_numpy())
        tables["external"] = overall.at(asked, test, features)
    return tables


def _by_concept(
    norms: Norms, test: list[str], overall: _Cells, ranking: np.ndarray, seen: np.ndarray
) -> pd.DataFrame:
    concepts, features = np.array(norms.concepts), np.array(norms.features)
    gold, own = norms.matrix(norms.concepts, norms.features), np.searchsorted(concepts, test)
    cosines = unit_rows(overall.share) @ unit_rows(gold).T
    # A tie counts against the concept, or predicting zeros would rank it first.
    ahead = cosines >= cosines[range(len(test)), own][:, None]
    listed = ~np.isnan(norms.matrix(test, norms.features, np.nan))

    def top_k(scores: np.ndarray) -> np.ndarray:
        places = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
        sizes = listed.sum(axis=1, keepdims=True)
        return np.asarray((listed & (places < sizes)).sum(axis=1) / sizes[:, 0])

    best = np.argsort(-ranking, axis=1, kind="stable")[:, :TOP_FEATURES]
    return pd.DataFrame(
        {
            "concept": test,
            "rank_among_all": ahead.sum(axis=1),
            "rank_among_test": ahead[:, own].sum(axis=1),
            "nearest": concepts[cosines.argmax(axis=1)],
            "top_k": top_k(ranking),
            "top_k_seen": top_k(np.where(seen, ranking, -np.inf)),
            "top_features": features[best].tolist(),
            "top_quantifiers": np.take_along_axis(overall.quantifier, best, axis=1).tolist(),
        }
    )
