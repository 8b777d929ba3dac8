"""A baseline with no vectors: each feature's mean, or the training mean for an unseen one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.mapping.method import Answer, Method, Prediction, Training, pick_columns
from quantmap.vectors.embedded import Embedded


@dataclass(frozen=True)
class FeatureMean(Method):
    is_baseline = True
    uses_vectors = False
    features: list[str]
    values: np.ndarray
    unseen: float

    @classmethod
    def fit(cls, training: Training) -> Self:
        norms = training.norms
        means = norms.pairs.groupby("feature")["share"].mean()[norms.features]
        # Rounded, or the noise of summing would break ties between equal means.
        return cls(norms.features, means.to_numpy().round(12), float(norms.shares.mean()))

    def predict(self, concepts: Embedded, features: Embedded) -> Prediction:
        row = pick_columns(self.values[None], self.features, features, self.unseen)
        return Prediction(Answer(row.repeat(len(concepts), axis=0)))
