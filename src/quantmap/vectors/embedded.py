"""Concepts or features with their vectors in several spaces."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from quantmap.files import storage
from quantmap.vectors.covariates import Covariates


@dataclass(frozen=True)
class Embedded:
    names: list[str]
    vectors: dict[str, np.ndarray]  # by space, (names, dimensions); NaN where a name has none
    covariates: Covariates | None = None  # of concepts, with each feature
    claims: Callable[[str], dict[str, int]] | None = None  # what a concept's definition says
    embed: Callable[[list[str]], "Embedded"] | None = None  # further features, in the same spaces

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def take(self, names: Iterable[str]) -> "Embedded":
        rows = [self.rows[name] for name in names]
        if rows == list(range(len(self))):  # a large table's vectors take 100 MB
            return self
        vectors = {space: matrix[rows] for space, matrix in self.vectors.items()}
        return replace(self, names=[self.names[row] for row in rows], vectors=vectors)

    def has(self, space: str) -> np.ndarray:
        return np.asarray(~np.isnan(self.vectors[space][:, 0]))

    def is_placed(self) -> np.ndarray:
        """Whether each is in some space. With no spaces, none lacks anything."""
        return np.asarray(np.any([*map(self.has, self.vectors)] or [np.ones(len(self))], axis=0))

    @classmethod
    def stack(cls, parts: Sequence["Embedded"]) -> "Embedded":
        """All the parts' names, in the same spaces."""
        vectors = {k: np.vstack([part.vectors[k] for part in parts]) for k in parts[0].vectors}
        return cls([name for part in parts for name in part.names], vectors, claims=parts[0].claims)

    def write(self, folder: Path, name: str) -> None:
        storage.write_json(folder / f"{name}.json", [self.names, list(self.vectors)])
        np.savez(folder / f"{name}.npz", *self.vectors.values())

    @classmethod
    def read(cls, folder: Path, name: str) -> "Embedded":
        names, spaces = storage.read_json(folder / f"{name}.json")
        with np.load(folder / f"{name}.npz") as arrays:
            return cls(names, dict(zip(spaces, arrays.values(), strict=True)))
