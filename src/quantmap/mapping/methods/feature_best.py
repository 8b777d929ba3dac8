"""A baseline with no vectors: the label that scores best on each feature's training pairs."""

from dataclasses import dataclass
from typing import Self

from quantmap.mapping.method import Training
from quantmap.mapping.methods.feature_mode import FeatureMode
from quantmap.quantifiers.scoring import best_statement


@dataclass(frozen=True)
class FeatureBest(FeatureMode):
    @classmethod
    def fit(cls, training: Training) -> Self:
        counts, weights = training.norms.label_counts(), training.norms.weights.array()
        overall = weights[best_statement(counts.sum(axis=0))]
        return cls(training.norms.features, weights[best_statement(counts)], float(overall))
