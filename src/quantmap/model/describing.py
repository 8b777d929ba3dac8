"""Choosing the few statements that best describe a concept."""

import pandas as pd

from quantmap.model.grid import PREDICTED
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import NO, SOME

DENIALS = 3


def most_salient(table: pd.DataFrame, norms: Norms, top: int) -> pd.DataFrame:
    """From one concept's rows: affirmed ones, then near misses. Guesses only if nothing is known."""
    is_gold = table["source"] != PREDICTED
    # Exhaustive norms annotate dull features too, so a label there is no sign of salience.
    asked_of_all = (
        norms.main_features if norms.is_dense else norms.pairs["feature"][norms.pairs["exhaustive"]]
    )
    is_listed = is_gold & ~table["feature"].isin(asked_of_all)
    is_affirmed, ranks = table["quantifier"] >= SOME, table["salience"].rank(pct=True)
    table = table.assign(rank=ranks + (is_listed & ~is_affirmed if norms.is_dense else is_listed))
    table["rank"] += is_gold & ~is_affirmed & ~is_listed & (not norms.is_dense)
    if (table["known"] & is_affirmed).any():
        table = table[table["known"]]
    denied = table[table["quantifier"] == NO].nlargest(min(DENIALS, top // 5), "rank")
    affirmed = table[table["quantifier"] >= SOME].nlargest(top - len(denied), "rank")
    return pd.concat([affirmed, denied])
