"""Labelled pairs as a few arrays, so that looking one up needs neither pandas nor the vectors."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat
from typing import TYPE_CHECKING, Self

import numpy as np

from quantmap.core.arrays import distinct, places
from quantmap.language.rewording import by_wording, reworded, wording_key
from quantmap.quantifiers.logic import DECIMALS, HIGHEST, LOWEST, share_of
from quantmap.quantifiers.scale import ALL, QUANTIFIERS

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms


@dataclass(frozen=True)
class Labels:
    concepts: list[str]
    features: list[str]
    is_main: np.ndarray  # whether each feature is asked of every concept
    is_judged: np.ndarray  # or of a fair number, beside a dense grid
    cells: np.ndarray  # numbered row by row, in order
    kinds: np.ndarray  # each cell's entry in the arrays below, which many cells share
    quantifier: np.ndarray
    share: np.ndarray
    probabilities: np.ndarray  # the annotators' votes, unless the label is calibrated
    salience: np.ndarray
    calibrated: np.ndarray
    model_labelled: np.ndarray
    listed: np.ndarray

    @classmethod
    def of(cls, norms: "Norms") -> Self:
        import pandas as pd

        from quantmap.mapping.reliability import calibrate
        from quantmap.mapping.smoothing import distinctiveness

        pairs, weights = norms.pairs, norms.weights.array()
        rows, columns = norms.cells(norms.concepts, norms.features)
        listed, by_model = (pairs[name].to_numpy(bool) for name in ("listed", "model_labelled"))
        probabilities, which = _votes(norms)
        if (calibrated := by_model & bool(norms.reliability)).any():
            further, codes = calibrate(norms)
            which = np.where(calibrated, len(probabilities) + codes, which)
            probabilities = np.vstack([probabilities, further])

        # Cells that agree in all of these share an entry. Salience depends on the feature.
        kinds = np.zeros(len(pairs), int)
        for part in (which, norms.shares, norms.quantifiers, listed, by_model, columns * ~listed):
            codes, values = pd.factorize(part)
            kinds = pd.factorize(kinds * len(values) + codes)[0]
        first = np.zeros(kinds.max() + 1, int)
        first[kinds] = np.arange(len(kinds))
        labels, shares, probabilities = (
            norms.quantifiers[first],
            norms.shares[first],
            probabilities[which[first]],
        )
        # A label that was given as a number keeps it.
        is_word = calibrated[first] & (shares == weights[labels])
        believed = (
            share_of(probabilities, weights).round(DECIMALS).clip(LOWEST[labels], HIGHEST[labels])
        )
        usual = (np.bincount(columns, norms.quantifiers) / np.bincount(columns))[columns[first]]
        order = np.argsort(cells := rows.astype(int) * len(norms.features) + columns, kind="stable")
        return cls(
            norms.concepts,
            norms.features,
            is_main := places(norms.main_features, norms.features) >= 0,
            (places(norms.judged_features if norms.is_dense else [], norms.features) >= 0)
            & ~is_main,
            cells[order].astype(np.min_scalar_type(len(norms.concepts) * len(norms.features))),
            kinds[order].astype(np.min_scalar_type(len(first))),
            labels.astype(np.int8),
            np.where(is_word, believed, shares),
            probabilities,
            np.where(
                listed[first], labels / ALL, distinctiveness(labels, usual, len(norms.concepts))
            ),
            calibrated[first],
            by_model[first],
            listed[first],
        )

    def find(
        self, concepts: np.ndarray, features: np.ndarray, is_english: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's entry or -1, and the feature under which it was found.

        The parser knows the wordings of the main and judged features. A concept's own are compared here.
        """
        rows, columns = places(self.concepts, concepts), self._columns_of(features)
        kinds, names = self._at(rows, columns), np.array(features, object)
        if not is_english:
            return kinds, names
        missed = np.flatnonzero(
            (kinds < 0) & (rows >= 0) & ~((self.is_main | self.is_judged)[columns] & (columns >= 0))
        )
        asked, codes = distinct(rows[missed].tolist())
        wordings = [by_wording(self.own_features(self.concepts[row])) for row in asked]
        for place, code in zip(missed.tolist(), codes.tolist(), strict=True):
            if wordings[code] and wording_key(name := names[place]) in wordings[code]:
                names[place] = reworded(name, wordings[code]) or name
        if len(missed):
            kinds[missed] = self._at(rows[missed], self._columns_of(names[missed]))
        return kinds, names

    def shares(self, concepts: np.ndarray, features: list[str]) -> np.ndarray:
        """Concepts x features, with 0 where there is no label."""
        kinds = self.entries(concepts, features)
        return np.where(kinds >= 0, self.share[kinds], 0)

    def entries(self, concepts: Iterable[str], features: Iterable[str]) -> np.ndarray:
        """Concepts x features, with -1 where there is no label."""
        return self._at(places(self.concepts, concepts)[:, None], self._columns_of(features))

    def about(self, concept: str) -> dict[str, int]:
        """Its labelled features, each with its entry. An anchor's thousands are left out."""
        if (row := self.rows.get(concept)) is None:
            return {}
        bounds = np.array([row, row + 1], self.cells.dtype) * len(self.features)
        run = slice(*np.searchsorted(self.cells, bounds))
        columns, kinds = self.cells[run] - bounds[0], self.kinds[run]
        kept = ~self.is_judged[columns] | self.listed[kinds]
        found = zip(columns[kept].tolist(), kinds[kept].tolist(), strict=True)
        return {self.features[column]: kind for column, kind in found}

    def own_features(self, concept: str) -> list[str]:
        return [feature for feature in self.about(concept) if feature not in self._main]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.concepts)}

    @cached_property
    def counts(self) -> np.ndarray:
        """How many labels each concept has. Familiar ones have more."""
        starts = np.arange(len(self.concepts) + 1) * len(self.features)
        return np.diff(np.searchsorted(self.cells, starts.astype(self.cells.dtype)))

    def familiarity(self, concepts: Iterable[str]) -> np.ndarray:
        return np.array([self.mentions[concept.rstrip("s")] for concept in concepts])

    @cached_property
    def mentions(self) -> Counter[str]:
        """How many features have each word, with no final s. Familiar things are mentioned most."""
        return Counter(
            word.rstrip("s") for word in "_".join(self.features).replace("-", "_").split("_")
        )

    @cached_property
    def _main(self) -> set[str]:
        return {self.features[column] for column in np.flatnonzero(self.is_main)}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return dict(zip(self.features, count()))

    def _columns_of(self, features: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._columns.get, features, repeat(-1)), int)

    def _at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        is_named = (rows >= 0) & (columns >= 0)
        cells = ((rows * len(self.features) + columns) * is_named).astype(self.cells.dtype)
        found = np.searchsorted(self.cells, cells).clip(max=len(self.cells) - 1)
        return np.where(is_named & (self.cells[found] == cells), self.kinds[found].astype(int), -1)


def _votes(norms: "Norms") -> tuple[np.ndarray, np.ndarray]:
    """The distinct splits of the vote, and each pair's place among them."""
    codes, given = norms.pairs["labels"].factorize()
    votes = np.array([[text.split().count(q) for q in QUANTIFIERS] for text in given], float)
    which = np.where((votes.sum(axis=1) > 0)[codes], len(QUANTIFIERS) + codes, norms.quantifiers)
    votes = np.vstack([np.eye(len(QUANTIFIERS)), votes])
    return votes / votes.sum(axis=1, keepdims=True).clip(1), which
