"""How alike concepts are, how alike features are, and how well a concept and a feature match."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import compress

import numpy as np
from scipy import sparse

from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.vectors.embedded import Embedded


def by_feature(
    trained: TrainingVectors,
    stored: np.ndarray,
    features: Embedded,
    compute: Callable[[Embedded], np.ndarray],
) -> np.ndarray:
    """A table with features on its last axis: `stored` for the training features, else computed.

    Kernels between all features are the slow part of an answer, so known features skip them.
    """
    columns = trained.indices(features)
    table = stored.take(columns, axis=-1)
    if (columns < 0).any():
        table[..., columns < 0] = compute(features.take(compress(features.names, columns < 0)))
    return table


def affinities(
    known_concepts: TrainingVectors,
    concepts: Embedded,
    known_features: TrainingVectors,
    features: Embedded,
) -> np.ndarray:
    """(spaces, concepts, features): a concept's cosine with a feature's wording.

    Each is taken relative to the training concepts' mean for that feature.
    """
    layers = []
    for space in known_concepts.centres:
        usual = known_concepts.own(space).mean(axis=0)
        directions = known_concepts.centred(concepts, space) - usual
        wordings = known_features.centred(features, space)
        # A space that gives features no vectors may say so with one column of NaN.
        layers.append(directions[:, : wordings.shape[1]] @ wordings.T)
    return np.array(layers or [np.zeros((len(concepts), len(features)))], np.float32)


def wording_kernels(trained: TrainingVectors, features: Embedded) -> Iterator[np.ndarray]:
    """Ways in which `features` resemble the training features, each (features, training)."""
    names, known = features.names, trained.items.names
    same_relation = _same(names, known, _relation)
    yield np.ones_like(same_relation)
    yield _same(names, known, lambda name: name)
    yield same_relation
    yield _same(names, known, lambda name: "_".join(name.split("_")[:2]))
    yield shared_words(names, known)
    yield _tf_idf_cosines(names, known, _letter_runs)
    for space in trained.centres:
        cosines = trained.centred(features, space) @ trained.own(space).T
        both = np.outer(features.has(space), trained.items.has(space))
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
    document_frequency = Counter(term for name in known for term in set(terms(name)))
    bags = [sorted(set(terms(name))) for name in (*names, *known)]
    flat = [term for bag in bags for term in bag]
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    weights = 1 + np.log(
        (1 + len(known)) / (1 + np.array([document_frequency[term] for term in flat]))
    )
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    columns = np.unique(flat, return_inverse=True)[1]
    matrix = sparse.csr_array((weights.astype(np.float32), (rows, columns)))
    return np.asarray((matrix[: len(names)] @ matrix[len(names) :].T).toarray())
