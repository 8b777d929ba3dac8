"""Training word2vec with gensim on a scanned corpus's content words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from pydantic import PositiveInt

from quantmap.core.errors import QuantmapError
from quantmap.core.settings import Settings
from quantmap.corpus.parts import list_parts, read_part
from quantmap.vectors.space import Space

MIN_COUNT = 5
HELD_SENTENCES = 200_000


class Word2Vec(Settings):
    dimensions: PositiveInt = 100
    window: PositiveInt = 5
    epochs: PositiveInt = 15


@dataclass(frozen=True)
class _Sentences:
    scans: Sequence[Path]

    def __iter__(self) -> Iterator[list[str]]:
        for part in (part for scan in self.scans for part in list_parts(scan)):
            words, ids = read_part(part)
            yield from map(
                str.split, " ".join(w or "\n" for w in words.take(ids).to_pylist()).split("\n")
            )


def train_word2vec(scans: Sequence[Path], settings: Word2Vec, seed: int) -> Space:
    """Skip-gram, on one worker: with more, the same seed gives different vectors."""
    import gensim

    model = gensim.models.Word2Vec(
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=MIN_COUNT,
        sg=1,
        seed=seed,
        workers=1,
    )
    # A small corpus is read once, and not again for each epoch.
    first = list(islice(_Sentences(scans), HELD_SENTENCES))
    sentences = first if len(first) < HELD_SENTENCES else _Sentences(scans)
    model.build_vocab(sentences)
    if not len(model.wv):
        raise QuantmapError(f"no word occurs {MIN_COUNT} times, so word2vec has nothing to learn")
    model.train(sentences, total_examples=model.corpus_count, epochs=settings.epochs)
    words = list(model.wv.index_to_key)
    return Space(
        words, model.wv.vectors, np.array([model.wv.get_vecattr(w, "count") for w in words])
    )
