"""The component that answers a labelled concept on a feature that was judged on other concepts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from quantmap.ask.answers import PREDICTED, Answers
from quantmap.ask.queries import Queries, each
from quantmap.core.arrays import places
from quantmap.model.table import Table
from quantmap.quantifiers.logic import expected_rank, given_some
from quantmap.quantifiers.scale import ALL

if TYPE_CHECKING:
    from quantmap.mapping.kriging.filling import Filled


@dataclass(frozen=True)
class FilledIn:
    """It needs no vectors, and so no download."""

    table: Table
    open_filled: Callable[[], "Filled"]
    is_passed_over: Callable[[str], bool] = lambda feature: False

    def __call__(self, queries: Queries) -> Answers:
        answers, table = Answers.blank(len(queries)), self.table
        is_open = (places(table.judged, queries.features) >= 0) & (
            places(table.concepts, queries.concepts) >= 0
        )
        is_open[is_open] = ~each(self.is_passed_over, queries.features[is_open]).astype(bool)
        if not is_open.any():
            return answers
        filled = self.open_filled()
        rows, columns = (
            places(filled.concepts, queries.concepts),
            places(filled.features, queries.features),
        )
        is_open &= rows >= 0
        found = filled.probabilities(rows[is_open], columns[is_open])
        asked = np.where(queries.given_relevant[is_open, None], given_some(found), found)
        return answers.put(
            is_open,
            Answers.of(
                asked,
                table.weights,
                PREDICTED,
                supported=filled.is_sure(columns[is_open], asked),
                salience=expected_rank(found) / ALL,
                share=filled.share_of(asked),
            ),
        )
