"""A baseline with no vectors that, like `gp`, is told which kind of set a pair comes from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.mapping.method import Method, Prediction, Training
from quantmap.mapping.methods.feature_mean import FeatureMean
from quantmap.vectors.embedded import Embedded


@dataclass(frozen=True)
class FeatureMeanBySet(Method):
    is_baseline = True
    uses_vectors = False
    exhaustive: FeatureMean
    listed: FeatureMean

    @classmethod
    def fit(cls, training: Training) -> Self:
        norms = training.norms
        masks = (np.asarray(norms.pairs[kind]) for kind in ("exhaustive", "listed"))
        return cls(*(FeatureMean.fit(training.on(norms.where(m | ~m.any()))) for m in masks))

    def predict(self, concepts: Embedded, features: Embedded) -> Prediction:
        parts = self.exhaustive, self.listed
        return Prediction(*(part.predict(concepts, features).overall for part in parts))  # type: ignore[arg-type]
