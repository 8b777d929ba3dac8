"""Vectors that are already numbers: a dict, words with an array, or `.npy` beside a list of words."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.vectors.space import Space


def with_word_list(files: list[Path]) -> list[Path]:
    """A lone `.npy` file, followed by the file beside it that names its rows."""
    if len(files) != 1 or (matrix := files[0]).suffix.lower() != ".npy":
        return files
    ends = ".vocab", ".words", ".txt", ".vocab.txt", ".words.txt", "_vocab.txt", "_words.txt"
    for names in (
        [matrix.stem + end for end in ends],
        ["vocab.txt", "vocabulary.txt", "words.txt", "words.json"],
    ):
        if len(found := [matrix.with_name(n) for n in names if matrix.with_name(n).is_file()]) == 1:
            return [matrix, *found]
        if found:
            raise QuantmapError(f"{matrix}: both {found[0]} and {found[1]} may name its rows")
    raise QuantmapError(
        f"{matrix} is a NumPy array, and needs its words, one a line, in {matrix.stem}.vocab beside it"
    )


def read_arrays(*pairs: Path) -> Space:
    """NumPy arrays, each followed by the file that names its rows. A word's first row wins."""
    spaces = []
    for matrix, names in zip(pairs[::2], pairs[1::2], strict=True):
        try:
            lines = [line.strip() for line in names.read_text("utf-8-sig").split("\n")]
            words = storage.read_json(names) if names.suffix == ".json" else filter(None, lines)
            spaces.append(from_arrays(list(words), np.load(matrix, mmap_mode="r")))
        except (QuantmapError, ValueError, EOFError) as error:
            raise QuantmapError(f"{matrix} with {names}: {error}") from None
    words = [word for space in spaces for word in space.words]
    return from_arrays(words, np.vstack([s.vectors for s in spaces])) if spaces[1:] else spaces[0]


def is_words_and_array(given: Any) -> bool:
    if not (isinstance(given, list | tuple) and len(given) == 2):
        return False
    words, rows = given
    is_rows = isinstance(rows, np.ndarray) or (isinstance(rows, list) and np.ndim(rows[:1]) == 2)
    return is_rows and not isinstance(words, str | Path)


def in_memory(given: Any) -> Space | None:
    """None if it is not gensim's KeyedVectors, a dict, a DataFrame, or words with an array."""
    given = getattr(given, "wv", given)
    if hasattr(given, "index_to_key"):
        return from_arrays(given.index_to_key, given.vectors)
    if isinstance(given, Mapping):
        return from_arrays(given, list(given.values()))
    if hasattr(given, "iloc"):
        return from_arrays(given.index, given)
    return from_arrays(*given) if is_words_and_array(given) else None


def from_arrays(words: Any, rows: Any) -> Space:
    names = [str(word) for word in words]
    try:
        vectors = np.asarray(rows, np.float32)
    except (ValueError, TypeError):
        raise QuantmapError("vectors must be rows of numbers, all of one length") from None
    if vectors.ndim != 2 or len(vectors) != len(names) or not vectors.size:
        raise QuantmapError(f"{len(names):,} words do not fit an array of shape {vectors.shape}")
    first = {name: row for row, name in reversed(list(enumerate(names)))}
    space = Space(names, vectors)
    return space if len(first) == len(names) else space.take(sorted(first.values()))
