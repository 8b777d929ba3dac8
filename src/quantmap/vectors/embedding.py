"""Giving concepts and features vectors, from a space of words or from an encoder."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from quantmap import english
from quantmap.lookup import EXACT, Match, match
from quantmap.names import as_phrase
from quantmap.vectors.encoder import Encoder, is_encoder
from quantmap.vectors.space import Space, unit_rows

Source = Space | Encoder
MIN_FREQUENCY = 5
VOCABULARY = 200_000  # words that a model keeps of each space
# A bare word is an odd sentence, so a concept is the mean of a few phrasings.
PHRASINGS = ("{}", "a {}", "what a typical {} is like")


def load_source(source: str) -> Source:
    """An encoder, or a stored space."""
    return Encoder(source) if is_encoder(source) else Space.load(Path(source))


def embed_concepts(
    source: Source, concepts: Sequence[str], min_frequency: int = MIN_FREQUENCY
) -> tuple[np.ndarray, list[Match]]:
    """A row for each concept, NaN if it has no vector, and how each was found."""
    if isinstance(source, Encoder):
        phrases = [as_phrase(concept) for concept in concepts]
        total = sum(source.encode([form.format(p) for p in phrases]) for form in PHRASINGS)
        return unit_rows(np.asarray(total)), [Match(i, c, EXACT) for i, c in enumerate(concepts)]
    matches = [match(c, source.index, source.frequencies, min_frequency) for c in concepts]
    vectors = np.full((len(concepts), source.vectors.shape[1]), np.nan, np.float32)
    for vector, found in zip(vectors, matches, strict=True):
        if found.row is not None:
            vector[:] = source.vectors[found.row]
    return vectors, matches


def embed_features(source: Source, features: Sequence[str]) -> np.ndarray:
    """A feature's wording: encoded whole, or the mean of its content words. NaN if it has none."""
    if isinstance(source, Encoder):
        return source.encode([as_phrase(feature) for feature in features])
    vectors = np.full((len(features), source.vectors.shape[1]), np.nan, np.float32)
    for vector, feature in zip(vectors, features, strict=True):
        found = ([source.index[w] for w in forms if w in source.index] for forms in _words(feature))
        # Spaces list frequent words first, so the lowest row is a word's commonest form.
        if rows := [min(options) for options in found if options]:
            vector[:] = unit_rows(source.vectors[rows]).mean(axis=0)
    return vectors


def feature_words(feature: str) -> set[str]:
    """Every word of a space that `embed_features` may use."""
    return {word for forms in _words(feature) for word in forms}


def _words(feature: str) -> Iterator[list[str]]:
    words = re.findall(r"[^\W_]+", feature)
    # The first of several words names the relation (has, is, used), not the property.
    for word in words[len(words) > 1 :]:
        if english.usual_tags().get(word, "NN")[:2] in ("NN", "VB", "JJ", "RB"):
            lemmas = {word}.union(*english.lemmas(word).values())
            yield [lemma + tag for lemma in lemmas for tag in ("", "-n", "-v", "-j", "-r")]
