"""The labelled restricted kinds, and any other modified noun, as arrays for `Restriction`."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from quantmap.context.modifiers import FILES, phrase
from quantmap.context.restricted import Further, Kinds, Restriction
from quantmap.english.embedders import ENCODER, Definitions
from quantmap.english.norms import english_norms
from quantmap.language.names import as_phrase, split_sense
from quantmap.norms.folder import read_rows
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.vectors.space import unit_rows


class Example(NamedTuple):
    modifier: str
    concept: str
    changes: dict[str, int]


def read_examples() -> list[Example]:
    return [
        Example(
            row["modifier"].lower(),
            row["concept"],
            {f.lower(): rank for rank, q in enumerate(QUANTIFIERS) for f in (row[q] or "").split()},
        )
        for path in FILES
        for row in read_rows(path)
    ]


def encode_kinds(modifiers: Sequence[str], nouns: Sequence[str], before: np.ndarray) -> Kinds:
    words = [split_sense(noun)[0] for noun in nouns]
    texts = [*modifiers, *words, *map(phrase, modifiers, words)]
    codes, distinct = pd.factorize(np.array([as_phrase(text) for text in texts], object))
    vectors = np.split(ENCODER.embed(list(distinct))[codes], 3)
    # `wooden` is much like wood, and `in_the_ocean` is not an ocean.
    names, labels = _labels()
    stems = (
        (modifier, re.sub("(en|ed)$", "", modifier), modifier.removesuffix("len"))
        for modifier in modifiers
    )
    rows = [next((names[stem] for stem in each if stem in names), -1) for each in stems]
    as_noun = labels[rows] * (np.array(rows) >= 0)[:, None]
    return Kinds(
        vectors[0], vectors[1], vectors[2], before.astype(np.float32), as_noun.astype(np.float32)
    )


def encode_features(features: Sequence[str]) -> np.ndarray:
    if not len(features):
        return np.zeros((0, 1), np.float32)
    codes, distinct = pd.factorize(np.array(features, object))
    return np.asarray(unit_rows(Definitions().embed_features(list(distinct)))[codes])


def untrained(examples: Sequence[Example]) -> Restriction:
    norms, (names, labels) = english_norms(), _labels()
    modifiers, concepts, changes = zip(*examples, strict=True)
    before, shared = labels[[names[concept] for concept in concepts]], norms.shared_features
    after = pd.DataFrame(list(changes), columns=shared).to_numpy(np.float32)
    own = norms.pairs[norms.pairs["listed"]]
    own = pd.DataFrame({"concept": concepts}).reset_index().merge(own)
    pairs = own[["index", "feature", "quantifier"]].to_numpy()
    return Restriction(
        encode_features(shared),
        pd.factorize(np.array([norms.types[feature] for feature in shared]))[0],
        encode_kinds(modifiers, concepts, before),
        np.where(np.isnan(after), before, after).astype(np.int8),
        Further(
            own["index"].to_numpy(),
            encode_features(list(own["feature"])),
            own["quantifier"].to_numpy(),
        ),
        np.array([changes[row].get(feature, rank) for row, feature, rank in pairs]),
    )


@cache
def _labels() -> tuple[dict[str, int], np.ndarray]:
    norms = english_norms()
    rows = {concept: row for row, concept in enumerate(norms.concepts)}
    return rows, norms.rank_matrix(norms.concepts, norms.shared_features)
