"""What can be learnt from norms that list each concept's relevant features."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from quantmap.mapping.gp.amounts import Amounts, expected_place
from quantmap.mapping.gp.relevance import Relevance
from quantmap.mapping.method import Training
from quantmap.scale import MOST, NO, SOME
from quantmap.vectors.embedded import Embedded

# Listings hold no false pairs to calibrate on. Instead, even odds of applying are set at the
# score that this share of held-out listed pairs fall below.
EVEN_ODDS_QUANTILE = 0.2
STEEPNESS = 0.8
# Weak evidence only supports "some". It takes this much more to support "most" or "all".
FULL_LEAD, FULL_STEEPNESS = 2.0, 0.6


@dataclass(frozen=True)
class Listed:
    relevance: Relevance
    amounts: Amounts
    even_odds: float

    @classmethod
    def fit(cls, training: Training) -> Self:
        is_listed = training.norms.quantifiers > NO
        relevance, listing = Relevance.fit(training, is_listed)
        amounts, held_out = Amounts.fit(training, listing.odds)
        scores = (listing.evidence + expected_place(held_out))[is_listed]
        return cls(relevance, amounts, float(np.quantile(scores, EVEN_ODDS_QUANTILE)))

    def predict(self, concepts: Embedded, features: Embedded) -> tuple[np.ndarray, ...]:
        """Probabilities of the quantifiers overall and given relevance, and the listing odds."""
        listing = self.relevance.predict(concepts, features)
        relevant = self.amounts.predict(concepts, features, listing.odds)
        # What holds of all of a kind, where it holds, tends to hold of more kinds.
        scores = listing.evidence + expected_place(relevant)
        lead = scores - self.even_odds
        applies = expit(STEEPNESS * lead)
        in_full = np.minimum(applies, expit(FULL_STEEPNESS * (lead - FULL_LEAD)))
        overall = relevant * applies[..., None]
        withheld = relevant[..., MOST:] * (applies - in_full)[..., None]
        overall[..., MOST:] -= withheld
        overall[..., SOME] += withheld.sum(axis=-1)
        overall[..., NO] += 1 - applies
        return overall, relevant, listing.odds
