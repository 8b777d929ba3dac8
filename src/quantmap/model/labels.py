"""Labelled pairs as a few arrays, so that looking one up needs neither pandas nor the vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from quantmap.core.arrays import distinct, places
from quantmap.language.rewording import by_wording, reworded
from quantmap.quantifiers.logic import HIGHEST, LOWEST, share_of
from quantmap.quantifiers.scale import ALL, PROBABILITIES, QUANTIFIERS

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms


@dataclass(frozen=True)
class Labels:
    concepts: list[str]
    features: list[str]
    is_main: np.ndarray  # whether each feature is asked of every concept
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
        from quantmap.mapping.gp.smoothing import distinctiveness
        from quantmap.mapping.reliability import calibrate

        pairs = norms.pairs[["quantifier", "share", "model_labelled", "listed"]].copy()
        rows, columns = norms.cells(norms.concepts, norms.features)
        pairs[PROBABILITIES] = _votes(norms)
        pairs["calibrated"] = pairs["model_labelled"] & bool(norms.reliability)
        if (chosen := pairs["calibrated"].to_numpy()).any():
            labels = norms.quantifiers[chosen]
            pairs.loc[chosen, PROBABILITIES] = probabilities = calibrate(norms)[chosen]
            shares = share_of(probabilities, norms.weights.array())
            pairs.loc[chosen, "share"] = shares.clip(LOWEST[labels], HIGHEST[labels])
        is_main = places(norms.main_features, norms.features) >= 0
        usual = (np.bincount(columns, norms.quantifiers) / np.bincount(columns))[columns]
        stands_out = distinctiveness(norms.quantifiers, usual, len(norms.concepts))
        pairs["salience"] = np.where(pairs["listed"], norms.quantifiers / ALL, stands_out)

        order = np.argsort(cells := rows * len(norms.features) + columns)
        kinds = pairs.groupby(list(pairs), sort=False).ngroup().to_numpy()
        table = pairs.iloc[np.unique(kinds, return_index=True)[1]]
        return cls(
            norms.concepts,
            norms.features,
            is_main,
            cells[order].astype(np.min_scalar_type(len(norms.concepts) * len(norms.features))),
            kinds[order].astype(np.min_scalar_type(len(table))),
            probabilities=table[PROBABILITIES].to_numpy(),
            **{name: table[name].to_numpy() for name in table if name not in PROBABILITIES},
        )

    def find(self, concepts: np.ndarray, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's entry or -1, and the feature under which it was found.

        The parser knows the wordings of the main features. A concept's own are compared here.
        """
        rows, columns = places(self.concepts, concepts), places(self.features, features)
        kinds, names = self._at(rows, columns), np.array(features, object)
        missed = np.flatnonzero(
            (kinds < 0) & (rows >= 0) & ~(self.is_main[columns] & (columns >= 0))
        )
        asked, codes = distinct(rows[missed].tolist())
        wordings = [by_wording(self.own_features(self.concepts[row])) for row in asked]
        for place, code in zip(missed, codes, strict=True):
            names[place] = (wordings[code] and reworded(names[place], wordings[code])) or names[
                place
            ]
        if len(missed):
            kinds[missed] = self._at(rows[missed], places(self.features, names[missed]))
        return kinds, names

    def shares(self, concepts: np.ndarray, features: list[str]) -> np.ndarray:
        """Concepts x features, with 0 where there is no label."""
        kinds = self._at(places(self.concepts, concepts)[:, None], places(self.features, features))
        return np.where(kinds >= 0, self.share[kinds], 0)

    def about(self, concept: str) -> dict[str, int]:
        """Its labelled features, each with its entry."""
        if (row := self.rows.get(concept)) is None:
            return {}
        bounds = np.array([row, row + 1], self.cells.dtype) * len(self.features)
        run = slice(*np.searchsorted(self.cells, bounds))
        found = zip((self.cells[run] - bounds[0]).tolist(), self.kinds[run].tolist(), strict=True)
        return {self.features[column]: kind for column, kind in found}

    def own_features(self, concept: str) -> list[str]:
        return [feature for feature in self.about(concept) if feature not in self._main]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.concepts)}

    @cached_property
    def _main(self) -> set[str]:
        return {self.features[column] for column in np.flatnonzero(self.is_main)}

    def _at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        is_named = (rows >= 0) & (columns >= 0)
        cells = ((rows * len(self.features) + columns) * is_named).astype(self.cells.dtype)
        found = np.searchsorted(self.cells, cells).clip(max=len(self.cells) - 1)
        return np.where(is_named & (self.cells[found] == cells), self.kinds[found].astype(int), -1)


def _votes(norms: "Norms") -> np.ndarray:
    codes, given = norms.pairs["labels"].factorize()
    votes = np.array([[text.split().count(q) for q in QUANTIFIERS] for text in given], float)[codes]
    votes += (votes.sum(axis=1, keepdims=True) == 0) * np.eye(len(QUANTIFIERS))[norms.quantifiers]
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))
