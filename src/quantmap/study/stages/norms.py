"""Read, align and merge sets of norms."""

import logging
from pathlib import Path

from quantmap import storage
from quantmap.norms.merging import read_experiments
from quantmap.norms.reading import Gold


def run(
    out: Path, sets: dict[str, tuple[Path, float | None, str]], gold: Gold, alignment: Path
) -> None:
    experiments = read_experiments(sets, gold, alignment)
    with storage.writing(out, "norms") as draft:
        for name, norms in experiments.items():
            norms.write(draft.path, name)
        draft.facts["experiments"] = list(experiments)
    for note in norms.notes():
        logging.getLogger(__name__).info(note)
