"""Opening whatever a user or a stored model names as vectors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.core.plugins import only_subclass, run_file
from quantmap.english.embedders import EMBEDDERS
from quantmap.files import storage
from quantmap.language.names import normalise
from quantmap.vectors.embedder import OWN, Embedder
from quantmap.vectors.encoder import PREFIX, TOKENIZER, Encoder, is_encoder
from quantmap.vectors.space import Space
from quantmap.vectors.word_vectors import MIN_FREQUENCY, WordVectors


def open_source(
    given: Any,
    first: int | None = None,
    wanted: Collection[str] = (),
    min_frequency: int = MIN_FREQUENCY,
) -> Embedder:
    """Of a space of words, only the `first` (its most frequent) and those `wanted` are kept."""
    if isinstance(given, Embedder):
        return given
    if hasattr(given, "index_to_key"):  # gensim's KeyedVectors
        space = Space([str(key) for key in given.index_to_key], given.vectors)
    elif str(given) in EMBEDDERS:
        return EMBEDDERS[str(given)]()
    elif is_encoder(str(given)):
        return Encoder(str(given))
    elif is_own_embedder(given):
        own: Embedder = only_subclass(run_file(Path(given)), Embedder)()
        return own
    elif Path(given).is_dir():
        space = _open_folder(Path(given))
    else:
        from quantmap.vectors.files import read_vectors  # loads every decompressor

        return WordVectors(read_vectors(Path(given), first, wanted))
    return WordVectors(space if first is None else _cut(space, first, wanted), min_frequency)


def is_own_embedder(given: Any) -> bool:
    return isinstance(given, Embedder) or str(given).endswith(".py")


def open_stored(name: str, model: Path, min_frequency: int) -> Embedder:
    """The source that `Embedder._store` gave this name."""
    if name.startswith(OWN):
        return Awaited(name.removeprefix(OWN))
    if name.startswith(PREFIX) or name in EMBEDDERS:
        return open_source(name)
    folder = model / Path(name).name
    if (folder / TOKENIZER).exists():
        return Encoder(str(folder))
    return WordVectors(Space.read(folder), min_frequency)


@dataclass(frozen=True)
class Awaited(Embedder):
    """Stands for a user's own embedder, as opening a model never runs code that it names."""

    name: str

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        raise QuantmapError(
            f"a new word needs the model's own embedder, {self.name}: give its file as --vectors, "
            "or pass it to quantmap.load as one of `vectors`"
        )

    def _store(self, folder: Path) -> str:
        return OWN + self.name


def _cut(given: Space, first: int, wanted: Collection[str]) -> Space:
    rows = [i for i, word in enumerate(given.words) if i < first or normalise(word) in wanted]
    # A stored space is read-only, and needs no copy. A caller may go on to change their own array.
    is_shared = isinstance(given.vectors, np.memmap) and not given.vectors.flags.writeable
    space = given if is_shared and len(rows) == len(given.words) else given.take(rows)
    if not (finite := np.isfinite(space.vectors).all(axis=1)).all():
        raise QuantmapError(f"{space.words[finite.argmin()]!r} has a value that is not a number")
    return space


def _open_folder(folder: Path) -> Space:
    if (kind := storage.kind_of(folder)) == "vocabulary":  # words with no vectors yet
        from quantmap.counts.vocabulary import Vocabulary

        vocabulary = Vocabulary.load(folder)
        words = vocabulary.words("target").to_pylist()
        return Space(words, np.zeros((len(words), 1)), vocabulary.target_frequencies())
    if kind != "counts":
        return Space.load(folder)
    from quantmap.counts.matrix import Counts  # these load the compiled counter's modules
    from quantmap.vectors.reduction import Reduction, Weighting, reduce_counts

    return reduce_counts(Counts.load(folder), Weighting(), Reduction())
