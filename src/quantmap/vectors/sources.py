"""Opening whatever a user names as vectors: a file, a stored folder, an encoder or gensim's own."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from quantmap import storage
from quantmap.errors import QuantmapError
from quantmap.lookup import candidates
from quantmap.names import normalise
from quantmap.vectors.embedding import Source, feature_words
from quantmap.vectors.encoder import Encoder, is_encoder
from quantmap.vectors.files import read_vectors
from quantmap.vectors.space import Space


def words_for(concepts: Iterable[str], features: Iterable[str] = ()) -> set[str]:
    """Every word of a space that these concepts and features may use."""
    words = {word for concept in concepts for word, _ in candidates(concept)}
    return words.union(*map(feature_words, features))


def open_source(given: Any, first: int, wanted: Collection[str]) -> Source:
    """An encoder, or a space's `first` words (its most frequent) along with those `wanted`."""
    if hasattr(given, "index_to_key"):  # gensim's KeyedVectors
        given = Space([str(key) for key in given.index_to_key], given.vectors)
    elif not isinstance(given, Space):
        if is_encoder(str(given)):
            return Encoder(str(given))
        if not Path(given).is_dir():
            return read_vectors(Path(given), first, wanted)
        given = _open_folder(Path(given))
    rows = [i for i, word in enumerate(given.words) if i < first or normalise(word) in wanted]
    # A stored space is read-only, and needs no copy. A caller may go on to change their own array.
    is_shared = isinstance(given.vectors, np.memmap) and not given.vectors.flags.writeable
    space: Space = given if is_shared and len(rows) == len(given.words) else given.take(rows)
    if not (finite := np.isfinite(space.vectors).all(axis=1)).all():
        raise QuantmapError(f"{space.words[finite.argmin()]!r} has a value that is not a number")
    return space


def _open_folder(folder: Path) -> Space:
    if storage.kind_of(folder) != "counts":
        return Space.load(folder)
    from quantmap.counts.matrix import Counts  # these load the compiled counter's modules
    from quantmap.vectors.reduction import Reduction, Weighting, reduce_counts

    return reduce_counts(Counts.load(folder), Weighting(), Reduction())
