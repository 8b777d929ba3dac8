"""Fitting a method on some concepts, and recording what it says of others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from quantmap.core.arrays import places
from quantmap.mapping.method import Answer, Method, Training
from quantmap.mapping.thresholding import QuantifierThresholds, assign_quantifiers
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import PROBABILITIES, QUANTIFIERS
from quantmap.vectors.space import unit_rows

TOP_FEATURES = 20


@dataclass(frozen=True)
class _Answers:
    """Of the test concepts on every feature."""

    answer: Answer
    name: Callable[[Answer], tuple[np.ndarray, np.ndarray]]  # into quantifiers and probabilities

    def named(self, *cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        probabilities = self.answer.probabilities
        return self.name(
            Answer(
                self.answer.share[cells], None if probabilities is None else probabilities[cells]
            )
        )

    def at(self, norms: Norms, concepts: list[str], features: list[str]) -> pd.DataFrame:
        cells = norms.cells(concepts, features)
        quantifiers, probabilities = self.named(*cells)
        return norms.pairs[["concept", "feature", "exhaustive", "listed"]].assign(
            gold=norms.shares,
            gold_quantifier=norms.quantifiers,
            predicted=self.answer.share[cells].astype(float),
            quantifier=quantifiers,
            **dict(zip(PROBABILITIES, probabilities.astype(np.float32).T, strict=True)),
        )


def hold_out(
    kind: type[Method],
    everything: Training,
    train: list[str],
    test: list[str],
    external: Norms | None,
    pairs_only: bool = False,
) -> dict[str, pd.DataFrame]:
    """Tables of test pairs, test concepts, their `external` pairs, and the fit itself."""
    training = everything.on(everything.norms.about(train))
    if everything.norms.is_dense:
        everything = everything.on(everything.norms.on_main_features())
        training = training if kind.reads_wording else everything.on(everything.norms.about(train))
    norms, features = everything.norms, everything.norms.features
    method = kind.fit(training)
    thresholds = None if kind.is_baseline else QuantifierThresholds.fit(method, training)
    prediction = method.predict(everything.concepts.take(test), everything.features)

    def name(answer: Answer) -> tuple[np.ndarray, np.ndarray]:
        if thresholds or answer.probabilities is not None:
            return assign_quantifiers(answer, thresholds, norms.weights.array())
        labels = norms.weights.quantifier_of(answer.share.ravel()).reshape(answer.share.shape)
        unknown = np.full((*labels.shape, len(QUANTIFIERS)), np.nan)
        return labels if kind.gives_labels else labels * 0 - 1, unknown

    # Each pair is asked the question that its annotators answered.
    overall, relevant = (_Answers(prediction.answer(given), name) for given in (False, True))
    tested = norms.about(test)
    open_answers, pairs = (each.at(tested, test, features) for each in (overall, relevant))
    is_open = ~pairs["listed"]
    pairs = pd.concat([pairs[~is_open], open_answers[is_open]]).sort_index()
    seen = places(training.norms.features, features) >= 0
    pairs["unconditional"] = open_answers["predicted"]
    pairs["seen"] = seen[tested.cells(test, features)[1]]

    fit = {"train_concepts": len(train), "test_concepts": len(test), "test_pairs": len(pairs)}
    tables = {"pairs": pairs, "fits": pd.DataFrame([fit | method.choices()])}
    if pairs_only:
        return tables
    tables["concepts"] = _by_concept(norms, test, overall, prediction.ranking(), seen)
    if external is not None:
        asked = external.where(np.minimum(*external.cells(test, features)) >= 0)
        tables["external"] = overall.at(asked, test, features)
    return tables


def _by_concept(
    norms: Norms, test: list[str], overall: _Answers, ranking: np.ndarray, seen: np.ndarray
) -> pd.DataFrame:
    concepts, features = np.array(norms.concepts), np.array(norms.features)
    rows, columns = norms.cells(norms.concepts, norms.features)
    own = np.searchsorted(concepts, test)
    lengths = np.sqrt(np.bincount(rows, norms.shares**2)).clip(1e-300)
    gold = sparse.csr_array((norms.shares / lengths[rows], (rows, columns)))
    cosines = (gold @ unit_rows(overall.answer.share).T).T
    # A tie counts against the concept, or predicting zeros would rank it first.
    ahead = cosines >= cosines[range(len(test)), own][:, None]
    listed = ~np.isnan(norms.matrix(test, norms.features, np.nan))

    order = np.argsort(-ranking, axis=1, kind="stable")
    best, sizes = order[:, :TOP_FEATURES], listed.sum(axis=1)

    def top_k(order: np.ndarray) -> np.ndarray:
        found = np.take_along_axis(listed, order, axis=1).cumsum(axis=1)
        return np.asarray(found[range(len(test)), sizes - 1] / sizes)

    seen_first = np.hstack(
        [order[seen[order]].reshape(len(test), -1), np.tile(np.flatnonzero(~seen), (len(test), 1))]
    )
    return pd.DataFrame(
        {
            "concept": test,
            "rank_among_all": ahead.sum(axis=1),
            "rank_among_test": ahead[:, own].sum(axis=1),
            "nearest": concepts[cosines.argmax(axis=1)],
            "top_k": top_k(order),
            "top_k_seen": top_k(seen_first),
            "top_features": features[best].tolist(),
            "top_quantifiers": overall.named(np.arange(len(test))[:, None], best)[0].tolist(),
        }
    )
