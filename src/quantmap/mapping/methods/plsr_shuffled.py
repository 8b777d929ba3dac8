"""A baseline: PLSR with the training concepts' vectors dealt out at random."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from quantmap.mapping.method import Training
from quantmap.mapping.methods.plsr import PLSR


@dataclass(frozen=True)
class ShuffledPLSR(PLSR):
    is_baseline = True

    @classmethod
    def fit(cls, training: Training) -> Self:
        names = training.concepts.names
        dealt = np.random.default_rng([training.options.seed, 1]).permutation(names)
        shuffled = replace(training.concepts.take(dealt), names=names)
        return super().fit(replace(training, concepts=shuffled))
