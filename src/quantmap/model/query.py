"""Finding vectors for the words of a question, and saying how they were found."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, filterfalse
from typing import Any

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.english.embedders import Definitions, Taxonomy
from quantmap.language.lookup import EXACT, HEAD, RARE, Match
from quantmap.mapping.imputation import RIDGE, impute
from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.model.fitted import Fitted
from quantmap.model.sources import Awaited, is_own_embedder, open_source
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.embedder import Embedder, concept_vectors, feature_vectors
from quantmap.vectors.space import Space, unit_rows
from quantmap.vectors.word_vectors import WordVectors, words_for

FAR_SHARE = 0.03
FAMILIAR_WORDING = 0.55  # the cosine with the likest training feature
SAME_VECTOR = 0.99


@dataclass(frozen=True)
class QueryEmbedder:
    fitted: Fitted
    further: Sequence[Any] = field(default_factory=tuple)  # sources of words that the model lacks
    definitions: Mapping[str, str] = field(default_factory=dict)

    def concepts(self, names: list[str]) -> tuple[Embedded, dict[str, list[str]], list[str]]:
        """Full vectors for those of `names` that have any, notes on each, and the unfamiliar ones."""
        known = self.fitted.concepts
        stored = set(known.names)
        new = [name for name in names if name not in stored]
        found, matches = self._look_up(new)
        items = Embedded.stack([known.take(name for name in names if name in stored), found])
        notes: dict[str, list[str]] = {name: [] for name in names}
        has = {
            space: dict(zip(items.names, items.has(space), strict=True)) for space in known.vectors
        }
        for name in names:
            present = [space for space in has if has[space][name]]
            lacks = []
            for space in has:
                how = matches.get((space, name))
                if space not in present:
                    lacks.append(f"{'too rare' if how and how.rule == RARE else 'not'} in {space}")
                elif how and how.rule != EXACT:
                    notes[name].append(f"in {space}, {name} stands as {how.word} ({how.rule})")
            if present and lacks and name not in self.definitions:
                answered = f"answered from {' and '.join(present)}"
                notes[name].append(f"{name} is {' and '.join(lacks)}, so it is {answered}")
            if not present:
                notes[name].append(self._no_vector(name, suggest=len(new) <= 20))
        items = items.take(name for name in names if any(has[space][name] for space in has))
        unseen, filled = [name for name in items.names if name not in stored], impute(items, known)
        far = self._far(items.take(unseen), filled.take(unseen)) if unseen else []
        for name in unseen:
            if self._glossary and (sense := self._glossary.sense_note(name)):
                notes[name].append(sense)
        for name in far:
            notes[name].append(f"{name} is far from every training concept, so trust this little")
        for name in unseen:
            rules = {matches[space, name].rule for space in has if has[space][name]}
            if "_" in name and (
                rules == {HEAD} or (self._glossary and self._glossary.is_head(name))
            ):
                notes[name].append(f"the model cannot tell what the other words of {name} change")
                far.append(name)
        return filled, notes, far

    def features(self, names: list[str]) -> Embedded:
        known = self.fitted.features
        stored = set(known.names)
        parts = [known.take(name for name in names if name in stored)]
        if new := [name for name in names if name not in stored]:
            sources = self._sources.items()
            parts.append(Embedded(new, {k: feature_vectors(source, new) for k, source in sources}))
        return Embedded.stack(parts).take(names)

    @cached_property
    def training_vectors(self) -> TrainingVectors:
        return TrainingVectors.of(self.fitted.concepts)

    @cached_property
    def _sources(self) -> dict[str, Embedder]:
        """The model's own, checked against its stored vectors, with any that it awaits filled in."""
        given = {type(source).__name__: source for source in self._own_embedders}
        sources, known = {}, self.fitted.features
        for space, stored in self.fitted.sources.items():
            source = given.get(stored.name, stored) if isinstance(stored, Awaited) else stored
            if isinstance(source, Definitions | Taxonomy):
                source = replace(source, given=self.definitions)
            sources[space] = source
            if not isinstance(source, WordVectors):  # whose vectors lie in the model itself
                now, then = feature_vectors(source, known.names[:1]), known.vectors[space][:1]
                if now.shape != then.shape or np.vdot(*map(unit_rows, (now, then))) < SAME_VECTOR:
                    raise QuantmapError(f"{space} has changed since training; train again")
        return sources

    @cached_property
    def _own_embedders(self) -> list[Embedder]:
        return [open_source(given) for given in self.further if is_own_embedder(given)]

    def unfamiliar_features(self, features: Embedded) -> list[str]:
        """Those that no space finds much like any training feature."""
        known = self.fitted.features
        new = features.take(name for name in features.names if name not in known.rows)
        if not len(new):
            return []
        likest = [
            np.nan_to_num(unit_rows(new.vectors[space]) @ unit_rows(vectors).T).max(axis=1)
            for space, vectors in known.vectors.items()
        ]
        return list(compress(new.names, np.max(likest, axis=0) < FAMILIAR_WORDING))

    @property
    def _glossary(self) -> Definitions | None:
        return next((s for s in self._sources.values() if isinstance(s, Definitions)), None)

    def _look_up(self, names: list[str]) -> tuple[Embedded, dict[tuple[str, str], Match]]:
        if not names:
            return self.fitted.concepts.take([]), {}
        vectors: dict[str, np.ndarray] = {}
        matches: dict[tuple[str, str], Match] = {}
        for space, source in (*self._sources.items(), *self._further_spaces(names)):
            found, how = concept_vectors(source, names)
            vectors.setdefault(space, found)
            for row, (name, new) in enumerate(zip(names, how, strict=True)):
                old = matches.setdefault((space, name), new)
                if new.row is not None and (old.row is None or old.rule != EXACT == new.rule):
                    vectors[space][row], matches[space, name] = found[row], new
        return Embedded(names, vectors), matches

    @cached_property
    def _word_spaces(self) -> dict[str, Space]:
        sources = self.fitted.sources.items()
        return {name: source.space for name, source in sources if isinstance(source, WordVectors)}

    def _further_spaces(self, names: list[str]) -> Iterator[tuple[str, Embedder]]:
        """Each further file of vectors, with the model's space that it extends."""
        own = self._word_spaces
        samples = {word for space in own.values() for word in space.words[:50]}
        for given in filterfalse(is_own_embedder, self.further):
            extra = open_source(given, 1, words_for(names) | samples, self.fitted.min_frequency)
            fitting = [name for name in own if _extends(extra, own[name])]
            if len(fitting) != 1:
                raise QuantmapError(
                    f"{given} does not extend exactly one of the model's spaces ({', '.join(own)}): "
                    "it needs the same dimensions, and the same vectors for the words they share"
                )
            yield fitting[0], extra

    def _no_vector(self, name: str, suggest: bool) -> str:
        near: list[str] = []
        if suggest:
            spaces = self._word_spaces.values()
            words = (word.removesuffix("-n") for space in spaces for word in space.words)
            alike = {w for w in words if w[:1] == name[:1] and abs(len(w) - len(name)) < 3}
            near = difflib.get_close_matches(
                name, {*alike, *self.fitted.concepts.names} - {name}, 3, 0.7
            )
        hint = f" (near spellings: {', '.join(near)})" if near else ""
        if self._glossary:
            return f"{name} is not in WordNet{hint}. Say what it is with --definition '{name}: ...'"
        return f"{name} has no vector, or is too rare in the corpus{hint}"

    def _far(self, items: Embedded, filled: Embedded) -> list[str]:
        """Words that the training concepts pin down less well than almost any of their own."""
        if (found := self.fitted.method.is_unfamiliar(filled)) is not None:
            return list(compress(items.names, found))
        known = self.fitted.concepts
        ranks = np.full((len(known.vectors), len(items)), np.nan)
        for rank, space in zip(ranks, known.vectors, strict=True):
            if (has := items.has(space)).any():
                vectors = unit_rows(known.vectors[space][known.has(space)])
                inverse = np.linalg.inv(rbf(vectors @ vectors.T, 1) + RIDGE * np.eye(len(vectors)))
                near = rbf(unit_rows(items.vectors[space][has]) @ vectors.T, 1)
                # A Gaussian process's variance at each word, and at each concept left out.
                variances = 1 + RIDGE - (near @ inverse * near).sum(axis=1)
                rank[has] = np.mean(1 / inverse.diagonal() > variances[:, None], axis=1)
        return list(compress(items.names, np.nanmean(ranks, axis=0) < FAR_SHARE))


def _extends(source: Embedder, space: Space) -> bool:
    if not isinstance(source, WordVectors):
        return False
    extra = source.space
    if extra.vectors.shape[1] != space.vectors.shape[1]:
        return False
    shared = [word for word in extra.words if word in space.index]
    ours, theirs = (
        unit_rows(s.vectors[[s.index[word] for word in shared]]) for s in (space, extra)
    )
    return bool(((ours * theirs).sum(axis=1) > SAME_VECTOR).all())
