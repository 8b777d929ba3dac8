"""A vector space: a matrix bound to the words that label its rows."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.language.names import normalise


@dataclass(frozen=True)
class Space:
    words: list[str]
    vectors: np.ndarray  # (words, dimensions)
    frequencies: np.ndarray | None = None  # in the corpus, where that is known

    @cached_property
    def index(self) -> dict[str, int]:
        """Rows by normalised name. `cat` wins over `Cat`, and otherwise the first row wins."""
        rows = {word: row for row, word in enumerate(self.words)}
        for row, word in enumerate(self.words):
            if not (word.isascii() and word.islower() and " " not in word):
                rows.setdefault(normalise(word), row)
        return rows

    def take(self, rows: list[int]) -> "Space":
        frequencies = None if self.frequencies is None else self.frequencies[rows]
        return Space([self.words[row] for row in rows], self.vectors[rows], frequencies)

    def checked(self) -> "Space":
        if not (finite := np.isfinite(self.vectors).all(axis=1)).all():
            raise QuantmapError(f"{self.words[finite.argmin()]!r} has a value that is not a number")
        return self

    def save(self, folder: Path) -> None:
        with storage.writing(folder, "space") as draft:
            self.write(draft.path)
            draft.facts.update(words=len(self.words), dimensions=self.vectors.shape[1])

    def write(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        storage.write_json(folder / "words.json", self.words)
        np.save(folder / "vectors.npy", self.vectors)
        if self.frequencies is not None:
            np.save(folder / "frequencies.npy", self.frequencies)

    @classmethod
    def load(cls, folder: Path) -> "Space":
        storage.read_manifest(folder, "space")
        return cls.read(folder)

    @classmethod
    def read(cls, folder: Path) -> "Space":
        counted = folder / "frequencies.npy"
        return cls(
            storage.read_json(folder / "words.json"),
            np.load(folder / "vectors.npy", mmap_mode="r"),
            np.load(counted) if counted.exists() else None,
        )


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Each row at length 1, so that dot products are cosines. Rows of zeros stay as they are."""
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1))
