"""What a model believes of some kinds on one atom."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import ANNOTATED, NONE, Answers
from quantmap.ask.queries import Queries
from quantmap.core.arrays import objects
from quantmap.language.inflection import article
from quantmap.language.names import as_phrase, split_sense
from quantmap.language.quantifying import FEW_BELOW, MOST_FROM
from quantmap.logic.forms import Atom, Is
from quantmap.quantifiers.scale import ALL, NO, QUANTIFIERS

# The shares that each step of the scale spans.
LOWS, HIGHS = (
    np.array([0, 0, FEW_BELOW, MOST_FROM, 100]) / 100,
    np.array([0, FEW_BELOW, MOST_FROM, 100, 100]) / 100,
)
_BY_KIND = ("draws", "share", "stated", "known", "is_blank", "notes")


@dataclass
class Belief:
    """An entry for each kind."""

    draws: np.ndarray  # (draws, kinds): shares that it may have, in rising order of one chance
    share: np.ndarray
    stated: np.ndarray  # the share, but exactly 0 or 1 where the answer is "no" or "all"
    known: np.ndarray
    is_blank: np.ndarray  # there is no answer at all
    notes: np.ndarray
    is_induced: bool = False  # from premises about other kinds

    @classmethod
    def of(cls, answers: Answers, weights: np.ndarray, size: int) -> "Belief":
        """Kinds err together, so that a thousand small doubts do not add up to a sure exception."""
        is_blank, steps = answers.quantifier == NONE, len(QUANTIFIERS)
        probabilities = np.where(is_blank[:, None], 1 / steps, answers.probabilities)
        share, chances = np.nan_to_num(answers.share, nan=0.5), even_chances(size)
        ends, kinds = probabilities.cumsum(axis=1), np.arange(len(share))
        step = sum(chances >= ends[:, each] for each in range(steps - 1)) + np.zeros((size, 1), int)
        within = 1 - (ends[kinds, step] - chances) / probabilities[kinds, step].clip(1e-9)
        draws = _triangular(within.clip(1e-6, 1 - 1e-6), LOWS[step], HIGHS[step], share)
        # People's own number is not in doubt.
        is_exact = (answers.source == ANNOTATED) & (share != weights[answers.quantifier])
        stated = np.select([answers.quantifier == NO, answers.quantifier == ALL], [0, 1], share)
        return cls(
            np.where(is_exact, share, draws), share, stated, answers.known, is_blank, answers.notes
        )

    @classmethod
    def certain(cls, share: float, kinds: int, size: int) -> "Belief":
        shares, true = np.full(kinds, share), np.ones(kinds, bool)
        return cls(
            np.tile(shares, (size, 1)),
            shares,
            shares.copy(),
            true,
            ~true,
            objects([()]).repeat(kinds),
        )

    def take(self, kinds: Any) -> "Belief":
        return replace(self, **{name: getattr(self, name)[..., kinds] for name in _BY_KIND})

    def put(self, kinds: np.ndarray, other: "Belief") -> None:
        """`other` is of one kind, or of just these."""
        for name in _BY_KIND:
            getattr(self, name)[..., kinds] = getattr(other, name)


@dataclass(frozen=True)
class Beliefs:
    answerer: Answerer
    context: str = ""
    senses: dict[str, str] = field(default_factory=dict)  # each noun keeps one within a question

    def about(self, kinds: list[str], atom: Atom, size: int) -> Belief:
        found = Belief.of(self.answers(kinds, atom), self.answerer.table.weights, size)
        if isinstance(atom, Is) and atom.kind in kinds:
            found.put(objects(kinds) == atom.kind, Belief.certain(1.0, 1, size))
        return found

    def answers(self, kinds: list[str], atom: Atom) -> Answers:
        concepts = [self.senses.get(kind, kind) for kind in kinds]
        return self.answerer.ask(Queries.grid(concepts, [self.feature(atom)]))

    def feature(self, atom: Atom) -> str:
        if atom.feature or not isinstance(atom, Is):
            return atom.feature
        return self.answerer.parser.predicate(
            f"is {article(as_phrase(split_sense(atom.kind)[0]))}"
        )[0]

    def choose_sense(self, kind: str, atom: Atom) -> None:
        """As a simple sentence would, by the first thing that is said of it."""
        if kind not in self.senses:
            asked = self.answerer.settle(Queries.of([kind], [self.feature(atom)]), self.context)
            self.senses[kind] = asked.concepts[0]

    def kinds_under(self, kind: str) -> list[str]:
        """By the labels, or else by WordNet. Empty unless the kind is general."""
        answerer, concept = self.answerer, self.senses.get(kind, kind)
        if (found := answerer.kinds.of(kind)) or concept in answerer.definitions:
            return found
        if not answerer.senses.has_wordnet:
            return []
        from quantmap.english.taxonomy import labelled_under

        return answerer.kinds.if_general(objects(labelled_under(concept)), kind)


def even_chances(size: int) -> np.ndarray:
    """A column of one for each draw, rising evenly between 0 and 1."""
    return (np.arange(size)[:, None] + 0.5) / size


def _triangular(
    chance: np.ndarray, low: np.ndarray, high: np.ndarray, mode: np.ndarray
) -> np.ndarray:
    """The quantile function."""
    mode, width = np.clip(mode, low, high), high - low
    rising, falling = chance * width * (mode - low), (1 - chance) * width * (high - mode)
    return np.where(chance * width < mode - low, low + np.sqrt(rising), high - np.sqrt(falling))
