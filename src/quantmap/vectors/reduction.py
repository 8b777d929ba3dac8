"""From stored counts to a space. U and Σ are stored apart, so the exponent is free to change."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import Field, PositiveInt

from quantmap.core.settings import Settings
from quantmap.counts.matrix import Counts
from quantmap.counts.vocabulary import Vocabulary
from quantmap.files import storage
from quantmap.vectors.ppmi import RowBlocks, Weighting, ppmi
from quantmap.vectors.space import Space
from quantmap.vectors.svd import truncated_svd

log = logging.getLogger(__name__)


class Reduction(Settings):
    dimensions: PositiveInt = 300
    exponent: float = Field(default=1.0, ge=0, le=2)  # vectors are U·Σ^exponent


@dataclass(frozen=True)
class Factors:
    left: Space
    singular_values: np.ndarray

    @classmethod
    def of(cls, matrix: RowBlocks, vocabulary: Vocabulary, dimensions: int) -> "Factors":
        left, values = truncated_svd(matrix, dimensions)
        if len(values) < dimensions:
            log.warning(
                f"the space has {len(values)} dimensions, not {dimensions}: the counts' rank"
            )
        words = vocabulary.words("target").to_pylist()
        return cls(Space(words, left, vocabulary.target_frequencies()), values)

    def space(self, exponent: float) -> Space:
        scale = (self.singular_values**exponent).astype(np.float32)
        return replace(self.left, vectors=self.left.vectors * scale)

    def save(self, folder: Path) -> None:
        with storage.writing(folder, "svd") as draft:
            self.left.write(draft.path)
            np.save(draft.path / "singular-values.npy", self.singular_values)

    @classmethod
    def load(cls, folder: Path) -> "Factors":
        storage.read_manifest(folder, "svd")
        return cls(Space.read(folder), np.load(folder / "singular-values.npy"))


def reduce_counts(counts: Counts, weighting: Weighting, reduction: Reduction) -> Space:
    matrix = ppmi(counts.row_blocks, weighting)
    return Factors.of(matrix, counts.vocabulary, reduction.dimensions).space(reduction.exponent)
