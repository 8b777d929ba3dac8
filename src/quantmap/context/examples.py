"""What a model has learnt of modifiers, and any modified noun as arrays for `Restriction`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from quantmap.context.further import Features, Further, Pairs
from quantmap.context.restricted import Kinds, Restriction
from quantmap.core.arrays import distinct, places
from quantmap.english.embedders import ENCODER, Definitions
from quantmap.language.names import as_phrase, split_sense, with_modifier
from quantmap.mapping.kriging.link import Link
from quantmap.mapping.kriging.process import Kriging
from quantmap.quantifiers.logic import expected_rank
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.space import unit_rows

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms


@dataclass(frozen=True)
class Modifiers:
    restriction: Restriction
    further: Further
    changes: dict[str, dict[str, int]]  # the labels of kinds such as "dead owl"
    reliability: np.ndarray  # for each label, the probabilities of what a second would be

    @classmethod
    def fit(
        cls,
        norms: "Norms",
        shared: tuple[Restriction, np.ndarray],
        method: Kriging,
        features: Embedded,
    ) -> Self:
        """`shared` is what `Restriction.fit` gave. That needs no method, so it can run beside one."""
        restriction, after = shared
        further = Further.untrained(method.filled, restriction.wordings)
        worded, pairs, labels = further_examples(norms, method, features)
        link = Link.fit(further.predictors(restriction.kinds, after, worded, pairs), labels)
        confusion = np.array(norms.reliability["confusion"])
        return cls(restriction, replace(further, link=link), dict(norms.restricted), confusion)

    @cached_property
    def trained(self) -> list[str]:
        return sorted({kind.split()[0] for kind in self.changes})


def shared_examples(norms: "Norms") -> Restriction:
    import pandas as pd

    names, shared = norms.concepts, norms.shared_features
    labels = norms.rank_matrix(names, shared)
    modifiers, concepts = zip(*map(str.split, norms.restricted), strict=True)
    before = labels[places(names, concepts)]
    after = pd.DataFrame(list(norms.restricted.values()), columns=shared).to_numpy(np.float32)
    return Restriction(
        encode_features(shared),
        distinct(norms.types[feature] for feature in shared)[1],
        encode_kinds(modifiers, concepts, before, names, labels),
        np.where(np.isnan(after), before, after).astype(np.int8),
    )


def further_examples(
    norms: "Norms", method: Kriging, features: Embedded
) -> tuple[Features, Pairs, np.ndarray]:
    """The kinds' labels on the table's other features. A noun's own that is not listed is unchanged."""
    filled, own = method.filled, dict[str, dict[str, int]]()
    listed = norms.pairs.loc[norms.pairs["listed"], ["concept", "feature", "quantifier"]]
    for concept, feature, label in zip(*(listed[name].tolist() for name in listed), strict=True):
        own.setdefault(concept, {})[feature] = label
    columns = {
        name: column for column, name in enumerate(filled.features) if column >= filled.shared
    }
    nouns = [kind.split()[1] for kind in norms.restricted]
    rows, used, labels, listed_as = np.transpose(
        [
            (row, columns[feature], label, own.get(noun, {}).get(feature, -1))
            for row, (noun, changes) in enumerate(
                zip(nouns, norms.restricted.values(), strict=True)
            )
            for feature, label in (own.get(noun, {}) | changes).items()
            if feature in columns
        ]
    )
    before = expected_rank(filled.probabilities(places(filled.concepts, nouns)[rows], used))
    before = np.where(listed_as >= 0, listed_as, before)  # as it will be when the noun is asked
    return as_features(method, features.take(filled.features)), Pairs(rows, used, before), labels


def as_features(method: Kriging, features: Embedded) -> Features:
    space = next(iter(method.wordings.directions.centres))
    return Features(unit_rows(features.vectors[space]), method.columns(features).weights)


def encode_kinds(
    modifiers: Sequence[str],
    nouns: Sequence[str],
    before: np.ndarray,
    names: list[str],
    labels: np.ndarray,
) -> Kinds:
    """`labels` has the shared ranks of the concepts in `names`."""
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


def encode_features(features: Sequence[str]) -> np.ndarray:
    return unit_rows(Definitions().embed_features(features))
