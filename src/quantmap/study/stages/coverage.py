"""Find the concepts that every space covers. This reads word lists alone, so no SVD changes it."""

from pathlib import Path

import numpy as np

from quantmap import storage
from quantmap.counts.vocabulary import Vocabulary
from quantmap.lookup import match
from quantmap.vectors.space import Space


def run(out: Path, word_lists: dict[str, Path], concepts: list[str], min_frequency: int) -> None:
    matches = {}
    for name, folder in word_lists.items():
        if storage.kind_of(folder) == "space":
            space = Space.load(folder)
        else:
            vocabulary = Vocabulary.load(folder)
            words = vocabulary.words("target").to_pylist()
            space = Space(words, np.empty((len(words), 0)), vocabulary.target_frequencies())
        matches[name] = {
            c: match(c, space.index, space.frequencies, min_frequency) for c in concepts
        }
    covered = [c for c in concepts if all(found[c].row is not None for found in matches.values())]
    with storage.writing(out, "coverage") as draft:
        storage.write_json(draft.path / "matches.json", matches)
        storage.write_json(draft.path / "covered.json", covered)
