"""A user's labels as lessons for a model of a large table, and the sheets that collect them."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from quantmap.ask.embedding import Found, QueryEmbedder
from quantmap.core.arrays import places
from quantmap.core.errors import QuantmapError
from quantmap.mapping.kriging.process import Kriging
from quantmap.mapping.kriging.scale import graded_ranks
from quantmap.mapping.kriging.teaching import Lessons, most_telling
from quantmap.mapping.kriging.weights import Weights, nearest
from quantmap.model.labels import Labels
from quantmap.quantifiers.scale import ALL
from quantmap.vectors.embedded import Embedded

ENOUGH_LABELS = 10  # to place a word that is unlike any other, or has no vector
FAMILIAR, SAMPLE = 900, 2000  # concepts that may be asked about, and that stand for them all
KIN = 300  # concepts that a new one may turn out to be like
EVERYWHERE = 0.15  # the weight of a concept that is expected to lack the feature


@dataclass(frozen=True)
class Teacher:
    embedder: QueryEmbedder
    untaught: Kriging
    labels: Labels | None

    @cached_property
    def method(self) -> Kriging:
        if not (labels := self.labels):
            return self.untaught
        concepts, features = (
            self.concepts(labels.concepts)[0],
            self.embedder.features(labels.features)[0],
        )
        rows, columns = np.divmod(labels.cells.astype(int), len(labels.features))
        rows = places(concepts.names, labels.concepts)[rows]
        columns = places(features.names, labels.features)[columns]
        kinds, weights = (
            labels.kinds[kept := (rows >= 0) & (columns >= 0)],
            self.embedder.fitted.table.weights,
        )
        ranks = graded_ranks(labels.quantifier[kinds], labels.share[kinds], weights)
        return replace(
            self.untaught, lessons=Lessons(concepts, features, rows[kept], columns[kept], ranks)
        )

    def concepts(self, names: list[str]) -> Found:
        """As the embedder finds them; and a word that it lacks is placed by its labels."""
        found, notes, far = self.embedder.concepts(names)
        counts = Counter[str]()
        for name in names if self.labels else ():
            if self.labels and name not in self.embedder.fitted.concepts.rows:
                counts[name] = len(self.labels.about(name))
        for name, count in (+counts).items():
            kept = notes[name] if name in found.rows and count < ENOUGH_LABELS else ()
            notes[name] = (
                *kept,
                f"{name} is placed by your {count:,} label{'s' * (count > 1)} on it",
            )
        unplaced = [name for name in +counts if name not in found.rows]
        far = [name for name in (*far, *unplaced) if counts[name] < ENOUGH_LABELS]
        return Embedded.stack([found, self._without_vectors(unplaced)]), notes, far

    def features(self, names: list[str]) -> Found:
        found, notes, strange = self.embedder.features(names)
        if self.labels:
            counts = np.bincount(self.labels.cells % len(self.labels.features))
            taught = dict(zip(self.labels.features, counts.tolist(), strict=True))
            for name in taught.keys() & found.rows.keys():
                count = taught[name]
                said = f"{name} is informed by your {count:,} label{'s' * (count > 1)} on it"
                notes[name] = (*notes[name] * (count < ENOUGH_LABELS), said)
            strange = [name for name in strange if taught.get(name, 0) < ENOUGH_LABELS]
        return found, notes, strange

    def anchors(self, feature: str, number: int) -> list[str]:
        """Familiar concepts that tell most of the rest, leaning to those that may have the feature."""
        features, notes, _ = self.features([feature])
        if not len(features):
            raise QuantmapError("; ".join(notes[feature]))
        method, filled = self.method, self.method.filled
        everyone = np.arange(len(filled.concepts))
        expected = method.values(
            Weights.identity(everyone, 1), self.untaught.columns(features).weights
        )
        spread = np.sqrt(EVERYWHERE + expected[:, 0, 0].clip(0, ALL) / ALL)
        given = self._labelled(filled.concepts, [feature]).any(axis=1)
        # A word with several senses would leave the annotator guessing.
        several = {name.partition("_(")[0] for name in filled.concepts if "(" in name}
        is_plain = np.array([name.partition("_(")[0] not in several for name in filled.concepts])
        familiar = np.argsort(-(1 + filled.familiarity) * (is_plain & ~given), kind="stable")
        options = np.append(
            np.flatnonzero(given), familiar[: min(max(FAMILIAR, number), (is_plain & ~given).sum())]
        )
        items = np.append(options, everyone[:: 1 + len(everyone) // SAMPLE])
        covariance = filled.likeness(filled.profiles[items], filled.profiles[options])
        covariance *= np.outer(spread[items], spread[options])
        chosen = most_telling(covariance, np.arange(len(options)), number, given.sum())
        return [filled.concepts[row] for row in options[chosen]]

    def questions(self, concept: str, number: int) -> list[str]:
        """The shared features that best tell apart the concepts that this one may be like."""
        filled, found = self.method.filled, self.concepts([concept])[0]
        features, profiles = filled.features[: filled.shared], filled.profiles
        covariance = np.cov(profiles.T)
        if len(found):  # it may still be any kind of thing, if its definition misleads
            guess = self.method.profiles(self.method.rows(found).weights)
            kin = nearest(filled.likeness(guess, profiles)[0], min(KIN, len(profiles)))
            covariance = np.cov(profiles[kin].T) + EVERYWHERE * covariance
        given = self._labelled([concept], features)[0]
        options = np.argsort(~given, kind="stable")
        chosen = most_telling(covariance[:, options], options, number, given.sum())
        return [features[column] for column in options[chosen]]

    def _labelled(self, concepts: list[str], features: list[str]) -> np.ndarray:
        if not self.labels:
            return np.zeros((len(concepts), len(features)), bool)
        return self.labels.entries(concepts, features) >= 0

    def _without_vectors(self, names: list[str]) -> Embedded:
        spaces = self.embedder.fitted.concepts.vectors
        return Embedded(
            names,
            {k: np.full((len(names), v.shape[1]), np.nan, np.float32) for k, v in spaces.items()},
        )
