"""Choosing among a word's senses: by a tag, by a context, or by what is asked of the word."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quantmap.ask.answers import Component, is_label
from quantmap.ask.queries import Queries, each
from quantmap.core.arrays import distinct, objects
from quantmap.language.names import as_phrase, split_sense, with_modifier
from quantmap.model.labels import Labels
from quantmap.model.table import Table
from quantmap.quantifiers.logic import expected_rank
from quantmap.quantifiers.scale import ALL, FEW, MOST, NO, SOME

USUAL = "usual"  # the name of a word's first sense, where its labels suggest no other
PROFILE = 14  # features that stand for a sense
FIRST_SENSE_LEAD = 0.01  # in cosine with a context
# Where no label decides, in quantifiers: under what the usual sense must fall, and by how much.
PREDICTED_LACK, PREDICTED_LEAD = 1.5, 0.5


@dataclass(frozen=True)
class Senses:
    table: Table
    own: Labels | None  # the user's
    definitions: Mapping[str, str]
    is_offline: Callable[[], bool]  # tries to fetch WordNet, so it is asked last

    def of(self, concept: str, in_wordnet: bool = False) -> list[str]:
        """The concepts that a name may mean, its usual one first. A tag leaves just the one."""
        if "(" in concept or concept in self.definitions:
            return [concept]
        names = self._by_word.get(concept, [])
        if names[1:] or names == [concept]:  # a lone tagged sense may not be what the word means
            return names
        may_vary = in_wordnet or any(self._by_word.get(word, [])[1:] for word in concept.split("_"))
        if may_vary and (parts := self.split(concept)):
            return [with_modifier(parts[0], noun) for noun in self.of(parts[1], in_wordnet)]
        if in_wordnet and self.has_wordnet:
            from quantmap.english.senses import further_senses

            return [concept, *further_senses(concept)]
        return [concept]

    def labelled_as(self, concept: str) -> str:
        """The concept whose labels a word has: `plane` for `airplane`."""
        return concept if concept in self.definitions else self.table.synonyms.get(concept, concept)

    def split(self, concept: str) -> tuple[str, str] | None:
        """A restricted kind's modifier and noun."""
        if (
            "_" not in concept
            or concept in self.definitions
            or self.labelled_as(concept) in self.table.labels.rows
        ):
            return None
        if not self.has_wordnet:
            return None
        from quantmap.context.modifiers import split_modifier

        modifiers, _, head = concept.rpartition("_")
        return (modifiers, head) if head in self.definitions else split_modifier(concept)

    def untagged(self, concept: str) -> str:
        """`bat` for `bat_(animal)`: the labelled sense that a tag describes."""
        word, tag = split_sense(concept)
        names = self._by_word.get(word, [])
        if not tag or concept in names:
            return concept
        if not names:
            parts = self.split(concept)
            return with_modifier(parts[0], self.untagged(parts[1])) if parts else concept
        kinds = {f"{start}_{tag}" for start in ("a", "an", "is")}
        for name in names:
            if self.name(name) == as_phrase(tag) or kinds.intersection(self._features(name, MOST)):
                return name
        if not self.has_wordnet:
            return concept
        from quantmap.english.senses import find_sense

        meant = find_sense(concept)
        return next((name for name in names if meant and find_sense(name) == meant), concept)

    def tagged(self, concept: str) -> str:
        """A name that can only mean this sense."""
        name = "(" not in concept and self.name(concept)
        return f"{concept}_({name.replace(' ', '_')})" if name else concept

    def name(self, concept: str) -> str | None:
        """The tag; or for the usual one of several senses, the rarest kind that the others are not."""
        if (tag := split_sense(concept)[1]) or not self.others(concept):
            return as_phrase(tag) or None
        if concept not in self._by_word[concept]:
            return None
        taken = {f for other in self.others(concept) for f in self._features(other, MOST)}
        tags = {split_sense(other)[1] for other in self.others(concept)}
        kinds = (f for f in self._features(concept, ALL) if re.match("an?_", f) and f not in taken)
        names = (kind.partition("_")[2] for kind in kinds)
        return as_phrase(next((name for name in names if name not in tags), USUAL))

    def others(self, concept: str) -> list[str]:
        return [name for name in self._by_word.get(split_sense(concept)[0], ()) if name != concept]

    def by_feature(self, queries: Queries, labelled: Component, ask: Component) -> np.ndarray:
        """A word keeps its usual sense, unless that lacks the feature and another has it."""
        options, chosen = each(self.of, queries.concepts), queries.concepts.copy()
        rows = np.flatnonzero(each(len, map(tuple, options)).astype(int) > 1)
        if self.own and len(rows):  # the user has said what the bare word has
            rows = rows[self.own.find(chosen[rows], queries.features[rows])[0] < 0]
        for component in (labelled, ask):
            if not len(rows):
                break
            sizes = [len(senses) for senses in options[rows]]
            senses = [sense for row in rows for sense in options[row]]
            answers = component(Queries.of(senses, queries.features[rows].repeat(sizes)))
            ranks = np.where(
                is_label(answers.source), answers.quantifier, expected_rank(answers.probabilities)
            )
            starts = np.cumsum(sizes) - sizes
            places = np.arange(len(ranks)) - starts.repeat(sizes)
            table = np.full((len(rows), max(sizes)), np.nan)
            table[np.arange(len(rows)).repeat(sizes), places] = ranks
            choices = _choose(table, component is ask)
            chosen[rows] = objects(senses)[starts + choices.clip(0)]
            rows = rows[choices < 0]
        return chosen

    def by_context(self, concepts: Sequence[str], contexts: Sequence[str]) -> np.ndarray:
        """The sense whose description is likest its context."""
        pairs, codes = distinct(zip(concepts, contexts, strict=True))
        asked = {pair: found for pair in pairs if len(found := self.of(pair[0], True)) > 1}
        chosen = {}
        if asked:
            from quantmap.english.embedders import ENCODER

            described = {s: self._descriptions(s) for found in asked.values() for s in found}
            vectors = ENCODER.embed([text for texts in described.values() for text in texts])
            parts = np.split(vectors, np.cumsum([len(texts) for texts in described.values()])[:-1])
            means = {sense: part.mean(axis=0) for sense, part in zip(described, parts, strict=True)}
            for pair, vector in zip(asked, ENCODER.embed([c for _, c in asked]), strict=True):
                scores = np.array([means[sense] @ vector for sense in asked[pair]])
                scores[0] += FIRST_SENSE_LEAD
                chosen[pair] = asked[pair][scores.argmax()]
        return np.asarray(objects(chosen.get(pair, pair[0]) for pair in pairs)[codes])

    @cached_property
    def are_several(self) -> bool:
        """Whether any word has more than one labelled sense."""
        return any(names[1:] for names in self._by_word.values())

    @property
    def has_wordnet(self) -> bool:
        return self.table.knows_modifiers and not self.is_offline()

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for concept in sorted(
            {*self.table.labels.concepts, *(self.own.concepts if self.own else ())}
        ):
            found.setdefault(split_sense(concept)[0] if "(" in concept else concept, []).append(
                concept
            )
        return found

    def _features(self, concept: str, least: int) -> list[str]:
        """Of those that it is labelled with, its own and then the rarest."""
        concept = self.labelled_as(concept)
        labels = (
            self.own if self.own and concept not in self.table.labels.rows else self.table.labels
        )
        kinds = {
            f: kind for f, kind in labels.about(concept).items() if labels.quantifier[kind] >= least
        }
        return sorted(
            kinds, key=lambda f: (self._commonness.get(f, 0) + 0.02) / labels.share[kinds[f]]
        )

    @cached_property
    def _commonness(self) -> dict[str, float]:
        return dict(zip(self.table.features, self.table.means, strict=True))

    def _descriptions(self, concept: str) -> list[str]:
        word, tag = map(as_phrase, split_sense(concept))
        texts = [f"{word} ({tag})"] * bool(tag)
        while parts := self.split(concept):
            concept = parts[1]
        if self.has_wordnet:
            from quantmap.english.senses import gloss

            texts = [f"{word}, {found}"] if (found := gloss(concept)) else texts
        if features := list(map(as_phrase, self._features(concept, SOME))):
            texts += [f"{word}: {', '.join(features[:size])}" for size in (PROFILE, 2 * PROFILE)]
        return texts or [word]


def _choose(ranks: np.ndarray, is_last: bool) -> np.ndarray:
    """In each row of senses' ranks, NaN where there is none; or -1 if it takes predictions to tell."""
    usual, filled = ranks[:, 0], np.nan_to_num(ranks, nan=-1)
    best, highest = filled.argmax(axis=1), filled.max(axis=1)
    if is_last:
        usual = np.nan_to_num(usual)
        is_clear = (usual < PREDICTED_LACK) & (highest > np.maximum(FEW, usual + PREDICTED_LEAD))
        return np.asarray(best * is_clear)
    is_clear = highest >= np.where(usual == NO, SOME, FEW)
    return np.select([usual >= FEW, is_clear, np.isnan(usual)], [0, best, -1])
