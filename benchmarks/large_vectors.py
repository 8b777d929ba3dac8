"""Writes a file the size of the Google News vectors: 3 million x 300, in word2vec's binary format.

    python benchmarks/large_vectors.py NORMS FILE.bin

The numbers are random. The concepts of NORMS lie all through the file, up to its last row.
"""

import sys
from pathlib import Path

import numpy as np

import quantmap

WORDS, DIMENSIONS, AT_ONCE = 3_000_000, 300, 10_000

if __name__ == "__main__":
    concepts, random = quantmap.read_norms(sys.argv[1]).concepts, np.random.default_rng(0)
    named = dict(zip(np.linspace(0, WORDS - 1, len(concepts), dtype=int), concepts, strict=True))
    with Path(sys.argv[2]).open("wb") as out:
        out.write(b"%d %d\n" % (WORDS, DIMENSIONS))
        for first in range(0, WORDS, AT_ONCE):
            vectors = random.standard_normal((AT_ONCE, DIMENSIONS), np.float32).astype("<f4")
            for row, vector in enumerate(vectors, first):
                out.write(
                    f"{named.get(row, f'Some_Phrase_{row}')} ".encode() + vector.tobytes() + b"\n"
                )
