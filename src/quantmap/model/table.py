"""All that a model knows without its vectors: its labels, its names, and how they are worded."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from quantmap.language.inflection import concept_forms, predicate_forms
from quantmap.language.rewording import by_wording
from quantmap.language.spelling import ENGLISH, Spelling
from quantmap.model.labels import Labels

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms


@dataclass(frozen=True)
class Table:
    labels: Labels
    concepts: list[str]  # those that were trained on
    features: list[str]  # those that are asked of every concept
    judged: list[str]  # further ones, which are filled in from their labels on some concepts
    wordings: dict[str, list[str]]  # of both, by `wording_key`
    synonyms: dict[str, str]  # other words for its concepts
    completed: np.ndarray  # shares of `features`: the gold where there is one, else predicted
    concept_forms: dict[str, list[str]]  # singular and plural
    feature_forms: dict[str, list[str]]
    capitalised: dict[str, str]
    weights: np.ndarray  # the share that each quantifier stands for
    takes_on_trust: bool  # its norms list what applies, so it knows little of what does not
    predicts_labels: bool  # calibrated labels are its best answers, and not just its training data
    knows_modifiers: bool  # it has learnt what they do, and reads words through WordNet
    spelling: Spelling = field(default_factory=Spelling)

    @cached_property
    def means(self) -> np.ndarray:
        """Of each of `features`, over the concepts."""
        return np.asarray(self.completed.mean(axis=0))

    @classmethod
    def of(
        cls,
        norms: "Norms",
        trained: "Norms",
        completed: np.ndarray,
        knows_modifiers: bool,
        is_filled: bool = False,
        language: str = ENGLISH,
        labels: Labels | None = None,
    ) -> Self:
        """`trained` is the part of `norms` whose concepts have vectors."""
        # A dense table has too many to inflect in advance.
        spellings = {} if norms.is_dense or language != ENGLISH else norms.spellings
        judged = trained.judged_features[len(trained.shared_features) :] if is_filled else []
        is_main = norms.cells([], norms.main_features)[1] >= 0
        return cls(
            labels or Labels.of(norms),
            trained.concepts,
            trained.main_features,
            judged,
            by_wording([*trained.main_features, *judged]) if judged else {},
            dict(norms.synonyms),
            completed.astype(np.float32),
            {concept: list(concept_forms(concept)) for concept in norms.concepts if spellings},
            {feature: list(predicate_forms(spelt)) for feature, spelt in spellings.items()},
            norms.capitalised,
            norms.weights.array(),
            takes_on_trust=bool(norms.pairs["listed"].to_numpy()[is_main].any()),
            predicts_labels=knows_modifiers and bool(norms.reliability),
            knows_modifiers=knows_modifiers,
            spelling=Spelling(language, dict(norms.as_given)),
        )
