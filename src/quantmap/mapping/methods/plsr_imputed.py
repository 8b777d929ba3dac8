"""A baseline: PLSR with each unannotated pair at its feature's mean, in place of 0."""

from dataclasses import dataclass

import numpy as np

from quantmap.mapping.methods import plsr
from quantmap.norms.norms import Norms


@dataclass(frozen=True)
class ImputedPLSR(plsr.PLSR):
    is_baseline = True

    @classmethod
    def targets(cls, norms: Norms) -> tuple[np.ndarray, float]:
        shares = norms.matrix(norms.concepts, norms.features, np.nan)
        filled = np.where(np.isnan(shares), np.nanmean(shares, axis=0), shares)
        return filled, float(norms.shares.mean())
