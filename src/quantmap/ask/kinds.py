"""Which concepts a general kind ranges over by the labels, and what they prove of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quantmap.ask.answers import ENTAILED, MODEL_LABELLED, PREDICTED, Answers, Component, is_label
from quantmap.ask.queries import Queries
from quantmap.core.arrays import distinct, objects, places
from quantmap.language.quantifying import MOST_FROM
from quantmap.model.labels import Labels
from quantmap.model.table import Table
from quantmap.quantifiers.logic import DECIMALS, HIGHEST, HOLDS
from quantmap.quantifiers.scale import ALL, FEW, MOST, NO, SOME

# A kind is general if this many of the model's concepts are under it, and this share of them.
FEWEST_KINDS, LEAST_SHARE = 3, 0.005
SHARP = 3  # times as many concepts are wholly in a sharp kind as are partly in it
# If this share of the kinds lack what all of a concept have, its word is in another sense.
OTHER_SENSE_FROM = 0.25
MEMBER_FROM = MOST_FROM / 100
PREDICTED_FROM = 0.95  # how sure a prediction must be to count as an exception
# What marks a stage of life, or a kind that is not in the world today.
_APART = re.compile(
    "(is_)?(an?_)?(young|baby|immature|larva|life_stage|extinct|mythical|imaginary)(_[a-z]+)?"
)


@dataclass(frozen=True)
class Kinds:
    table: Table
    own: Labels | None  # the user's

    def of(self, kind: str) -> list[str]:
        """Those that are labelled as being one. A fish on a plate is no animal, and so no kind of fish."""
        if kind not in self._nouns:
            return []
        is_one = self._members(kind) & self._members(self.widest(kind) or kind)
        if is_one.any() and (row := self._rows.get(kind)) is not None:
            shares = self.table.completed
            lacking = shares[:, shares[row] == 1][is_one] <= self.table.weights[FEW]
            is_one &= lacking.mean(axis=0).max(initial=0) < OTHER_SENSE_FROM
        return self.if_general(objects(self.table.concepts)[is_one], kind)

    def if_general(self, kinds: np.ndarray, kind: str) -> list[str]:
        return list(kinds[kinds != kind]) if len(kinds) >= self._enough else []

    def widest(self, kind: str) -> str | None:
        """The largest general kind that all of this one is in."""
        if (row := self._rows.get(kind)) is None:
            return None
        above = objects(self._nouns)[self._shares[row] == 1]
        sizes = {noun: self._members(noun).sum() for noun in above}
        widest = max(sizes, key=lambda name: sizes[name], default=kind)
        return widest if widest != kind and sizes[widest] >= self._enough else None

    def meant(self, kinds: list[str], features: Iterable[str] = ()) -> list[str]:
        """ "All birds" is not of chicks or dodos, unless the sentence is about such kinds; and never
        of bipeds, which would count some birds twice and bring in other animals."""
        is_apart = places(self._apart, kinds) >= 0
        if is_apart.mean() >= 0.5 or any(map(_APART.fullmatch, features)):
            is_apart[:] = False
        return list(objects(kinds)[~is_apart & (places(self._broad, kinds) < 0)]) or kinds

    def borne_out(self, queries: Queries, answers: Answers, ask: Component) -> Answers:
        """Whoever labels `fish` thinks of the usual ones, but a flying fish refutes "no fish flies".
        So "no" and "all" are only as likely as it is that the firmest exception is a mistake."""
        general = places(list(self._nouns), queries.concepts)
        general[~np.isin(answers.source, [MODEL_LABELLED, PREDICTED])] = -1
        for number in np.unique(general[general >= 0]):
            if not (kinds := self.of(list(self._nouns)[number])):
                continue
            shares = self._shares[:, number]
            members = [kind for kind in self.meant(kinds) if shares[self._rows[kind]] == 1]
            for source in (MODEL_LABELLED, PREDICTED) if members else ():
                rows = np.flatnonzero((general == number) & (answers.source == source))
                features, codes = distinct(queries.features[rows])
                if not features:
                    continue
                if source == PREDICTED:
                    found = _exceptions(ask(Queries.grid(members, features)), len(members))
                else:
                    found = self._labelled_exceptions(members, features)
                chances, parts = found.max(axis=1)[:, codes], found.mean(axis=1)[:, codes]
                is_moved = chances.any(axis=0)
                before = answers.take(rows := rows[is_moved])
                answers.put(rows, self._moved(before, chances[:, is_moved], parts[:, is_moved]))
        return answers

    def _labelled_exceptions(self, members: list[str], features: list[str]) -> np.ndarray:
        found = np.zeros((2, len(members), len(features)))
        for labels in filter(None, (self.table.labels, self.own)):
            entries = labels.entries(members, features)
            chances = _against_ends(labels.probabilities, labels.quantifier)
            found = np.where(entries >= 0, chances[:, entries], found)
        return found

    def _moved(self, before: Answers, proofs: np.ndarray, parts: np.ndarray) -> Answers:
        """`proofs` and `parts` are the chance and the share of exceptions, to "no" and to "all"."""
        chances, said = before.probabilities.copy(), before.quantifier
        for end, beside, proof in zip((NO, ALL), (FEW, MOST), proofs, strict=True):
            chances[:, beside] += chances[:, end] * proof
            chances[:, end] *= 1 - proof
        is_refuted = np.where(said == NO, proofs[0], proofs[1] * (said == ALL)) > 0.5
        found = Answers.of(
            chances,
            self.table.weights,
            np.where(is_refuted, ENTAILED, before.source),
            supported=before.known | (proofs[0] > 0.5),
            salience=before.salience,
        )
        # A label that stands keeps its word and its share.
        is_kept = is_label(found.source)
        found.share[is_kept], found.quantifier[is_kept] = before.share[is_kept], said[is_kept]
        parts = parts.round(DECIMALS).clip(10**-DECIMALS, HIGHEST[FEW])
        found.share[is_refuted] = np.where(said == NO, parts[0], 1 - parts[1])[is_refuted]
        return found.noted(objects([(), ("its kinds include an exception",)])[is_refuted * 1])

    @cached_property
    def _apart(self) -> list[str]:
        """A silkworm is a caterpillar, and so a larva too."""
        labels, concepts = self.table.labels, objects(self.table.concepts)

        def marked(marks: Iterable[str]) -> np.ndarray:
            return np.asarray((labels.shares(concepts, list(marks)) >= MEMBER_FROM).any(axis=1))

        is_apart = marked(filter(_APART.fullmatch, labels.features))
        nouns = {f"a_{name}" for name in concepts[is_apart]}.intersection(labels.features)
        return list(concepts[is_apart | marked(nouns)])

    @cached_property
    def _broad(self) -> list[str]:
        """The names of sharp kinds, which nearly everything is wholly in or out of, and the
        concepts that lie partly in several."""
        is_whole, is_partial = self._shares == 1, (self._shares > 0) & (self._shares < 1)
        is_sharp = is_whole.sum(axis=0) >= np.maximum(SHARP * is_partial.sum(axis=0), self._enough)
        is_mixed = is_partial[:, is_sharp].sum(axis=1) > 1
        return list({*objects(self._nouns)[is_sharp], *objects(self.table.concepts)[is_mixed]})

    @cached_property
    def _nouns(self) -> dict[str, str]:
        """The feature of being one, where all concepts are asked that."""
        named = (re.fullmatch("an?_(.+)", feature) for feature in self.table.features)
        return {each[1]: each[0] for each in named if each}

    @cached_property
    def _shares(self) -> np.ndarray:
        """(concepts, nouns)"""
        return self.table.completed[:, places(self.table.features, self._nouns.values())]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.table.concepts)}

    @property
    def _enough(self) -> float:
        return max(FEWEST_KINDS, LEAST_SHARE * len(self.table.concepts))

    def _members(self, noun: str) -> np.ndarray:
        return self._shares[:, list(self._nouns).index(noun)] >= MEMBER_FROM


def _exceptions(grid: Answers, members: int) -> np.ndarray:
    """(2, members, features). Among hundreds of predictions, a few are wrong by chance."""
    found = np.nan_to_num(_against_ends(grid.probabilities, grid.quantifier))
    found *= is_label(grid.source) | (grid.known & (found >= PREDICTED_FROM))
    return found.reshape(2, members, -1)


def _against_ends(probabilities: np.ndarray, said: np.ndarray) -> np.ndarray:
    """The chance that each refutes "no", and "all". A stray "few", or a "some" for what is hard to
    see, refutes nothing."""
    has, lacks = probabilities @ HOLDS[SOME], probabilities @ ~HOLDS[MOST]
    return np.stack([has * (said >= SOME), lacks * (said <= FEW)])
