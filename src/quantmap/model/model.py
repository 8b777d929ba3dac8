"""The questions that a trained model answers."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.language.names import normalise
from quantmap.language.parsing import ParsedSentence, Parser
from quantmap.mapping.active import most_uncertain
from quantmap.model.answers import Generic, Neighbour, Statement, Verdict
from quantmap.model.fitted import Fitted
from quantmap.model.grid import PREDICTED, answered, grid, named, predict_cells
from quantmap.model.neighbours import nearest
from quantmap.model.query import QueryEmbedder
from quantmap.model.wording import question, statements
from quantmap.quantifiers.scale import NO, PROBABILITIES, SOME
from quantmap.quantifiers.scoring import ENTAILED

_COLUMNS = ["concept", "feature", "share", "quantifier", *PROBABILITIES, "confidence"]
DENIALS = 3


class Model:
    """Comes from `quantmap.train` or `quantmap.load`."""

    def __init__(self, fitted: Fitted, vectors: Sequence[Any] = ()) -> None:
        self._fitted, self._query = fitted, QueryEmbedder(fitted, vectors)

    @property
    def concepts(self) -> list[str]:
        """The concepts that it was trained on."""
        return list(self._fitted.concepts.names)

    @property
    def features(self) -> list[str]:
        return list(self._fitted.features.names)

    def save(self, folder: str | Path) -> None:
        self._fitted.save(Path(folder))

    def predict(
        self, pairs: Iterable[tuple[str, str]], given_relevant: bool = False
    ) -> pd.DataFrame:
        """The model's own prediction for each pair, in order, with any gold label beside it."""
        typed = pd.DataFrame(list(pairs), columns=["concept", "feature"], dtype=str)
        if typed.empty:
            raise QuantmapError("there are no pairs to predict")
        concepts, features = (typed[column].map(normalise) for column in typed)
        table = predict_cells(self._query, concepts, features, given_relevant)
        norms = self._fitted.norms
        marks = np.where(norms.pairs["model_labelled"], " (model-labelled)", "")
        labels = norms.table().assign(quantifier=lambda gold: gold["quantifier"] + marks)
        gold = table[["concept", "feature"]].merge(labels, how="left")
        table = named(table).assign(**typed, annotated=gold["quantifier"].fillna(""))
        return table[[*_COLUMNS, "annotated", "note"]]

    def describe(self, word: str, top: int = 15) -> list[Statement]:
        """What most comes to mind of a word, then a few near misses that are untrue of it."""
        table = answered(grid(self._query, [self._concept(word)], self.features))
        is_gold = table["source"] != PREDICTED
        table = table.assign(rank=table["salience"].rank(pct=True) + is_gold)
        affirmed = table[table["quantifier"] >= SOME]
        # Exhaustive norms annotate dull features too, so those compete on salience alone.
        pairs = self._fitted.norms.pairs
        dull = affirmed["feature"].isin(pairs["feature"][pairs["exhaustive"]]) & is_gold
        affirmed = affirmed.assign(rank=affirmed["rank"] - dull[affirmed.index])
        denied = table[table["quantifier"] == NO].nlargest(min(DENIALS, top // 5), "rank")
        return statements(
            self._fitted, pd.concat([affirmed.nlargest(top - len(denied), "rank"), denied])
        )

    def quantify(self, sentence: str) -> Generic:
        """The most plausible quantifier of a generic such as "Mosquitoes carry malaria"."""
        reading = self._parser.read(sentence)
        if reading.quantifier is not None or reading.individual:
            raise QuantmapError(f"{sentence!r} is not a generic; `check` says whether it holds")
        # Whoever affirms a generic takes the feature to be relevant. A denial does not.
        found = self._judge(reading, given_relevant=not reading.negated)
        is_assumed = found.source == PREDICTED and not reading.negated
        if is_assumed and self._judge(reading, given_relevant=False).probabilities["no"] > 0.8:
            found.notes.append("this takes the sentence on trust: the feature may not apply")
        return Generic(**vars(found), sentence=sentence, negated=reading.negated)

    def check(self, sentence: str) -> Verdict:
        """How likely a sentence such as "All dogs are black" or "This dog is black" is to hold."""
        reading = self._parser.read(sentence)
        if reading.quantifier is None and not reading.individual:
            raise QuantmapError(
                f"{sentence!r} has no quantifier. Start it with all, most, some, few, no or this; "
                "or use `quantify` to find one"
            )
        found = self._judge(reading, given_relevant=False)
        probabilities = np.array(list(found.probabilities.values()))
        if reading.quantifier is None:
            expected = probabilities @ self._fitted.norms.weights.array()
            holds = expected if found.source == PREDICTED else found.share
            holds = 1 - holds if reading.negated else holds
        else:
            # All lack a feature where none has it, and most lack it where few have it.
            holds = probabilities[:: -1 if reading.negated else 1] @ ENTAILED[reading.quantifier]
        holds = float(np.clip(1 - holds if reading.denied else holds, 0, 1))
        return Verdict(**vars(found), sentence=sentence, negated=reading.negated, probability=holds)

    def which(self, feature: str, top: int = 15) -> list[Statement]:
        """The norms' concepts that have a feature, the highest share first."""
        table = answered(grid(self._query, self.concepts, [self._parser.feature(feature)]))
        found = table[table["quantifier"] >= SOME]
        return statements(
            self._fitted, found.sort_values(["share", "salience"], ascending=False).head(top)
        )

    def neighbours(
        self, word: str, space: Literal["features", "vectors"] = "features", top: int = 5
    ) -> list[Neighbour]:
        """The nearest of the norms' concepts: by their features, or by their word vectors."""
        if space not in ("features", "vectors"):
            raise QuantmapError(f"space is {space!r}; choose features or vectors")
        return nearest(self._query, self._concept(word), space == "vectors", top)

    def complete(self, given_relevant: bool = False) -> pd.DataFrame:
        """Every concept x feature of the norms, with annotated cells kept and marked."""
        norms = self._fitted.norms
        table = grid(self._query, norms.concepts, norms.features, given_relevant)
        return named(table)[[*_COLUMNS, "source"]]

    def suggest(self, number: int = 100) -> pd.DataFrame:
        """The unannotated pairs most worth annotating, as a sheet to fill in and train on."""
        table = grid(self._query, self.concepts, self.features)
        shape = len(self.concepts), len(self.features)
        probabilities = table[PROBABILITIES].to_numpy().reshape(*shape, -1)
        is_open = (table["source"] == PREDICTED).to_numpy().reshape(shape)
        chosen = table.iloc[most_uncertain(probabilities, is_open, number) @ [shape[1], 1]]
        questions = [
            question(self._fitted, *pair) for pair in chosen[["concept", "feature"]].values
        ]
        # The model's guess is left out, so that it cannot sway the annotator.
        sheet = chosen[["concept", "feature"]].assign(quantifier="", question=questions)
        return sheet.reset_index(drop=True)

    @cached_property
    def _parser(self) -> Parser:
        return Parser.of(self._fitted.concept_forms, self._fitted.feature_forms)

    def _concept(self, word: str) -> str:
        if not word.strip():
            raise QuantmapError("name a word")
        return self._parser.concept(word)

    def _judge(self, reading: ParsedSentence, given_relevant: bool) -> Statement:
        table = grid(self._query, [reading.concept], [reading.feature], given_relevant)
        return statements(self._fitted, answered(table))[0]
