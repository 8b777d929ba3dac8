"""The share of a concept's instances that each quantifier stands for."""

from itertools import pairwise
from typing import Self

import numpy as np
from pydantic import model_validator

from quantmap.core.settings import Settings
from quantmap.quantifiers.scale import ALL, FEW, NO, QUANTIFIERS


class Weights(Settings):
    no: float = 0.0
    few: float = 0.05
    some: float = 0.35
    most: float = 0.95
    all: float = 1.0

    @model_validator(mode="after")
    def _rise(self) -> Self:
        if self.no < 0 or self.all > 1 or any(a >= b for a, b in pairwise(self.array())):
            raise ValueError("weights must rise from no to all, between 0 and 1")
        return self

    def array(self) -> np.ndarray:
        return np.array([getattr(self, quantifier) for quantifier in QUANTIFIERS])

    def quantifier_of(self, shares: np.ndarray) -> np.ndarray:
        """The nearest weight's quantifier, but one exception is enough to rule out no or all."""
        weights = self.array()
        nearest = FEW + np.abs(shares[:, None] - weights[FEW:ALL]).argmin(axis=1)
        return np.where(shares <= self.no, NO, np.where(shares >= self.all, ALL, nearest))
