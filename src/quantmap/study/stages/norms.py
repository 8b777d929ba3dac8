"""Read, align and merge sets of norms."""

import logging
from pathlib import Path

from quantmap.norms.gold import Gold
from quantmap.norms.merging import read_experiments
from quantmap.norms.reading import NormFile


def run(out: Path, sets: dict[str, NormFile], gold: Gold, alignment: Path) -> None:
    experiments = read_experiments(sets, gold, alignment)
    experiments.save(out)
    for note in experiments.merged.notes():
        logging.getLogger(__name__).info(note)
