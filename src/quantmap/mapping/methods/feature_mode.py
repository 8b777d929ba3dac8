"""A baseline with no vectors: each feature's most common label, the lowest if they tie."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.mapping.method import Training
from quantmap.mapping.methods.feature_mean import FeatureMean


@dataclass(frozen=True)
class FeatureMode(FeatureMean):
    gives_labels = True

    @classmethod
    def fit(cls, training: Training) -> Self:
        norms = training.norms
        modes = norms.label_counts().argmax(axis=1)
        return cls(norms.features, norms.weights.array()[modes], float(np.mean(norms.shares)))
