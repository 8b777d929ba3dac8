"""The answers of `english`, as further inputs to `gp` on other norms."""

import numpy as np

from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import is_label
from quantmap.ask.queries import Queries
from quantmap.model.builtin import english_model
from quantmap.quantifiers.scale import ALL, FEW
from quantmap.vectors.covariates import Covariates


def answers_as_covariates(concepts: list[str], features: list[str]) -> Covariates:
    """Its probabilities, its expected rank given that the feature applies, and that rank again
    where the pair is one of its labels. A gap takes the mean."""
    answerer, typed = Answerer.of(english_model()), Queries.grid(concepts, features)
    answers = answerer.ask(answerer.read(typed.concepts, typed.features))
    found = answers.probabilities
    probabilities = np.where(np.isnan(found), np.nanmean(found, axis=0), found)
    applying = probabilities[:, FEW:] + 1e-6
    rank = applying @ np.arange(FEW, ALL + 1) / applying.sum(axis=1) - np.mean([FEW, ALL])
    values = np.column_stack([probabilities[:, FEW:], rank, rank * is_label(answers.source)])
    return Covariates(
        concepts, features, values.astype(np.float32).reshape(len(concepts), len(features), -1)
    )
