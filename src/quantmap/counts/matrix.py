"""A stored count matrix, read a few rows at a time so that its size never matters."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from quantmap.counts.vocabulary import Vocabulary
from quantmap.files import storage


@dataclass(frozen=True)
class Counts:
    folder: Path
    manifest: dict[str, Any]
    vocabulary: Vocabulary

    @classmethod
    def load(cls, folder: Path) -> "Counts":
        return cls(folder, storage.read_manifest(folder, "counts"), Vocabulary.load(folder))

    def row_blocks(self) -> Iterator[sparse.csr_array]:
        """The targets x contexts matrix from top to bottom, in 64 bits so that sums are safe."""
        contexts = len(self.vocabulary.words("context"))
        for name in sorted(name for name in self.manifest["files"] if name.startswith("rows-")):
            with np.load(self.folder / name) as rows:
                arrays = rows["data"].astype(np.int64), rows["indices"], rows["indptr"]
            yield sparse.csr_array(arrays, shape=(len(arrays[2]) - 1, contexts))

    def write_sm(self, out: IO[bytes]) -> None:
        """DISSECT's sparse format: a line of target, context and count for each cell above 0."""
        targets, contexts = self.vocabulary.words("target"), self.vocabulary.words("context")
        for block in self.row_blocks():
            cells = block.tocoo()
            numbers = pa.array(cells.data).cast(pa.string())
            fields = targets.take(cells.row), contexts.take(cells.col), numbers
            lines = pc.binary_join_element_wise(*fields, " ").to_pylist()
            out.write("\n".join([*lines, ""]).encode())
            targets = targets[block.shape[0] :]
