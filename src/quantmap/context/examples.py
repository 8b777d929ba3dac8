"""What a model has learnt of modifiers, and any modified noun as arrays for `Restriction`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from quantmap.context.restricted import Further, Kinds, Restriction
from quantmap.core.arrays import distinct, places
from quantmap.english.embedders import ENCODER, Definitions
from quantmap.language.names import as_phrase, split_sense, with_modifier
from quantmap.vectors.space import unit_rows

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms


@dataclass(frozen=True)
class Modifiers:
    restriction: Restriction
    changes: dict[str, dict[str, int]]  # the labels of kinds such as "dead owl"
    reliability: np.ndarray  # for each label, the probabilities of what a second would be
    nouns: list[str]
    labels: np.ndarray  # (nouns, shared features)

    @classmethod
    def fit(cls, norms: "Norms") -> Self:
        examples = cls.untrained(norms)
        return replace(examples, restriction=examples.restriction.fit())

    @classmethod
    def untrained(cls, norms: "Norms") -> Self:
        import pandas as pd

        names, shared, changes = norms.concepts, norms.shared_features, dict(norms.restricted)
        labels = norms.rank_matrix(names, shared)
        modifiers, concepts = zip(*map(str.split, changes), strict=True)
        before, changed = labels[places(names, concepts)], list(changes.values())
        after = pd.DataFrame(changed, columns=shared).to_numpy(np.float32)
        own = pd.DataFrame({"concept": concepts}).reset_index()
        own = own.merge(norms.pairs[norms.pairs["listed"]])
        pairs = own[["index", "feature", "quantifier"]].to_numpy()
        restriction = Restriction(
            encode_features(shared),
            distinct(norms.types[feature] for feature in shared)[1],
            _encode(modifiers, concepts, before, names, labels),
            np.where(np.isnan(after), before, after).astype(np.int8),
            Further(
                own["index"].to_numpy(),
                encode_features(own["feature"]),
                own["quantifier"].to_numpy(),
            ),
            np.array([changed[row].get(feature, rank) for row, feature, rank in pairs]),
        )
        return cls(restriction, changes, np.array(norms.reliability["confusion"]), names, labels)

    def encode(self, modifiers: Sequence[str], nouns: Sequence[str], before: np.ndarray) -> Kinds:
        return _encode(modifiers, nouns, before, self.nouns, self.labels)

    @cached_property
    def trained(self) -> list[str]:
        return sorted({kind.split()[0] for kind in self.changes})


def _encode(
    modifiers: Sequence[str],
    nouns: Sequence[str],
    before: np.ndarray,
    names: list[str],
    labels: np.ndarray,
) -> Kinds:
    words = [split_sense(noun)[0] for noun in nouns]
    texts, codes = distinct(
        map(as_phrase, [*modifiers, *words, *map(with_modifier, modifiers, words)])
    )
    vectors = np.split(ENCODER.embed(texts)[codes], 3)
    # `wooden` is much like wood, and `in_the_ocean` is not an ocean.
    stems = [(each, re.sub("(en|ed)$", "", each), each.removesuffix("len")) for each in modifiers]
    found = places(names, (stem for each in stems for stem in each)).reshape(len(stems), -1)
    rows = found[np.arange(len(found)), (found >= 0).argmax(axis=1)]
    as_noun = labels[rows] * (rows >= 0)[:, None]
    return Kinds(
        vectors[0], vectors[1], vectors[2], before.astype(np.float32), as_noun.astype(np.float32)
    )


def encode_features(features: Iterable[str]) -> np.ndarray:
    names, codes = distinct(features)
    if not names:
        return np.zeros((0, 1), np.float32)
    return np.asarray(unit_rows(Definitions().embed_features(names))[codes])
