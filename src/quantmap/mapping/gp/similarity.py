"""How alike concepts are, how alike features are, and how well a concept and a feature match."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import compress

import numpy as np
from scipy import sparse

from quantmap.mapping.frame import Frame, rbf
from quantmap.vectors.embedded import Embedded


def by_feature(
    frame: Frame, stored: np.ndarray, features: Embedded, compute: Callable[[Embedded], np.ndarray]
) -> np.ndarray:
    """A table with features on its last axis: `stored` for the training features, else computed.

    Kernels between all features are the slow part of an answer, so known features skip them.
    """
    columns = frame.places(features)
    table = stored.take(columns, axis=-1)
    if (columns < 0).any():
        table[..., columns < 0] = compute(features.take(compress(features.names, columns < 0)))
    return table


def affinities(
    concept_frame: Frame, concepts: Embedded, feature_frame: Frame, features: Embedded
) -> np.ndarray:
    """(spaces, concepts, features): a concept's cosine with a feature's wording.

    Each is taken relative to the training concepts' mean for that feature.
    """
    layers = []
    for space in concept_frame.centres:
        usual = concept_frame.directions(concept_frame.items, space).mean(axis=0)
        directions = concept_frame.directions(concepts, space) - usual
        layers.append(directions @ feature_frame.directions(features, space).T)
    return np.array(layers or [np.zeros((len(concepts), len(features)))], np.float32)


def wording_kernels(frame: Frame, features: Embedded) -> Iterator[np.ndarray]:
    """Ways in which `features` resemble the training features, each (features, training)."""
    names, known = features.names, frame.items.names
    same_relation = _same(names, known, _relation)
    yield np.ones_like(same_relation)
    yield _same(names, known, lambda name: name)
    yield same_relation
    yield _same(names, known, lambda name: "_".join(name.split("_")[:2]))
    yield shared_words(names, known)
    yield _tf_idf_cosines(names, known, _letter_runs)
    for space in frame.centres:
        cosines = frame.directions(features, space) @ frame.directions(frame.items, space).T
        both = np.outer(features.has(space), frame.items.has(space))
        near = rbf(cosines, 1.5) * both
        yield cosines
        yield near * near
        yield near * same_relation


def shared_words(names: list[str], known: list[str]) -> np.ndarray:
    return _tf_idf_cosines(names, known, lambda name: name.split("_"))


def _relation(feature: str) -> str:
    """The first of several words: `has`, `is`, `used`, `a`."""
    return re.sub("^an$", "a", feature.partition("_")[0]) if "_" in feature else ""


def _letter_runs(name: str) -> list[str]:
    words = [f" {word} " for word in name.split("_")]
    return [word[i : i + 4] for word in words for i in range(max(1, len(word) - 3))]


def _same(names: list[str], known: list[str], key: Callable[[str], str]) -> np.ndarray:
    _, codes = np.unique([key(name) for name in (*names, *known)], return_inverse=True)
    return np.equal.outer(codes[: len(names)], codes[len(names) :]).astype(np.float32)


def _tf_idf_cosines(
    names: list[str], known: list[str], terms: Callable[[str], list[str]]
) -> np.ndarray:
    # Not scikit-learn's: importing it would take half of the time allowed for an answer.
    spread = Counter(term for name in known for term in set(terms(name)))
    bags = [sorted(set(terms(name))) for name in (*names, *known)]
    flat = [term for bag in bags for term in bag]
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    weights = 1 + np.log((1 + len(known)) / (1 + np.array([spread[term] for term in flat])))
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    columns = np.unique(flat, return_inverse=True)[1]
    matrix = sparse.csr_array((weights.astype(np.float32), (rows, columns)))
    return np.asarray((matrix[: len(names)] @ matrix[len(names) :].T).toarray())
