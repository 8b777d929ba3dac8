"""Choosing among a word's senses, by a context or by what a sentence says of the word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.english.senses import find_sense
from quantmap.language.names import PREPOSITIONS, as_phrase, split_sense
from quantmap.model.grid import Answerer
from quantmap.quantifiers.scale import ALL, NO, SOME

MOST_SENSES = 4  # of a word without labels
PROFILE = 14  # features that stand for a sense
FIRST_SENSE_LEAD = 0.01  # in cosine


@dataclass(frozen=True)
class Senses:
    answerer: Answerer

    def of(self, concept: str, in_wordnet: bool = False) -> list[str]:
        """The concepts that a name may mean, its usual one first. A tag leaves just the one."""
        predictor = self.answerer.predictor
        if "(" in concept or concept in predictor.definitions:
            return [concept]
        if found := self._labelled.get(concept):
            return found
        if not (in_wordnet and predictor.is_english):
            return [concept]
        if parts := predictor.modifier_of(concept):
            is_after = parts[0].split("_")[0] in PREPOSITIONS
            form = "{1}_{0}" if is_after else "{0}_{1}"
            return [form.format(parts[0], noun) for noun in self.of(parts[1], True)]
        return [concept, *_further_senses(concept)]

    def name(self, concept: str) -> str | None:
        """The tag; or for the usual one of several senses, the rarest kind that it belongs to."""
        word, tag = split_sense(concept)
        if tag or len(self._labelled.get(word, ())) < 2:
            return as_phrase(tag) or None
        kinds = [
            f
            for f in self._features(concept, self.answerer.gold([concept]), ALL)
            if re.match("an?_", f)
        ]
        return as_phrase(kinds[0].partition("_")[2]) if kinds else "usual"

    def others(self, concept: str) -> list[str]:
        return [name for name in self._by_word.get(split_sense(concept)[0], ()) if name != concept]

    def by_context(self, concepts: Sequence[str], contexts: Sequence[str]) -> list[str]:
        """The sense whose description is likest its context. With no context, the name stays."""
        asked = {
            (concept, context): found
            for concept, context in set(zip(concepts, contexts, strict=True))
            if context.strip() and len(found := self.of(concept, in_wordnet=True)) > 1
        }
        if not asked:
            return list(concepts)
        from quantmap.english.embedders import ENCODER

        senses = sorted({sense for found in asked.values() for sense in found})
        gold = self.answerer.gold([*senses, *map(self._noun, senses)])
        described = [self._descriptions(sense, gold) for sense in senses]
        vectors = ENCODER.embed([text for texts in described for text in texts])
        parts = np.split(vectors, np.cumsum([len(texts) for texts in described])[:-1])
        by_sense = {sense: part.mean(axis=0) for sense, part in zip(senses, parts, strict=True)}
        chosen = {}
        for (key, found), vector in zip(
            asked.items(), ENCODER.embed([c for _, c in asked]), strict=True
        ):
            scores = np.array([by_sense[sense] @ vector for sense in found])
            scores[0] += FIRST_SENSE_LEAD
            chosen[key] = found[scores.argmax()]
        return [chosen.get(key, key[0]) for key in zip(concepts, contexts, strict=True)]

    def by_sentence(
        self, concepts: Sequence[str], features: Sequence[str], sentences: Sequence[str]
    ) -> list[str]:
        """The sense of which most have the feature, if labels say; or else the sentence is the context."""
        chosen, contexts = list(concepts), [""] * len(concepts)
        options = [self.of(concept) for concept in concepts]
        asked = [
            (s, f) for found, f in zip(options, features, strict=True) if found[1:] for s in found
        ]
        ranks = dict(zip(asked, self.answerer.labels(asked), strict=True)) if asked else {}
        for place, (found, feature) in enumerate(zip(options, features, strict=True)):
            labels = np.array([ranks.get((sense, feature), -1) for sense in found])
            if labels.max() > NO or labels.min() == NO:
                chosen[place] = found[labels.argmax()]
            elif self.answerer.predictor.is_english:
                contexts[place] = sentences[place]
            elif found[1:]:
                shares = self.answerer.grid(found, [feature])["share"].fillna(0)
                chosen[place] = found[shares.argmax()]
        return self.by_context(chosen, contexts)

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for concept in sorted(self.answerer.concepts):
            found.setdefault(split_sense(concept)[0], []).append(concept)
        return found

    @cached_property
    def _labelled(self) -> dict[str, list[str]]:
        """Without a lone tagged sense, which may not be what the bare word means."""
        return {
            word: names for word, names in self._by_word.items() if names[1:] or names == [word]
        }

    def _features(self, concept: str, gold: pd.DataFrame, least: int) -> list[str]:
        """Of those that it is labelled with, its own and then the rarest."""
        affirmed = gold[(gold["concept"] == concept) & (gold["quantifier"] >= least)]
        commonness = self._commonness.reindex(affirmed["feature"]).fillna(0).to_numpy() + 0.02
        return list(
            affirmed["feature"].iloc[
                np.argsort(commonness / affirmed["share"].to_numpy(), kind="stable")
            ]
        )

    @cached_property
    def _commonness(self) -> pd.Series:
        predictor = self.answerer.predictor
        return pd.Series(np.mean(predictor.completed, axis=0), predictor.features)

    def _noun(self, concept: str) -> str:
        parts = self.answerer.predictor.modifier_of(concept)
        return self._noun(parts[1]) if parts else concept

    def _descriptions(self, concept: str, gold: pd.DataFrame) -> list[str]:
        word, tag = map(as_phrase, split_sense(concept))
        texts = [f"{word} ({tag})"] * bool(tag)
        if self.answerer.predictor.is_english:
            concept = self._noun(concept)
            if found := find_sense(concept):
                synset = load_lexicon()[found.sense]
                kinds = ", ".join(load_lexicon()[sense].name for sense in synset.hypernyms)
                texts = [f"{word}, {kinds}: {synset.definition}"]
        if features := list(map(as_phrase, self._features(concept, gold, SOME))):
            texts += [f"{word}: {', '.join(features[:size])}" for size in (PROFILE, 2 * PROFILE)]
        return texts or [word]


def _further_senses(word: str) -> list[str]:
    """WordNet's other concrete senses, each tagged with what it is a kind of."""
    lexicon, usual = load_lexicon(), find_sense(word)
    if not usual or usual.is_head or word in labelled_senses():
        return []
    found = []
    for sense in lexicon.senses(word)[: 2 * MOST_SENSES]:
        synset = lexicon[sense]
        if sense != usual.sense and synset.field in CONCRETE and not synset.is_instance:
            names = (
                f"{word}_({'_'.join(lexicon[kind].name.lower().split())})"
                for kind in synset.hypernyms
            )
            found += [name for name in names if find_sense(name) == (sense, False)][:1]
    return found[: MOST_SENSES - 1]
