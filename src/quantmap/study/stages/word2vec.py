"""Train word2vec on the corpus."""

from pathlib import Path

from quantmap.vectors.word2vec import Word2Vec, train_word2vec


def run(out: Path, scans: list[Path], settings: Word2Vec, seed: int) -> None:
    train_word2vec(scans, settings, seed).save(out)
