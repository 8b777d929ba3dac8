"""Vectors that are already numbers: a dict, words with an array, or `.npy` beside a list of words."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.files.lfs import check_fetched
from quantmap.vectors.space import Space

log = logging.getLogger(__name__)


def with_word_list(files: list[Path]) -> list[Path]:
    """A lone `.npy` file, followed by the file beside it that names its rows."""
    if len(files) != 1 or (matrix := files[0]).suffix.lower() != ".npy":
        return files
    check_fetched(matrix)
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
        check_fetched(matrix)
        check_fetched(names)
        try:
            lines = [line.strip() for line in names.read_text("utf-8-sig").split("\n")]
            words = storage.read_json(names) if names.suffix == ".json" else filter(None, lines)
            spaces.append(from_arrays(list(words), np.load(matrix, mmap_mode="r"), names))
        except (QuantmapError, ValueError, EOFError) as error:
            raise QuantmapError(f"{matrix} with {names}: {error}") from None
    if len(spaces) == 1:
        return spaces[0]
    words = [word for space in spaces for word in space.words]
    return _first_rows(Space(words, np.vstack([space.vectors for space in spaces])))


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


def from_arrays(words: Any, rows: Any, source: object = "the table of vectors") -> Space:
    names = [str(word) for word in words]
    try:
        vectors = np.asarray(rows, np.float32)
    except (ValueError, TypeError):
        raise QuantmapError("vectors must be rows of numbers, all of one length") from None
    if vectors.ndim != 2 or len(vectors) != len(names) or not vectors.size:
        raise QuantmapError(f"{len(names):,} words do not fit an array of shape {vectors.shape}")
    space = _first_rows(Space(names, vectors))
    if repeats := len(names) - len(space.words):
        log.warning(
            f"{source}: {repeats:,} rows repeat a word and were left out, as the first row wins"
        )
    return space


def _first_rows(space: Space) -> Space:
    first = {word: row for row, word in reversed(list(enumerate(space.words)))}
    return space if len(first) == len(space.words) else space.take(sorted(first.values()))


def each_source(given: Any) -> list[Any]:
    return (
        list(given)
        if isinstance(given, list | tuple) and not is_words_and_array(given)
        else [given]
    )
