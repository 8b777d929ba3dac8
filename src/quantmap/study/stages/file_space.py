"""Take the model's vocabulary and the norms' words from a file of vectors."""

from pathlib import Path

from quantmap.vectors.files import read_vectors
from quantmap.vectors.sources import words_for


def run(out: Path, file: Path, vocabulary: int, concepts: list[str], features: list[str]) -> None:
    read_vectors(file, vocabulary, words_for(concepts, features)).save(out)
