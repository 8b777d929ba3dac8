"""Scoring a space on MEN, people's ratings of how related pairs of words are."""

from pathlib import Path
from typing import Any

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.evaluation.intervals import RESAMPLES, interval, weighted_spearman
from quantmap.evaluation.measures import spearman
from quantmap.vectors.embedder import Embedder
from quantmap.vectors.space import Space, unit_rows
from quantmap.vectors.word_vectors import WordVectors

LEAST_COVERAGE = 0.5


def score_men(embedder: Embedder, ratings: Path) -> dict[str, Any]:
    """`ratings` has lines such as `sun-n sunlight-n 50`. No score without half of the pairs."""
    try:
        rows = [line.split() for line in ratings.read_text("utf-8").splitlines() if line.strip()]
        rated = [(first, second, float(rating)) for first, second, rating in rows]
    except ValueError:
        raise QuantmapError(f"{ratings}: expected lines such as `sun-n sunlight-n 50`") from None
    bare = {word: word[:-2] if word[-2:-1] == "-" else word for row in rated for word in row[:2]}
    if isinstance(embedder, WordVectors):  # which may tell `sun-n` from `sun-v`
        source = embedder.space
    else:
        words = sorted(set(bare.values()))
        source = Space(words, np.asarray(embedder.embed(words)))
        source = source.take(np.flatnonzero(np.isfinite(source.vectors).all(axis=1)).tolist())
    place = {word: source.index.get(word, source.index.get(bare[word], -1)) for word in bare}
    covered = [
        (place[a], place[b], rating) for a, b, rating in rated if min(place[a], place[b]) >= 0
    ]
    found = {"pairs": len(rated), "covered": len(covered)}
    if not covered or len(covered) < LEAST_COVERAGE * len(rated):
        return found
    left, right, gold = map(np.array, zip(*covered, strict=True))

    def cosines(vectors: np.ndarray) -> np.ndarray:
        return np.asarray((unit_rows(vectors[left]) * unit_rows(vectors[right])).sum(axis=1))

    random, measured = np.random.default_rng(0), cosines(source.vectors)
    weights = random.multinomial(len(gold), np.full(len(gold), 1 / len(gold)), RESAMPLES).T
    return found | {
        "spearman": spearman(measured, gold),
        "interval": interval(weighted_spearman(measured, gold, weights)),
        "shuffled": spearman(cosines(random.permutation(source.vectors)), gold),
    }
