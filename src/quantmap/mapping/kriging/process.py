"""One model of a large table of labels, in which every concept has the same shared features.

`Filled` completes the columns that have some labels. A new concept is then kriged from the rows
whose vectors are nearest, and a new wording from the columns whose wordings are nearest. So a
cell is a weighted sum of the table, which a multinomial logit turns into probabilities.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from quantmap.core.arrays import objects, places
from quantmap.mapping.kriging import teaching
from quantmap.mapping.kriging.calibrating import calibrated
from quantmap.mapping.kriging.claims import Claims, read_claims
from quantmap.mapping.kriging.filling import NEIGHBOURS, Filled
from quantmap.mapping.kriging.link import Link, from_kriging
from quantmap.mapping.kriging.paraphrases import Paraphrases
from quantmap.mapping.kriging.scale import from_bytes, moments, weighted_sum
from quantmap.mapping.kriging.teaching import Lessons
from quantmap.mapping.kriging.weights import (
    Directions,
    Side,
    Weights,
    kriging_weights,
    nearest,
    sill_of,
)
from quantmap.mapping.kriging.wordings import Wordings
from quantmap.mapping.method import Answer, CellMethod, Prediction, Training
from quantmap.mapping.smoothing import distinctiveness, probabilities_at
from quantmap.quantifiers.logic import expected_rank, given_some
from quantmap.quantifiers.scale import ALL, FEW, QUANTIFIERS
from quantmap.vectors.embedded import Embedded

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms

NEAREST, GAMMA, NOISE = 120, 1.25, 0.1  # for a new concept
BLOCK = 100  # concepts that are kriged at once


@dataclass(frozen=True)
class Kriging(CellMethod):
    reads_wording = True
    filled: Filled
    concepts: Directions
    wordings: Wordings
    paraphrases: Paraphrases | None = None
    least_nearness: float = 0.0
    link: Link | None = None
    amounts: Link | None = None  # how many have a feature in a new wording, given that any do
    claims: Claims | None = None
    lessons: Lessons | None = None  # a user's labels, given when the model is asked

    @classmethod
    def fit(cls, training: Training) -> Self:
        filled = Filled.fit(training.norms, training.options.seed)
        concepts, features = (
            training.concepts.take(filled.concepts),
            training.features.take(filled.features),
        )
        directions, wordings = Directions.of(concepts), Wordings.of(features)
        paraphrases = Paraphrases.of(training, filled, wordings.directions)
        return calibrated(cls(filled, directions, wordings, paraphrases), training)

    @classmethod
    def _features_of(cls, norms: "Norms") -> list[str]:
        return norms.judged_features

    def _predict_cells(
        self, concepts: Embedded, features: Embedded, cells: np.ndarray
    ) -> Prediction:
        assert self.link
        filled, (rows, columns) = self.filled, np.nonzero(cells)
        subjects, predicates = self.rows(concepts), self.columns(features)
        grid = self.values(subjects.weights, predicates.weights)
        values, row, column = grid[cells], subjects.own[rows], predicates.own[columns]
        is_shared, is_inside = (column >= 0) & (column < filled.shared), (row >= 0) & (column >= 0)

        found = np.empty((len(rows), len(QUANTIFIERS)))
        chosen = is_inside & is_shared
        found[chosen] = probabilities_at(values[chosen, 0].clip(0, ALL))
        if (chosen := is_inside & ~is_shared).any():
            found[chosen] = filled.probabilities(row[chosen], column[chosen])
        claims, mentions = (part[cells] for part in read_claims(concepts, features))
        if (chosen := ~is_inside).any():
            asked = rows[chosen], columns[chosen], values[chosen], mentions[chosen]
            found[chosen] = self._linked(subjects, predicates, *asked)
        if self.claims and (chosen := ~is_inside & (claims >= 0)).any():
            shared = np.where(is_shared, column, -1)[chosen]
            found[chosen] = self.claims.probabilities(claims[chosen], shared, values[chosen, 0])
        for number, taught, weight in self._taught(subjects, predicates, grid):
            asked = rows[chosen := columns == number]
            found[chosen] += weight[asked, None] * (taught[asked] - found[chosen])
        ranks = expected_rank(found)
        stands_out = distinctiveness(ranks, filled.usual[column, 0].clip(0), len(filled.concepts))
        overall, relevant = (Answer(filled.share_of(p), p) for p in (found, given_some(found)))
        return Prediction(overall, relevant, np.where(is_shared, stands_out, ranks / ALL))

    def _is_supported(self, features: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        is_sure = self.filled.is_sure(places(self.filled.features, features), probabilities)
        return np.asarray(
            is_sure | (places(self.lessons.judged if self.lessons else [], features) >= 0)
        )

    def is_unfamiliar(self, concepts: Embedded) -> np.ndarray:
        cosines = self.concepts.like(concepts) @ self.concepts.vectors.T
        return np.asarray(cosines.max(axis=1) < self.least_nearness)

    def rows(self, concepts: Embedded, is_held_out: bool = False) -> Side:
        own = places(self.filled.concepts, concepts.names)
        known = self.concepts.vectors
        found = Weights.identity(own, width := min(NEAREST, len(known) - 1))
        new = np.flatnonzero((own < 0) | is_held_out)
        vectors = self.concepts.like(concepts.take(concepts.names[item] for item in new))
        for item, vector, cosines in zip(new, vectors, vectors @ known.T, strict=True):
            if is_held_out:
                cosines[own[item]] = -1
            told, ranks = self._told_of(concepts.names[item])
            weight = teaching.weight(len(ranks), has_vector=bool(vector.any()))
            cosines = (1 - weight) * cosines + weight * teaching.agreement(ranks[None], told)[0]
            near = nearest(cosines, width)
            among = (1 - weight) * known[near] @ known[near].T
            among += weight * teaching.agreement(told[near], told[near])
            found.places[item], found.nearness[item] = near, cosines[near[0]]
            found.weights[item] = kriging_weights(cosines[near], among, GAMMA, NOISE)
        return Side(concepts, own * (not is_held_out) - is_held_out, found, is_held_out)

    def columns(self, features: Embedded, is_held_out: bool = False) -> Side:
        own = places(self.filled.features, features.names)
        weights = self.wordings.weights(features, own, is_held_out)
        return Side(features, own * (not is_held_out) - is_held_out, weights, is_held_out)

    def values(self, rows: Weights, columns: Weights) -> np.ndarray:
        """(concepts, features, moments)"""
        filled, (used, by_column) = self.filled, columns.dense()
        table, found = filled.values.view(np.uint16)[..., 0], []  # both moments at once
        is_plain = bool((columns.weights[:, 0] == 1).all())
        for start in range(0, len(rows.places), BLOCK):
            near, weights, _ = rows.take(slice(start, start + BLOCK))
            stored = table[near[:, 0]].take(used, axis=1)
            values, general = (
                from_bytes(stored[..., None].view(np.uint8)),
                filled.usual_of_concept[near[:, 0]],
            )
            for item in np.flatnonzero(weights[:, 0] != 1):
                stored, rest = (
                    table[near[item]].take(used, axis=1).view(np.uint8),
                    1 - weights[item].sum(),
                )
                values[item] = (
                    weighted_sum(weights[item], stored).reshape(-1, 2) + rest * filled.usual[used]
                )
                general[item] = weights[item] @ filled.usual_of_concept[near[item]]
                general[item] += rest * filled.usual.mean(axis=0)
            if is_plain:
                found.append(values[:, by_column.argmax(axis=1)])
            else:  # a new wording falls back on what each concept usually has
                worded = np.tensordot(values, by_column, (1, 1)).transpose(0, 2, 1)
                found.append(worded + general[:, None] * (1 - by_column.sum(axis=1))[:, None])
        return np.concatenate(found)

    def profiles(self, rows: Weights) -> np.ndarray:
        """(concepts, shared features): their ranks, labelled or kriged."""
        return self.values(rows, Weights.identity(np.arange(self.filled.shared), 1))[..., 0].clip(
            0, ALL
        )

    def _told_of(self, concept: str) -> tuple[np.ndarray, np.ndarray]:
        """The ranks of every known concept, and of this one, on the features it was taught with."""
        if not self.lessons or not len(cells := self.lessons.of_concept(concept)):
            return np.zeros((len(self.filled.concepts), 0), np.float32), np.zeros(0, np.float32)
        return self._on_taught_features[:, self.lessons.columns[cells]], self.lessons.ranks[cells]

    @cached_property
    def _on_taught_features(self) -> np.ndarray:
        assert self.lessons
        everyone = Weights.identity(np.arange(len(self.filled.concepts)), 1)
        return self.values(everyone, self.columns(self.lessons.features).weights)[..., 0].clip(
            0, ALL
        )

    @cached_property
    def _taught_concepts(self) -> tuple[Weights, np.ndarray]:
        """Where they were placed before the lessons, and their profiles after."""
        assert self.lessons
        before = replace(self, lessons=None).rows(self.lessons.concepts).weights
        return before, self.profiles(self.rows(self.lessons.concepts).weights)

    def _taught(
        self, subjects: Side, predicates: Side, grid: np.ndarray
    ) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """For each feature with lessons: its place, its probabilities as a judged feature, and how
        far those replace the untaught ones for each concept."""
        lessons, filled, names = self.lessons, self.filled, predicates.items.names
        taught = [n for n, name in enumerate(names) if lessons and name in lessons.features.rows]
        if not lessons or not taught:
            return
        (examples, told), asked = self._taught_concepts, self.profiles(subjects.weights)
        before = self.values(examples, predicates.weights.take(np.array(taught)))
        for number, column in enumerate(taught):
            cells = lessons.of_feature(names[column])
            rows, ranks = lessons.rows[cells], lessons.ranks[cells]
            across, among = (filled.likeness(each, told[rows]) for each in (asked, told[rows]))
            values, weight = teaching.update(
                grid[:, column], before[rows, number], moments(ranks), across, among
            )
            if not filled.link:
                yield column, probabilities_at(values[:, 0].clip(0, ALL)), weight
                continue
            feature = objects([names[column]]).repeat(len(values))
            sill = sill_of(among + teaching.NOISE * np.eye(len(among)), ranks)
            kriged = from_kriging(values, *(np.full(len(values), x) for x in (ranks.mean(), sill)))
            listed = filled.listings.predictors(feature, subjects.own, self._neighbours(subjects))
            yield column, filled.link.probabilities(np.hstack([kriged, listed])), weight

    def _neighbours(self, subjects: Side) -> np.ndarray:
        own, near = subjects.own, subjects.weights.places
        return np.where(own[:, None] >= 0, self.filled.neighbours[own], near[:, :NEIGHBOURS])

    def _linked(
        self,
        subjects: Side,
        predicates: Side,
        rows: np.ndarray,
        columns: np.ndarray,
        *evidence: np.ndarray,
    ) -> np.ndarray:
        """The probabilities of cells whose concept or wording is new."""
        assert self.link
        predictors = self.predictors(subjects, predicates, rows, columns, *evidence)
        found = self.link.probabilities(predictors)
        if self.amounts and (is_new := predicates.own[columns] < 0).any():
            listed = self.like_amounts(subjects, predicates, rows[is_new], columns[is_new])
            amounts = self.amounts.probabilities(np.hstack([predictors[is_new], listed]))
            found[is_new, FEW:] = given_some(amounts)[:, FEW:] * (1 - found[is_new, :FEW])
        return found

    def like_amounts(
        self, subjects: Side, predicates: Side, rows: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        names, neighbours = objects(predicates.items.names), self._neighbours(subjects)
        return self.filled.listings.amounts(
            names[columns], subjects.own[rows], neighbours[rows], predicates.is_held_out
        )

    def predictors(
        self,
        subjects: Side,
        predicates: Side,
        rows: np.ndarray,
        columns: np.ndarray,
        values: np.ndarray,
        mentions: np.ndarray,
    ) -> np.ndarray:
        filled, concepts, features = self.filled, subjects.items, predicates.items
        row, column, by_column = subjects.own[rows], predicates.own[columns], predicates.weights
        usual, sill = (by_column.of(each)[columns] for each in (filled.usual[:, 0], filled.sills))
        kriged = from_kriging(values, usual, sill)
        is_shared = (column >= 0) & (column < filled.shared)
        cases = is_shared, (column >= 0) & ~is_shared, column < 0, (column < 0) & (row < 0)
        distances = 1 - subjects.weights.nearness[rows], 1 - by_column.nearness[columns]
        around = row, self._neighbours(subjects)[rows], predicates.is_held_out
        listed = filled.listings.predictors(objects(features.names)[columns], *around)
        alike = []
        if self.paraphrases:  # a judged feature has better evidence
            vectors, new = (
                self.wordings.directions.like(features),
                np.where(column < 0, columns, -1),
            )
            alike.append(self.paraphrases.predictors(vectors, new, *around))
        match = sum(
            (
                self.concepts.within(concepts, space)
                @ self.wordings.directions.within(features, space).T
            )[rows, columns]
            for space in self.concepts.centres.keys() & self.wordings.directions.centres.keys()
        )
        further = np.column_stack([listed, np.broadcast_to(match, len(rows)), mentions**2])
        return np.column_stack(
            [
                *(part for case in cases for part in (case, kriged * case[:, None])),
                *(part for far in distances for part in (far, kriged[:, :3] * far[:, None])),
                further,
                further[:, -2:] * (row < 0)[:, None],
                *alike,
            ]
        ).astype(np.float32)
