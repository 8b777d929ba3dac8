"""Finding vectors for the words of a question, and saying how they were found."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from quantmap.errors import QuantmapError
from quantmap.lookup import EXACT, RARE, Match
from quantmap.mapping.frame import Frame, rbf
from quantmap.mapping.imputation import RIDGE, impute
from quantmap.model.fitted import Fitted
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.embedding import embed_concepts, embed_features
from quantmap.vectors.encoder import Encoder
from quantmap.vectors.space import Space, unit_rows

FAR_SHARE = 0.03
SAME_VECTOR = 0.99


@dataclass(frozen=True)
class Words:
    fitted: Fitted
    further: Sequence[Any] = field(default_factory=tuple)  # sources of words that the model lacks

    def concepts(self, names: list[str]) -> tuple[Embedded, dict[str, list[str]]]:
        """Full vectors for those of `names` that have any, and notes on each of `names`."""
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
            if present and lacks:
                answered = f"answered from {' and '.join(present)}"
                notes[name].append(f"{name} is {' and '.join(lacks)}, so it is {answered}")
            if not present:
                notes[name].append(self._no_vector(name, suggest=len(new) <= 20))
        items = items.take(name for name in names if any(has[space][name] for space in has))
        for name in self._far(items.take(name for name in items.names if name not in stored)):
            notes[name].append(f"{name} is far from every training concept, so trust this little")
        return impute(items, known), notes

    def features(self, names: list[str]) -> Embedded:
        known = self.fitted.features
        stored = set(known.names)
        parts = [known.take(name for name in names if name in stored)]
        if new := [name for name in names if name not in stored]:
            self._check_encoders()
            sources = self.fitted.sources.items()
            parts.append(Embedded(new, {k: embed_features(source, new) for k, source in sources}))
        return Embedded.stack(parts).take(names)

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.fitted.concepts)

    def _look_up(self, names: list[str]) -> tuple[Embedded, dict[tuple[str, str], Match]]:
        if not names:
            return self.fitted.concepts.take([]), {}
        self._check_encoders()
        vectors: dict[str, np.ndarray] = {}
        matches: dict[tuple[str, str], Match] = {}
        for space, source in (*self.fitted.sources.items(), *self._further_spaces(names)):
            found, how = embed_concepts(source, names, self.fitted.min_frequency)
            vectors.setdefault(space, found)
            for row, (name, new) in enumerate(zip(names, how, strict=True)):
                old = matches.setdefault((space, name), new)
                if new.row is not None and (old.row is None or old.rule != EXACT == new.rule):
                    vectors[space][row], matches[space, name] = found[row], new
        return Embedded(names, vectors), matches

    def _further_spaces(self, names: list[str]) -> list[tuple[str, Space]]:
        """Each further source, with the model's space that it extends."""
        from quantmap.vectors.sources import open_source, words_for

        own = {k: v for k, v in self.fitted.sources.items() if isinstance(v, Space)}
        samples = {word for space in own.values() for word in space.words[:50]}
        extensions = []
        for given in self.further:
            extra = open_source(given, 1, words_for(names) | samples)
            fitting = [
                name for name in own if isinstance(extra, Space) and _extends(extra, own[name])
            ]
            if len(fitting) != 1 or not isinstance(extra, Space):
                raise QuantmapError(
                    f"{given} does not extend exactly one of the model's spaces ({', '.join(own)}): "
                    "it needs the same dimensions, and the same vectors for the words they share"
                )
            extensions.append((fitting[0], extra))
        return extensions

    def _check_encoders(self) -> None:
        known = self.fitted.features
        for space, source in self.fitted.sources.items():
            if not isinstance(source, Encoder):
                continue
            if embed_features(source, known.names[:1])[0] @ known.vectors[space][0] < SAME_VECTOR:
                raise QuantmapError(f"{source.source} has changed since training; train again")

    def _no_vector(self, name: str, suggest: bool) -> str:
        near: list[str] = []
        if suggest:
            spaces = [
                source for source in self.fitted.sources.values() if isinstance(source, Space)
            ]
            words = (word.removesuffix("-n") for space in spaces for word in space.words)
            alike = {w for w in words if w[:1] == name[:1] and abs(len(w) - len(name)) < 3}
            near = difflib.get_close_matches(
                name, {*alike, *self.fitted.concepts.names} - {name}, 3, 0.7
            )
        hint = f" (near spellings: {', '.join(near)})" if near else ""
        return f"{name} has no vector, or is too rare in the corpus{hint}"

    def _far(self, items: Embedded) -> list[str]:
        """Words that the training concepts pin down less well than almost any of their own."""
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


def _extends(extra: Space, space: Space) -> bool:
    if extra.vectors.shape[1] != space.vectors.shape[1]:
        return False
    shared = [word for word in extra.words if word in space.index]
    ours, theirs = (
        unit_rows(s.vectors[[s.index[word] for word in shared]]) for s in (space, extra)
    )
    return bool(((ours * theirs).sum(axis=1) > SAME_VECTOR).all())
