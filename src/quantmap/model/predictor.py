"""A fitted model's own predictions for pairs of a concept and a feature."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from quantmap.language.inflection import Forms
from quantmap.mapping.thresholding import assign_quantifiers
from quantmap.model.fitted import Fitted
from quantmap.model.query import QueryEmbedder
from quantmap.norms.norms import Norms
from quantmap.quantifiers.logic import fitting, is_torn
from quantmap.quantifiers.scale import NO, PROBABILITIES, SOME

NUMBERS = ["share", "quantifier", "salience", *PROBABILITIES]
# Cells predicted at once, which bounds memory.
BLOCK_CELLS, BLOCK_FEATURES = 700_000, 3000
SURE_FROM = 0.8
LENDERS = 3  # neighbours whose own features may describe a new word


@dataclass
class Predictor:
    is_english: ClassVar[bool] = False  # and so has WordNet, and has learnt from words in context
    stored: Fitted | None
    further: Sequence[Any] = ()  # sources of words that the model lacks
    definitions: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_job(cls, job: Any) -> "Predictor":
        """From a rule's inputs: the model, its method, and any embedder of the user's own."""
        own = [path for path in job.input.sources if path.suffix == ".py"]
        return cls(Fitted.load(job.input.model, job.input.method), own)

    @cached_property
    def fitted(self) -> Fitted:
        assert self.stored
        return self.stored

    @cached_property
    def query(self) -> QueryEmbedder:
        return QueryEmbedder(self.fitted, self.further, self.definitions)

    @property
    def norms(self) -> Norms:
        return self.fitted.norms

    @property
    def concepts(self) -> list[str]:
        return self.fitted.concepts.names

    @cached_property
    def features(self) -> list[str]:
        """Those that are asked of every concept."""
        return [f for f in self.norms.main_features if f in self.fitted.features.rows]

    @property
    def forms(self) -> tuple[Mapping[str, Forms], Mapping[str, Forms]]:
        """The stored wordings of concepts and of features."""
        return self.fitted.concept_forms, self.fitted.feature_forms

    @property
    def completed(self) -> np.ndarray:
        return self.fitted.completed

    def modifier_of(self, concept: str) -> tuple[str, str] | None:
        """A restricted kind's modifier and noun, for a model that has learnt what modifiers do."""
        return None

    def same_sense(self, concept: str) -> str:
        return concept

    def features_for(self, concept: str) -> list[str]:
        """Beside a dense grid's features, a concept has its own, or else its neighbours'."""
        if not self.norms.is_dense:
            return self.features
        lenders = [concept]
        if concept not in self.norms.concepts and len(found := self.query.concepts([concept])[0]):
            cosines = self.query.training_vectors.cosines(found).mean(axis=0)[0]
            lenders = [self.concepts[row] for row in np.argsort(-cosines)[:LENDERS]]
        lent = self.norms.about(lenders)
        lent = lent.where(
            lent.pairs["listed"].to_numpy() & ((lent.quantifiers > NO) | (lenders == [concept]))
        )
        return list(dict.fromkeys([*self.features, *lent.features]))

    def predict(self, pairs: pd.DataFrame, given_relevant: bool) -> pd.DataFrame:
        """`pairs` with NUMBERS, `known` and `note`. One that has no answer has NaN for each number."""
        fitted, table = self.fitted, pairs[["concept", "feature"]].copy()
        embedded, notes, far = self.query.concepts(table["concept"].unique().tolist())
        names, seen = table["feature"].unique().tolist(), fitted.features.rows
        asked = self.query.features([f for f in names if f in seen or fitted.method.reads_wording])
        rows = pd.Index(embedded.names).get_indexer(table["concept"])
        columns = pd.Index(asked.names).get_indexer(table["feature"])

        values = np.full((len(table), len(NUMBERS)), np.nan)
        height = BLOCK_CELLS // max(1, min(len(asked), BLOCK_FEATURES))
        cells = np.flatnonzero((rows >= 0) & (columns >= 0))
        blocks = rows[cells] // height * len(asked) + columns[cells] // BLOCK_FEATURES
        for block in (cells[blocks == number] for number in np.unique(blocks)):
            (some, row), (others, column) = (
                np.unique(places[block], return_inverse=True) for places in (rows, columns)
            )
            wanted = np.zeros((len(some), len(others)), bool)
            wanted[row, column] = True
            prediction = fitted.method._predict_cells(
                embedded.take(embedded.names[i] for i in some),
                asked.take(asked.names[i] for i in others),
                wanted,
            )
            answer = prediction.answer(given_relevant)
            assigned = assign_quantifiers(answer, fitted.thresholds, self.norms.weights)
            parts = answer.share.clip(0, 1), assigned[0], prediction.ranking(), assigned[1]
            values[block] = np.column_stack(parts)[
                np.cumsum(wanted)[row * len(others) + column] - 1
            ]
        table[NUMBERS] = values

        how = "answered from its wording"
        if not fitted.method.reads_wording:
            how = f"{fitted.method_name} cannot answer"
        strange = self.query.unfamiliar_features(asked)
        on_feature = {
            f: "" if f in seen else f"; {f} was not seen in training: {how}" for f in names
        }
        on_feature |= {f: f"; {f} is unlike any feature seen in training: {how}" for f in strange}
        on_concept = table["concept"].map({name: "; ".join(said) for name, said in notes.items()})
        note = on_concept + table["feature"].map(on_feature).where(rows >= 0, "")
        is_familiar = ~(table["concept"].isin(far) | table["feature"].isin(strange))
        if self.norms.is_dense:
            is_familiar &= self._is_supported(table)
        return table.assign(
            known=is_familiar & self._is_firm(table), note=note.str.removeprefix("; ")
        )

    def _is_supported(self, table: pd.DataFrame) -> pd.Series:
        """Outside a dense grid, a wording alone often misleads. So the model must be sure; and it
        affirms a feature only if some concept has a label on that very feature."""
        low = table[PROBABILITIES[:SOME]].sum(axis=1)
        is_labelled = table["feature"].isin(self.fitted.features.names)
        is_sure = (low >= SURE_FROM) | (is_labelled & (low <= 1 - SURE_FROM))
        return is_sure | table["feature"].isin(self.features)

    def _is_firm(self, table: pd.DataFrame) -> np.ndarray:
        """Whether each answer is neither torn nor at odds with its own share."""
        fits = fitting(table["share"].to_numpy(), self.norms.weights)
        fits = fits[np.arange(len(table)), table["quantifier"].fillna(NO).to_numpy(int)]
        return np.asarray(fits & ~is_torn(table[PROBABILITIES].to_numpy()))
