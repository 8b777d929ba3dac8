"""A baseline: copy the gold vector of the training concept that is nearest by cosine."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.mapping.method import Answer, Method, Prediction, Training, pick_columns
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.space import unit_rows


@dataclass(frozen=True)
class Nearest(Method):
    is_baseline = gives_labels = True
    concepts: Embedded
    features: list[str]
    gold: np.ndarray

    @classmethod
    def fit(cls, training: Training) -> Self:
        norms = training.norms
        return cls(training.concepts, norms.features, norms.matrix(norms.concepts, norms.features))

    def predict(self, concepts: Embedded, features: Embedded) -> Prediction:
        cosines = sum(
            unit_rows(concepts.vectors[space]) @ unit_rows(known).T
            for space, known in self.concepts.vectors.items()
        )
        copied = self.gold[np.argmax(cosines, axis=1)]
        return Prediction(Answer(pick_columns(copied, self.features, features, 0.0)))
