"""Whether a person would say a generic: Tessler & Goodman's (2019) speaker, with a cost for rivals.

Their speaker says a generic to the degree that it moves a listener towards the kind's share p. With
a uniform threshold, that is p over the mean of the listener's prior for the feature. Few mosquitoes
carry malaria, but other things do not at all; a third of cats are black, but so is much else. A
generic is also worse where the other members have a rival feature (Leslie 2008): books that are
not paperbacks are hardbacks. The speaker's log odds are a weighted sum of these terms, and
`labelling/fit_acceptability.py` fits the weights.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import LANGUAGE_MODEL, Answers, is_label
from quantmap.ask.queries import Queries, each
from quantmap.core.arrays import distinct, objects, places
from quantmap.language.grammar import LINKS
from quantmap.language.inflection import predicate_forms
from quantmap.language.morphology import lemmas
from quantmap.quantifiers.scale import ALL, NO

FILE = Path(__file__).parents[1] / "data" / "acceptability.json"
TERMS = ("constant", "informativeness", "share", "doubt", "rivals")
SAMPLE = 100  # kinds that stand for all, on a feature that not all were asked
ALIVE = "is_alive"
PURPOSES = "for", "as", "to"
LEAST = 0.01  # a share that is as good as none


def acceptability(
    answerer: Answerer, queries: Queries, answers: Answers, negated: np.ndarray
) -> np.ndarray:
    """From 0 to 1, or NaN where the share is not known."""
    if queries.given_relevant.any():  # on the model's own share, not one that trusts the sentence
        queries = replace(queries, given_relevant=queries.given_relevant & False)
        answers = answerer.ask(queries)
    found, known = np.full(len(queries), np.nan), answers.known
    queries, answers = queries.take(known), answers.take(known)
    # A generic is about the usual kinds: a flying fish does not make it true that fish fly.
    is_general = each(answerer.kinds.of, queries.concepts).astype(bool)
    if (is_general := is_general & (answers.source != LANGUAGE_MODEL)).any():
        answers.put(
            is_general, answerer.own_answers(queries.take(is_general), with_exceptions=False)
        )
    prior = prior_means(answerer, queries.features, is_label(answers.source))
    rivals = have_rivals(answerer, queries.concepts, queries.features)
    affirmed = endorsed(terms(rivals, answers.share, answers.probabilities[:, NO], prior))
    # A denial has a rival wherever it is not the whole truth.
    denied = endorsed(terms(True, 1 - answers.share, answers.probabilities[:, ALL], 1 - prior))
    found[known] = np.where(negated[known], denied * (1 - affirmed), affirmed)
    return found


def terms(has_rivals: Any, shares: np.ndarray, doubt: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """(pairs, TERMS). `doubt` is the chance that no member has the feature."""
    informativeness = np.log((shares + LEAST) / (prior + LEAST))
    return np.column_stack(
        [np.ones(len(shares)), informativeness, shares, doubt, has_rivals * (1 - shares)]
    )


def endorsed(terms: np.ndarray) -> np.ndarray:
    return np.asarray((1 + np.tanh(terms @ _weights() / 2)) / 2)  # SciPy's is slow to import


def prior_means(answerer: Answerer, features: np.ndarray, is_labelled: np.ndarray) -> np.ndarray:
    """Each feature's mean share over kinds. A labelled pair is set against labels alone, which needs
    no download, and a kind with no label is then taken to lack the feature."""
    table, found = answerer.table, np.zeros(len(features))
    columns = places(table.features, features)
    found[columns >= 0] = table.means[columns[columns >= 0]]
    most_labelled = np.argsort(-table.labels.counts, kind="stable")[:SAMPLE]
    sample = objects(table.labels.concepts)[most_labelled]
    for from_labels in (True, False):
        if (rows := (columns < 0) & (is_labelled == from_labels)).any():
            names, codes = distinct(features[rows])
            shares = (
                table.labels.shares(sample, names)
                if from_labels
                else np.nan_to_num(answerer.own_answers(Queries.grid(list(sample), names)).share)
            )
            found[rows] = shares.reshape(len(sample), -1).mean(axis=0)[codes]
    return found


def have_rivals(answerer: Answerer, concepts: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Whether the members that lack the feature have another in its place. A part that only some
    lions have goes with sex or age, but one that only some jackets have is one design of several."""
    found, is_part = (each(test, features).astype(bool) for test in (_is_one_way, _is_part))
    if ALIVE in answerer.table.features and is_part.any():
        names, codes = distinct(concepts[is_part])
        found[is_part] = (answerer.own_answers(Queries.grid(names, [ALIVE])).share < 0.5)[codes]
    return found


def _is_one_way(feature: str) -> bool:
    """A state, or a verb that only leads to a place or a means, names one of several ways to be.
    What a thing grows or is made into does not, and nor does what it is used for."""
    verb, *rest = predicate_forms(feature).singular.split()
    if verb == "is" and len(rest) > 2 and rest[1] in PURPOSES and _is_participle(rest[0]):
        return False
    return "into" not in rest and (verb == "is" or (len(rest) > 1 and rest[0] in LINKS))


def _is_participle(word: str) -> bool:
    return word not in lemmas(word).get("VERB", (word,)) and not word.endswith("ing")


def _is_part(feature: str) -> bool:
    return predicate_forms(feature).singular.startswith(("has ", "contains "))


@cache
def _weights() -> np.ndarray:
    return np.array(list(map(json.loads(FILE.read_text("utf-8")).get, TERMS)))
