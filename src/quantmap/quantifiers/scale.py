"""The five quantifiers."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

QUANTIFIERS = ("no", "few", "some", "most", "all")
NO, FEW, SOME, MOST, ALL = range(5)
PROBABILITIES = [f"p_{quantifier}" for quantifier in QUANTIFIERS]  # as columns of a table


def with_quantifier_names(pairs: "pd.DataFrame") -> "pd.DataFrame":
    """Held-out pairs, with their predicted and gold quantifiers as words."""
    names = dict(enumerate(QUANTIFIERS))
    return pairs.assign(**{k: pairs[k].map(names) for k in ("quantifier", "gold_quantifier")})
