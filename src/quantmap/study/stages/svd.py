"""Weight the counts by PPMI, and factorise them."""

from pathlib import Path

from quantmap.counts.matrix import Counts
from quantmap.vectors.ppmi import Weighting
from quantmap.vectors.reduction import Factors


def run(out: Path, counts: Path, weighting: Weighting, dimensions: int) -> None:
    Factors.of(Counts.load(counts), weighting, dimensions).save(out)
