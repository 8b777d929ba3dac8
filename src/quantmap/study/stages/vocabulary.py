"""Merge the shards' word frequencies, and choose targets and contexts."""

import logging
from pathlib import Path

from quantmap import storage
from quantmap.counts.vocabulary import choose_vocabulary


def run(out: Path, scans: list[Path], targets: int, contexts: int, concepts: list[str]) -> None:
    vocabulary = choose_vocabulary(scans, targets, contexts, concepts)
    with storage.writing(out, "vocabulary") as draft:
        vocabulary.save(draft.path)
    logging.getLogger(__name__).info("; ".join(vocabulary.summary(concepts)))
