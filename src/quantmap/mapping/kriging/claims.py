"""What a definition says outright, trusted as far as such claims hold of the labelled concepts.

An extinct bird is extinct, but a large beetle is not large. So the trust is learnt for each feature.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.language.rewording import wording_key
from quantmap.mapping.kriging.link import Link
from quantmap.mapping.kriging.words import MENTIONED, content_words
from quantmap.quantifiers.scale import ALL, SOME
from quantmap.vectors.embedded import Embedded

PRIOR_CLAIMS, PRIOR_RIGHT = 3, 0.9  # what a feature's record starts from
FULL_TRUST = 4.0  # log odds, from which the claim alone decides
CELLS = 800  # that the link is fitted on


@dataclass(frozen=True)
class Claims:
    trust: np.ndarray  # (shared features + 1, 2): log odds that a denial holds, and an affirmation
    link: Link

    @classmethod
    def fit(
        cls,
        claims: np.ndarray,
        labels: np.ndarray,
        held_out: Callable[[np.ndarray], np.ndarray],
        random: np.random.Generator,
    ) -> Self | None:
        """The arrays are concepts x shared features. `held_out` kriges some of the rows of labels."""
        rows, columns = np.nonzero(claims >= 0)
        if not len(rows):
            return None
        affirms, labels = claims[rows, columns] == ALL, labels[rows, columns]
        is_right, record = (labels >= SOME) == affirms, (columns, affirms * 1)
        right, made = np.zeros((2, claims.shape[1] + 1, 2))
        np.add.at(right, record, is_right)
        np.add.at(made, record, 1)
        # Rare claims come first, and none counts towards the trust that it is given.
        kept = np.argsort(made[record] * random.exponential(size=len(rows)))[:CELLS]
        trust = _log_odds(right[record] - is_right, made[record] - 1)[kept]
        concepts, places = np.unique(rows[kept], return_inverse=True)
        ranks = held_out(concepts)[places, columns[kept]]
        return cls(
            _log_odds(right, made), Link.fit(_predictors(affirms[kept], trust, ranks), labels[kept])
        )

    def probabilities(
        self, claims: np.ndarray, columns: np.ndarray, ranks: np.ndarray
    ) -> np.ndarray:
        """For some cells, with their kriged ranks. A feature that is not shared has column -1."""
        affirms = claims == ALL
        return self.link.probabilities(
            _predictors(affirms, self.trust[columns, affirms * 1], ranks)
        )


def read_claims(concepts: Embedded, features: Embedded) -> tuple[np.ndarray, np.ndarray]:
    """(concepts, features): the quantifier that a definition gives in so many words, or -1; and the
    share of the feature's words that it has."""
    shape = len(concepts), len(features)
    found, mentions = np.full(shape, -1, np.int8), np.zeros(shape, np.float32)
    if concepts.claims:
        columns, bags = (
            dict[str, list[int]](),
            [set(content_words(name)) for name in features.names],
        )
        for column, (name, bag) in enumerate(zip(features.names, bags, strict=True)):
            for key in (wording_key(name), *bag):
                columns.setdefault(key, []).append(column)
        for row, name in enumerate(concepts.names):
            for key, label in concepts.claims(name).items():
                if label == MENTIONED:
                    mentions[row, columns.get(key, [])] += 1
                else:
                    found[row, columns.get(key, [])] = label
        mentions /= np.maximum(1, list(map(len, bags)))
    return found, mentions


def _log_odds(right: np.ndarray, made: np.ndarray) -> np.ndarray:
    wrong = made - right + PRIOR_CLAIMS * (1 - PRIOR_RIGHT)
    return np.asarray(np.log((right + PRIOR_CLAIMS * PRIOR_RIGHT) / wrong))


def _predictors(affirms: np.ndarray, trust: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    side, conflict = 2 * affirms - 1, ranks.clip(0, ALL) - ALL * affirms
    # The more a claim is trusted, the less the concept's kin matter.
    return np.column_stack([side, side * trust, conflict * (1 - trust / FULL_TRUST).clip(0)])
