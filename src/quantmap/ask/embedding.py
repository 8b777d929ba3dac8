"""Finding vectors for the words of a question, and saying how they were found."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, filterfalse
from typing import Any

import numpy as np

from quantmap.ask.queries import Notes
from quantmap.core.errors import QuantmapError
from quantmap.core.memo import Memo
from quantmap.english.embedders import Definitions, Taxonomy
from quantmap.language.lookup import EXACT, HEAD, RARE, Match
from quantmap.mapping.imputation import impute, is_far
from quantmap.mapping.kernels import TrainingVectors
from quantmap.mapping.method import Method
from quantmap.model.fitted import Fitted
from quantmap.model.sources import Awaited, is_own_embedder, open_source
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.embedder import Embedder, concept_vectors, feature_vectors
from quantmap.vectors.space import Space, unit_rows
from quantmap.vectors.word_vectors import WordVectors, words_for

FAMILIAR_WORDING = 0.55  # the cosine with the likest training feature
SAME_VECTOR = 0.99
MOST_SUGGESTED = 20  # unknown words in a batch that still get near spellings
# The names that have vectors, notes on every name, and those that are unlike any in training.
Found = tuple[Embedded, dict[str, Notes], list[str]]
# Its vector in each space, and its cosine with the likest training feature.
Wording = tuple[dict[str, np.ndarray], float]


@dataclass(frozen=True)
class QueryEmbedder:
    """Names that were trained on need no source, so they are answered even where that fails."""

    fitted: Fitted
    further: Sequence[Any]  # sources of words that the model lacks
    definitions: Mapping[str, str]

    @cached_property
    def method(self) -> Method:
        return self.fitted.method

    def concepts(self, names: list[str]) -> Found:
        known = self.fitted.concepts
        new, notes = [name for name in names if name not in known.rows], dict[str, Notes]()
        if not known.vectors:
            said = "the model has no vectors, so it answers alike for every new concept"
            return Embedded(names, {}), {name: (said,) * (name in new) for name in names}, new
        try:
            found, matches = self._remembered(new)
        except QuantmapError as error:
            (found, matches), notes = self._look_up([]), dict.fromkeys(new, (str(error),))
        items = Embedded.stack([known.take(name for name in names if name in known.rows), found])
        has = np.array([items.has(space) for space in known.vectors]).T
        for name, present in zip(items.names, has, strict=True):
            notes[name] = self._notes(
                name, list(compress(known.vectors, present)), matches, len(new)
            )
        items = items.take(compress(items.names, np.any(has, axis=1).tolist()))
        unseen, filled = (
            [name for name in items.names if name not in known.rows],
            impute(items, known),
        )
        far = self._far(items.take(unseen), filled.take(unseen)) if unseen else []
        for name in far:
            notes[name] += (f"{name} is far from every training concept, so trust this little",)
        for name in (name for name in unseen if "_" in name):
            rules = {found.rule for found in matches[name].values() if found.row is not None}
            if rules == {HEAD} or (self._glossary and self._glossary.is_head(name)):
                notes[name] += (f"the model cannot tell what the other words of {name} change",)
                far.append(name)
        if self.fitted.reads_definitions:
            filled = replace(filled, claims=Definitions(self.definitions).claims)
        return filled, notes, far

    def features(self, names: list[str]) -> Found:
        known, notes = self.fitted.features, dict[str, Notes]((name, ()) for name in names)
        stored = known.take(name for name in names if name in known.rows)
        if not (new := [name for name in names if name not in known.rows]):
            return stored, notes, []
        if not self.fitted.method.reads_wording:
            how = f"was not seen in training: {self.fitted.method_name} cannot answer"
            return stored, notes | {name: (f"{name} {how}",) for name in new}, []
        try:
            vectors, likest = zip(*self._wordings.of(new, self._embed_wordings), strict=True)
        except QuantmapError as error:
            return stored, notes | dict.fromkeys(new, (str(error),)), []
        found = Embedded(new, {k: np.array([each[k] for each in vectors]) for k in known.vectors})
        strange = list(compress(new, np.less(likest, FAMILIAR_WORDING)))
        for names, how in ((new, "was not seen"), (strange, "is unlike any feature seen")):
            notes |= {
                name: (f"{name} {how} in training: answered from its wording",) for name in names
            }
        return Embedded.stack([stored, found]), notes, strange

    @cached_property
    def _wordings(self) -> Memo[str, Wording]:
        """One answer may ask about a wording for each sense, and for each kind of a general kind."""
        return Memo()

    def _embed_wordings(self, names: list[str]) -> Iterator[Wording]:
        found = {k: feature_vectors(source, names) for k, source in self._sources.items()}
        likest = np.zeros(len(names))
        for space, known in self.fitted.features.vectors.items():
            if not np.isnan(found[space]).all():
                lengths = np.sqrt(np.einsum("ij,ij->i", known, known)).clip(1e-12)
                cosines = unit_rows(found[space]) @ known.T
                likest = np.fmax(likest, np.fmax.reduce(cosines / lengths, axis=1))
        for row, cosine in enumerate(likest):
            yield {space: vectors[row] for space, vectors in found.items()}, cosine

    def cosines(self, concept: str) -> np.ndarray:
        """With each training concept."""
        embedded, notes, _ = self.concepts([concept])
        if not embedded.vectors:
            raise QuantmapError("the model has no vectors to compare")
        if not len(embedded):
            raise QuantmapError("; ".join(notes[concept]))
        return np.asarray(
            TrainingVectors.of(self.fitted.concepts).cosines(embedded).mean(axis=0)[0]
        )

    def _notes(
        self, name: str, present: list[str], matches: Mapping[str, dict[str, Match]], new: int
    ) -> Notes:
        if not present:
            return (self._no_vector(name, suggest=new <= MOST_SUGGESTED),)
        notes, lacks = [], []
        for space in self.fitted.concepts.vectors:
            how = matches.get(name, {}).get(space)
            if space not in present:
                lacks.append(f"{'too rare' if how and how.rule == RARE else 'not'} in {space}")
            elif how and how.rule != EXACT:
                notes.append(f"in {space}, {name} stands as {how.word} ({how.rule})")
        if lacks and name not in self.definitions:
            notes.append(
                f"{name} is {' and '.join(lacks)}, so it is answered from {' and '.join(present)}"
            )
        if name in matches and self._glossary and (sense := self._glossary.sense_note(name)):
            notes.append(sense)
        return tuple(notes)

    @cached_property
    def _sources(self) -> dict[str, Embedder]:
        """The model's own, checked against its stored vectors, with any that it awaits filled in."""
        own = [open_source(given) for given in self.further if is_own_embedder(given)]
        given, sources, known = (
            {type(source).__name__: source for source in own},
            {},
            self.fitted.features,
        )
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

    @property
    def _glossary(self) -> Definitions | None:
        return next((s for s in self._sources.values() if isinstance(s, Definitions)), None)

    @cached_property
    def _latest(self) -> dict[str, Any]:
        """One answer may ask about a word twice."""
        return {}

    def _remembered(self, names: list[str]) -> tuple[Embedded, dict[str, dict[str, Match]]]:
        if names and not self._latest.get("matches", {}).keys() >= set(names):
            self._latest["vectors"], self._latest["matches"] = self._look_up(names)
        return (
            (self._latest["vectors"].take(names), self._latest["matches"])
            if names
            else self._look_up([])
        )

    def _look_up(self, names: list[str]) -> tuple[Embedded, dict[str, dict[str, Match]]]:
        if not names:
            return self.fitted.concepts.take([]), {}
        vectors: dict[str, np.ndarray] = {}
        matches: dict[str, dict[str, Match]] = {name: {} for name in names}
        for space, source in (*self._sources.items(), *self._further_spaces(names)):
            found, how = concept_vectors(source, names)
            vectors.setdefault(space, found)
            for row, (name, new) in enumerate(zip(names, how, strict=True)):
                old = matches[name].setdefault(space, new)
                if new.row is not None and (old.row is None or old.rule != EXACT == new.rule):
                    vectors[space][row], matches[name][space] = found[row], new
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
            yield fitting[0], extra._in(self.fitted.table.spelling.language)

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
        found = self.fitted.method.is_unfamiliar(filled)
        return list(
            compress(items.names, is_far(items, self.fitted.concepts) if found is None else found)
        )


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
