"""The built-in model `english`. Its labels answer at once; the rest is built on first need."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from quantmap.english.embedders import Definitions, Taxonomy
from quantmap.english.norms import english_norms, labelled_senses
from quantmap.english.senses import find_sense
from quantmap.language.inflection import Forms
from quantmap.language.names import split_sense
from quantmap.mapping.gp.smoothing import distinctiveness, probabilities_at, smoothed_ranks
from quantmap.mapping.method import DEFAULT_METHOD, Options, method_file
from quantmap.model.cache import built
from quantmap.model.fitted import Fitted
from quantmap.model.grid import Answerer
from quantmap.model.predictor import NUMBERS, Predictor
from quantmap.norms.norms import Norms
from quantmap.quantifiers.logic import median_quantifier
from quantmap.quantifiers.scale import ALL, FEW, MOST, PROBABILITIES, QUANTIFIERS
from quantmap.vectors.covariates import Covariates

NAME = "english"


class English(Predictor):
    is_english = True

    @cached_property
    def fitted(self) -> Fitted:
        return built(NAME, [Path(__file__), method_file(DEFAULT_METHOD)], _build, Fitted.load)

    @property
    def norms(self) -> Norms:
        return english_norms()

    @property
    def concepts(self) -> list[str]:
        return self.norms.concepts

    @cached_property
    def features(self) -> list[str]:
        return self.norms.shared_features

    @property
    def forms(self) -> tuple[Mapping[str, Forms], Mapping[str, Forms]]:
        return {}, {}

    @property
    def completed(self) -> np.ndarray:
        return np.asarray(self.norms.weights.array()[self._labels])

    def predict(self, pairs: pd.DataFrame, given_relevant: bool) -> pd.DataFrame:
        """A labelled pair gets what the built model would give it, with no need to build that."""
        table = pairs[["concept", "feature"]].copy()
        labels = table.merge(self.norms.about(table["concept"].unique()).pairs, how="left")
        ranks = labels["quantifier"].to_numpy(np.float32, copy=True)
        salience, is_labelled = ranks / ALL, ~np.isnan(ranks)
        rows = pd.Index(self.concepts).get_indexer(table["concept"])
        columns = pd.Index(self.features).get_indexer(table["feature"])
        is_shared = is_labelled & (columns >= 0)
        cells = rows[is_shared], columns[is_shared]
        ranks[is_shared] = self._ranks[cells]
        salience[is_shared] = distinctiveness(self._ranks, self._ranks)[cells]

        ranks = np.maximum(np.nan_to_num(ranks), FEW * given_relevant)
        probabilities, weights = probabilities_at(ranks), self.norms.weights
        shares = np.interp(ranks, range(len(QUANTIFIERS)), weights.array())
        quantifiers = median_quantifier(probabilities, shares, weights)
        table[NUMBERS] = np.column_stack([shares, quantifiers, salience, probabilities])
        table = table.assign(known=True, note="")
        if not is_labelled.all():
            table[~is_labelled] = self._unlabelled(table[~is_labelled], given_relevant)
        return table

    def features_for(self, concept: str) -> list[str]:
        parts = self.modifier_of(concept)
        return self.features_for(parts[1]) if parts else super().features_for(concept)

    def modifier_of(self, concept: str) -> tuple[str, str] | None:
        if "_" not in concept or concept in self.definitions or concept in labelled_senses():
            return None
        from quantmap.context.modifiers import split_modifier

        modifiers, _, head = concept.rpartition("_")
        return (modifiers, head) if head in self.definitions else split_modifier(concept)

    def same_sense(self, concept: str) -> str:
        """`bat` for `bat_(animal)`: the labelled sense that a tag describes."""
        word, tag = split_sense(concept)
        if not tag or concept in self.definitions:
            return concept
        senses = [name for name in self.concepts if split_sense(name)[0] == word]
        pairs = self.norms.about(senses).pairs
        is_kind = pairs["feature"].isin([f"{start}_{tag}" for start in ("a", "an", "is")])
        fitting = pairs["concept"][is_kind & (pairs["quantifier"] >= MOST)]
        if len(fitting) or not senses:
            return str(next(iter(fitting), concept))
        found = find_sense(concept)
        return next((n for n in senses if found and labelled_senses()[n] == found.sense), concept)

    def _unlabelled(self, table: pd.DataFrame, given_relevant: bool) -> pd.DataFrame:
        from quantmap.model.modifying import predict_modified

        parts = {c: found for c in table["concept"].unique() if (found := self.modifier_of(c))}
        table, is_modified = table.copy(), table["concept"].isin(parts)
        if is_modified.any():
            table[is_modified] = predict_modified(self, table[is_modified], parts, given_relevant)
        if not is_modified.all():
            table[~is_modified] = super().predict(table[~is_modified], given_relevant)
        return table

    @cached_property
    def _labels(self) -> np.ndarray:
        return self.norms.rank_matrix(self.concepts, self.features)

    @cached_property
    def _ranks(self) -> np.ndarray:
        return smoothed_ranks(self._labels)


def answers_as_covariates(concepts: list[str], features: list[str]) -> Covariates:
    """For `gp` on other norms: this model's probabilities, its expected rank given that the feature
    applies, and that rank again where the pair is one of its labels. A gap takes the mean."""
    rows = [concept for concept in concepts for _ in features]
    table = Answerer(English(None)).pairs(rows, features * len(concepts), False, gold=False)
    probabilities = table[PROBABILITIES].fillna(table[PROBABILITIES].mean()).to_numpy(np.float32)
    applying = probabilities[:, FEW:] + 1e-6
    rank = applying @ np.arange(FEW, ALL + 1) / applying.sum(axis=1) - np.mean([FEW, ALL])
    is_labelled = (table["annotated"] != "").to_numpy()
    values = np.column_stack([probabilities[:, FEW:], rank, rank * is_labelled]).astype(np.float32)
    return Covariates(concepts, features, values.reshape(len(concepts), len(features), -1))


def _build(folder: Path) -> None:
    from quantmap.model.training import fit_model

    sources = {"definition": Definitions(), "taxonomy": Taxonomy()}
    fit_model(english_norms(), sources, DEFAULT_METHOD, Options()).save(folder, force=True)
