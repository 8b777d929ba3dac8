"""A model's answers as a table with a row for each pair: its labels, predictions and refusals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.english import groups
from quantmap.language.parsing import Parser
from quantmap.language.rewording import affirmed, by_wording, reworded
from quantmap.model.predictor import NUMBERS, Predictor
from quantmap.norms.norms import Norms
from quantmap.quantifiers.logic import HOLDS, median_quantifier
from quantmap.quantifiers.scale import PROBABILITIES, QUANTIFIERS

ANNOTATED, MODEL_LABELLED, PREDICTED = "annotated", "annotated (model-labelled)", "predicted"
PAIR = ["concept", "feature"]


@dataclass(frozen=True)
class Answerer:
    predictor: Predictor
    added: Norms | None = None  # a user's own, which win over the model's labels and predictions
    allow_groups: bool = False

    @cached_property
    def concepts(self) -> set[str]:
        """Those that any norms cover."""
        return {*self.predictor.norms.concepts, *(self.added.concepts if self.added else ())}

    @cached_property
    def parser(self) -> Parser:
        concept_forms, feature_forms = self.predictor.forms
        features = [*self.predictor.features, *(self.added.features if self.added else ())]
        return Parser.of(concept_forms, feature_forms, self.concepts, features)

    def pairs(
        self, concepts: Iterable[str], features: Iterable[str], given_relevant: bool, gold: bool
    ) -> pd.DataFrame:
        """A row for each pair, under the model's own names for it. With `gold`, labels stand in
        for predictions. A pair that has no answer has the quantifier -1."""
        asked = pd.DataFrame({"concept": list(concepts), "feature": list(features)}, dtype=str)
        positive = self._without_negation(asked["feature"])
        table = self._resolved(asked.assign(feature=positive))
        labels = table.merge(self.gold(table["concept"].unique()), how="left")
        is_added, refusals = labels["added"].eq(True).to_numpy(), self.refusals(table)
        table[NUMBERS] = np.nan
        table = table.assign(known=False, note=refusals)
        if (is_open := ~is_added & (refusals == "").to_numpy()).any():
            table[is_open] = self.predictor.predict(table[is_open], given_relevant)
        table["quantifier"] = table["quantifier"].fillna(-1).astype(int)
        table["source"] = PREDICTED
        _put_labels(table, labels, labels["share"].notna().to_numpy() if gold else is_added)
        marks = np.where(labels["model_labelled"].eq(True), " (model-labelled)", "")
        table["annotated"] = _as_words(labels["quantifier"].fillna(-1).to_numpy(int)) + marks
        if (is_negated := (positive != asked["feature"]).to_numpy()).any():
            self._complement(table, is_negated & (table["quantifier"] >= 0).to_numpy())
        opposite = pd.Series(np.where(is_negated, "the opposite of ", ""), dtype=str)
        for column, prefix in (("feature", opposite), ("concept", "")):
            if (changed := asked[column] != table[column]).any():
                said = (
                    asked[column][changed] + " is answered as " + (prefix + table[column])[changed]
                )
                table.loc[changed, "note"] = (
                    said + "; " + table["note"][changed]
                ).str.removesuffix("; ")
        table["base_feature"] = table["feature"]
        table["feature"] = table["feature"].mask(is_negated, asked["feature"])
        return table

    def grid(
        self, concepts: list[str], features: list[str], given_relevant: bool = False
    ) -> pd.DataFrame:
        """Every concept x feature, concept by concept, with the gold where there is one."""
        rows = [concept for concept in concepts for _ in features]
        return self.pairs(rows, features * len(concepts), given_relevant, gold=True)

    def is_shared(self, features: pd.Series) -> pd.Series:
        """Whether each is a wording of a feature that is asked of every concept."""
        return self._main_names(features).isin(self.predictor.features)

    def labels(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Each pair's gold quantifier, or -1. This needs no vectors."""
        table = self._resolved(pd.DataFrame(list(pairs), columns=PAIR, dtype=str))
        found = table.merge(self.gold(table["concept"].unique()), how="left")["quantifier"]
        return np.asarray(found.fillna(-1).to_numpy(int))

    def features_for(self, concept: str) -> list[str]:
        own = self.added.about([concept]).features if self.added else []
        if not self.refusals(pd.DataFrame({"concept": [concept], "feature": "_"})).iloc[0]:
            own = [*self.predictor.features_for(concept), *own]
        return list(dict.fromkeys(own or self.predictor.features))

    def _without_negation(self, features: pd.Series) -> pd.Series:
        """Vectors barely tell `is_not_edible` from `is_edible`, so unless the norms have a negated
        feature it is answered from its opposite."""
        negated = {f: found for f in features.unique() if (found := affirmed(f))}
        for norms in filter(None, (self.predictor.norms, self.added)) if negated else ():
            if not norms.is_dense:
                negated = {f: found for f, found in negated.items() if f not in norms.features}
        return features.map(negated).fillna(features).astype(str) if negated else features

    def _complement(self, table: pd.DataFrame, rows: np.ndarray) -> None:
        probabilities = table.loc[rows, PROBABILITIES].to_numpy()[:, ::-1]
        shares = 1 - table.loc[rows, "share"].to_numpy()
        table.loc[rows, PROBABILITIES], table.loc[rows, "share"] = probabilities, shares
        weights = self.predictor.norms.weights
        table.loc[rows, "quantifier"] = median_quantifier(probabilities, shares, weights)
        table.loc[rows, "annotated"] = ""

    def _resolved(self, asked: pd.DataFrame) -> pd.DataFrame:
        """Plurals and rewordings become the concepts and features that the norms have."""
        names = {c: self.own_name(c) for c in asked["concept"].unique()}
        features = self._main_names(asked["feature"])
        table = asked.assign(concept=asked["concept"].map(names), feature=features)
        rest = table[~features.isin(self.predictor.features)]
        # In added norms, and beside a dense grid's features, each concept has some of its own.
        if len(rest) and (self.added or self.predictor.norms.is_dense):
            own = self.gold(rest["concept"].unique())
            own, listed = own[~own["feature"].isin(self.predictor.features)], defaultdict(set)
            for concept, feature in own[PAIR].to_numpy():
                listed[concept].add(feature)
            wordings = cache(lambda concept: by_wording(sorted(listed[concept])))
            table.loc[rest.index, "feature"] = [
                f if f in listed[c] or not listed[c] else reworded(f, wordings(c)) or f
                for c, f in rest[PAIR].to_numpy()
            ]
        return table

    def own_name(self, concept: str) -> str:
        if known := self.parser.concepts.get(concept):
            return known
        is_phrase = self.predictor.norms.is_dense and concept not in self.predictor.definitions
        return self.predictor.same_sense(self.parser.concept(concept) if is_phrase else concept)

    def _main_names(self, features: pd.Series) -> pd.Series:
        main = set(self.predictor.features)
        names = {
            f: f if f in main else reworded(f, self._by_wording) or f for f in features.unique()
        }
        return features.map(names).astype(str)

    @cached_property
    def _by_wording(self) -> dict[str, list[str]]:
        return by_wording(self.predictor.features)

    def gold(self, concepts: Sequence[str]) -> pd.DataFrame:
        """These concepts' labelled pairs, and whether each is from the added norms."""
        gold = self.predictor.norms.about(concepts).pairs.assign(added=False)
        if not self.added:
            return gold
        own = self.added.about(concepts).pairs
        own = own.assign(added=True, feature=self._main_names(own["feature"]))
        return pd.concat([own, gold]).drop_duplicates(PAIR)

    def refusals(self, table: pd.DataFrame) -> pd.Series:
        """Why each pair is not predicted, or an empty string."""
        reasons = pd.Series("", table.index, dtype=str)
        others = [] if self.allow_groups else set(table["concept"].unique()) - self.concepts
        reasons[(table[PAIR] == "").any(axis=1)] = "a pair needs both a concept and a feature"
        if people := list(filter(groups.names_a_person, others)):
            features = table["feature"][table["concept"].isin(people)]
            features = features[features.map(groups.mentions_a_group).astype(bool)]
            reasons[features.index] = features + f" {groups.REASON}"
        is_group = table["concept"].isin(list(filter(groups.names_a_group, others)))
        reasons[is_group] = table["concept"][is_group] + f" {groups.REASON}"
        return reasons


def answered(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that have an answer. If none has, the reason is an error."""
    if (table["quantifier"] < 0).all():
        raise QuantmapError(table["note"].iloc[0])
    return table[table["quantifier"] >= 0].fillna({"salience": 1})


def named(table: pd.DataFrame) -> pd.DataFrame:
    """With quantifiers as words, and how sure each answer is: the chance that it is true."""
    quantifiers = table["quantifier"].to_numpy()
    confidence = (table[PROBABILITIES].to_numpy() * HOLDS[quantifiers]).sum(axis=1).clip(0, 1)
    return table.assign(quantifier=_as_words(quantifiers), confidence=confidence)


def _as_words(quantifiers: np.ndarray) -> np.ndarray:
    return np.asarray(np.array([*QUANTIFIERS, ""], object)[quantifiers])


def _put_labels(table: pd.DataFrame, labels: pd.DataFrame, taken: np.ndarray) -> None:
    """These pairs take their gold values, and the annotators' votes as probabilities."""
    gold = labels[taken]
    quantifiers, (codes, given) = gold["quantifier"].to_numpy(int), pd.factorize(gold["labels"])
    votes = np.array([[text.split().count(q) for q in QUANTIFIERS] for text in given], float)
    votes = votes.reshape(-1, len(QUANTIFIERS))[codes]
    votes += (votes.sum(axis=1, keepdims=True) == 0) * np.eye(len(QUANTIFIERS))[quantifiers]
    table.loc[taken, PROBABILITIES] = votes / votes.sum(axis=1, keepdims=True)
    table.loc[taken, "share"] = gold["share"].to_numpy()
    table.loc[taken, "quantifier"] = quantifiers
    table.loc[taken, "source"] = np.where(gold["model_labelled"], MODEL_LABELLED, ANNOTATED)
    table.loc[taken, "known"], table.loc[taken, "note"] = True, ""
