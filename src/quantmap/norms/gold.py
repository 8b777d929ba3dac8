"""From several annotators' labels to one gold value."""

from statistics import median_low, multimode
from typing import Literal, NamedTuple

from quantmap.core.settings import Settings
from quantmap.norms.votes import KIND
from quantmap.quantifiers.scale import NO, QUANTIFIERS
from quantmap.quantifiers.weights import Weights


class Decision(NamedTuple):
    quantifier: int
    share: float
    was_tied: bool


class Gold(Settings):
    gold: Literal["majority", "mean"] = "majority"
    kind: Literal["drop", "zero"] = "drop"  # zero counts a KIND label as "no"
    weights: Weights = Weights()

    def decide(self, labels: list[str]) -> Decision | None:
        """None where most labels are KIND. A tie takes the middle label, or the lower of two."""
        if self.kind == "zero":
            labels = [QUANTIFIERS[NO] if label == KIND else label for label in labels]
        winners = multimode(labels)
        if winners == [KIND]:
            return None
        ranks = [QUANTIFIERS.index(label) for label in labels if label != KIND]
        quantifier = median_low(ranks) if len(winners) > 1 else QUANTIFIERS.index(winners[0])
        share = self.weights.array()[ranks if self.gold == "mean" else [quantifier]].mean()
        return Decision(quantifier, float(share), len(winners) > 1)
