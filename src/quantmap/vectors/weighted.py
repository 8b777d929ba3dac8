"""A stored PPMI matrix, read a few rows at a time so that its size never matters."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from quantmap.counts.matrix import Counts
from quantmap.counts.vocabulary import Vocabulary
from quantmap.files import storage
from quantmap.vectors.ppmi import Weighting, ppmi


def save_ppmi(counts: Counts, weighting: Weighting, folder: Path) -> None:
    with storage.writing(folder, "ppmi") as draft:
        for number, block in enumerate(ppmi(counts.row_blocks, weighting)()):
            # The SVD works in float32, and there are at most 30,000 contexts.
            data, indices = block.data.astype(np.float32), block.indices.astype(np.uint16)
            path = draft.path / f"rows-{number:06}.npz"
            np.savez(path, data=data, indices=indices, indptr=block.indptr)
        counts.vocabulary.save(draft.path)


@dataclass(frozen=True)
class Weighted:
    files: list[Path]
    vocabulary: Vocabulary

    @classmethod
    def load(cls, folder: Path) -> "Weighted":
        names = sorted(storage.read_manifest(folder, "ppmi")["files"])
        return cls([folder / n for n in names if n.startswith("rows-")], Vocabulary.load(folder))

    def row_blocks(self) -> Iterator[sparse.csr_array]:
        contexts = len(self.vocabulary.words("context"))
        for file in self.files:
            with np.load(file) as rows:
                arrays = rows["data"], rows["indices"], rows["indptr"]
            yield sparse.csr_array(arrays, shape=(len(arrays[2]) - 1, contexts))
