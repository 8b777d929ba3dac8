"""How alike concepts are, how alike features are, and how well a concept and a feature match."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from quantmap.core.arrays import distinct
from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.vectors.embedded import Embedded

BLOCK, REMEMBERED = 256, 10_000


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


class Wordings(NamedTuple):
    """Features as the kernels between them see them."""

    codes: np.ndarray  # (3, features): for the name, its first word, and its first two
    terms: list[sparse.csr_array]  # unit TF-IDF vectors of its words, and of its runs of letters
    vectors: list[np.ndarray]  # centred, for each space
    has: list[np.ndarray]

    @classmethod
    def of(cls, trained: TrainingVectors, features: Embedded) -> tuple["Wordings", "Wordings"]:
        """Those of `features`, and those of the training features."""
        known, is_same = trained.items, features is trained.items
        names = known.names + features.names * (not is_same)
        parts = [(trained.own(space), known.has(space)) for space in trained.centres]
        if not is_same:
            parts = [
                (
                    np.vstack([own, trained.centred(features, space)]),
                    np.append(has, features.has(space)),
                )
                for (own, has), space in zip(parts, trained.centres, strict=True)
            ]
        both = cls(
            np.array(
                [distinct(keys)[1] for keys in zip(*map(_openings, names), strict=True)], np.int32
            ),
            [_tf_idf(names, len(known), terms) for terms in (_words, _letter_runs)],
            [vectors for vectors, _ in parts],
            [has for _, has in parts],
        )
        return both.take(slice(len(names) - len(features), None)), both.take(slice(len(known)))

    @property
    def size(self) -> int:
        return len(self.codes[0])

    def take(self, rows: np.ndarray | slice) -> "Wordings":
        terms, vectors, has = ([each[rows] for each in part] for part in self[1:])
        return Wordings(self.codes[:, rows], terms, vectors, has)

    def kernels(self, other: "Wordings") -> np.ndarray:
        """(kernels, these, those): the ways in which features resemble each other."""
        found = np.empty((6 + 3 * len(self.vectors), self.size, other.size), np.float32)
        found[0] = 1
        np.equal(self.codes[:, :, None], other.codes[:, None], out=found[1:4], casting="unsafe")
        for kernel, ours, theirs in zip(found[4:6], self.terms, other.terms, strict=True):
            (ours @ theirs.T).toarray(out=kernel)
        for space, (cosines, squared, by_relation) in enumerate(
            found[6:].reshape(-1, 3, *found.shape[1:])
        ):
            near = self.near(other, space, 1.5, cosines)
            np.multiply(near, near, out=squared)
            np.multiply(near, found[2], out=by_relation)
        return found

    def near(
        self, other: "Wordings", space: int, gamma: float, cosines: np.ndarray | None = None
    ) -> np.ndarray:
        """The Gaussian kernel, which is 0 for a feature with no vector. Also fills in `cosines`."""
        found = rbf(np.matmul(self.vectors[space], other.vectors[space].T, out=cosines), gamma)
        found[~self.has[space]] = found[:, ~other.has[space]] = 0
        return found

    def blocks(self) -> Iterator[slice]:
        """Runs of features whose kernels fit in the processor's cache."""
        return (slice(start, start + BLOCK) for start in range(0, self.size, BLOCK))


@lru_cache(maxsize=REMEMBERED)
def _openings(name: str) -> tuple[str, str, str]:
    """The relation is the first of several words: `has`, `is`, `used`, `a`."""
    first, *rest = name.split("_")
    relation = re.sub("^an$", "a", first) if rest else ""
    return name, relation, "_".join([first, *rest[:1]])


@lru_cache(maxsize=REMEMBERED)
def _words(name: str) -> list[str]:
    return sorted(set(name.split("_")))


@lru_cache(maxsize=REMEMBERED)
def _letter_runs(name: str) -> list[str]:
    words = [f" {word} " for word in name.split("_")]
    return sorted({word[i : i + 4] for word in words for i in range(max(1, len(word) - 3))})


def _tf_idf(names: list[str], known: int, terms: Callable[[str], list[str]]) -> sparse.csr_array:
    """The first `known` names set the weights."""
    # Not scikit-learn's: importing it would take half of the time allowed for an answer.
    bags = list(map(terms, names))
    rows, columns = np.repeat(range(len(bags)), list(map(len, bags))), distinct(chain(*bags))[1]
    weights = 1 + np.log((1 + known) / (1 + np.bincount(columns, rows < known)))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return sparse.csr_array((weights.astype(np.float32), (rows, columns)))
