"""Positive pointwise mutual information."""

from collections.abc import Callable, Iterator

import numpy as np
from pydantic import Field
from scipy import sparse

from quantmap.core.settings import Settings

RowBlocks = Callable[[], Iterator[sparse.csr_array]]


class Weighting(Settings):
    """The defaults are plain PPMI. Both settings follow Levy, Goldberg & Dagan (2015)."""

    smoothing: float = Field(default=1.0, gt=0, le=1)  # the power that context totals are raised to
    shift: float = Field(default=1.0, ge=1)  # its log is taken off every PMI


def ppmi(counts: RowBlocks, settings: Weighting) -> RowBlocks:
    """max(0, log(P(c|t) / P(c)) - log(shift)), with marginals from the whole matrix."""
    totals = np.sum([block.sum(axis=0) for block in counts()], axis=0) ** settings.smoothing
    expected = totals / max(totals.sum(), 1) * settings.shift

    def weighted() -> Iterator[sparse.csr_array]:
        for block in counts():
            row_totals = np.repeat(block.sum(axis=1), np.diff(block.indptr))
            values = np.log(np.maximum(block.data / (row_totals * expected[block.indices]), 1))
            yield sparse.csr_array((values, block.indices, block.indptr), shape=block.shape)

    return weighted
