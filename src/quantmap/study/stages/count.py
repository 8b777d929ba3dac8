"""Count all the shards into one matrix."""

from pathlib import Path

from quantmap.counts.cooccurrence import count_pairs
from quantmap.counts.vocabulary import Vocabulary


def run(out: Path, scans: list[Path], vocabulary: Path, window: int | str, cores: int) -> None:
    count_pairs(scans, Vocabulary.load(vocabulary), out, window, cores)
