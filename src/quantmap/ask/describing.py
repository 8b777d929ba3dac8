"""Choosing what best describes a concept, which concepts are nearest it, and which have a feature."""

from dataclasses import replace

import numpy as np

from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import NONE, PREDICTED, Answers, is_label
from quantmap.ask.queries import Queries
from quantmap.ask.results import Neighbour
from quantmap.core.errors import QuantmapError
from quantmap.quantifiers.scale import FEW, MOST, NO, SOME

DENIALS = 3
LENDERS = 3  # neighbours whose own features may describe a new word
CONTRASTS = 4  # features shown of each kind


def answered(answerer: Answerer, queries: Queries) -> tuple[Queries, Answers]:
    """Those that have an answer. If none has, the reason is an error."""
    answers = answerer.ask(queries)
    if not (kept := answers.quantifier != NONE).any():
        raise QuantmapError("; ".join(answers.notes[0]))
    return queries.take(kept), answers.take(kept)


def most_salient(answerer: Answerer, concept: str, top: int) -> tuple[Queries, Answers]:
    """Affirmed statements, then near misses. Guesses only if nothing is known."""
    table, listed = answerer.table, _listed(answerer, concept)
    # A feature that would be read as another is left to that one, so that asking gives the same.
    own = (f for f in listed if answerer.parser.predicate(f) == (f, False))
    features = [
        f
        for f in dict.fromkeys([*table.features, *own])
        if f.partition("_")[2] != concept or f[0] != "a"
    ]
    queries, answers = answered(answerer, Queries.grid([concept], features or table.features))
    salience = _salience(answerer, queries, answers)
    is_gold, is_affirmed = is_label(answers.source), answers.quantifier >= SOME
    is_listed = is_gold & np.array([listed.get(feature, False) for feature in queries.features])
    # Exhaustive norms label dull features too, so a label there is no sign of salience.
    is_telling = (
        is_listed | (is_gold & ~is_affirmed) if table.takes_on_trust else is_listed & ~is_affirmed
    )
    order = np.lexsort((-salience, ~is_telling))
    if (answers.known & is_affirmed).any():
        order = order[answers.known[order]]
    denied = order[answers.quantifier[order] == NO][: min(DENIALS, top // 5)]
    chosen = np.concatenate([order[is_affirmed[order]][: top - len(denied)], denied])
    return queries.take(chosen), answers.take(chosen)


def having(
    answerer: Answerer, concepts: list[str], name: str, negated: bool, top: int
) -> tuple[Queries, Answers]:
    """The concepts that are best known to have a feature, the highest share first."""
    queries = Queries.grid(concepts, [name])
    queries, answers = answered(answerer, replace(queries, negated=queries.negated | negated))
    rows = np.flatnonzero(
        (answers.quantifier >= np.where(is_label(answers.source), FEW, SOME)) & answers.known
    )
    rows = rows[np.lexsort((-answers.salience[rows], -answers.share[rows]))]
    # A place goes by the lower end of its likely share, so that doubtful answers crowd out none.
    weights, found = answerer.table.weights, answers.probabilities[rows]
    spread = np.sqrt((found @ weights**2 - (found @ weights) ** 2).clip(0))
    # A kind that was listed with the feature is known for it, and goes by its salience.
    entries = (labels := answerer.table.labels).entries(queries.concepts[rows], [name])[:, 0]
    is_listed = (entries >= 0) & labels.listed[entries] & (not negated)
    is_listed &= answers.quantifier[rows] >= SOME
    claims = np.maximum(answers.salience[rows] * is_listed, answers.share[rows])
    rows = rows[np.sort(np.argsort(spread - claims, kind="stable")[:top])]
    return queries.take(rows), answers.take(rows)


def _salience(answerer: Answerer, queries: Queries, answers: Answers) -> np.ndarray:
    """A method's own measure orders the labelled pairs too."""
    if answerer.table.predicts_labels:
        return answers.salience
    return np.nan_to_num(answerer.own_answers(queries, use_labels=False).salience, nan=1)


def _listed(answerer: Answerer, concept: str) -> dict[str, bool]:
    """The features that a word is labelled on, or else that its neighbours have; and whether
    someone listed each for it."""
    labels, found = answerer.table.labels, dict[str, bool]()
    concept = answerer.senses.labelled_as(concept)
    for each in filter(None, (labels, answerer.own_labels)):
        found |= {feature: each.listed[kind] for feature, kind in each.about(concept).items()}
    if parts := answerer.senses.split(concept):
        return _listed(answerer, parts[1]) | found
    if concept not in labels.rows and not labels.is_main.all():
        answers = answerer.own_answers(Queries.grid([concept], answerer.table.features))
        for row in np.argsort(-_cosines(answerer, answers))[: LENDERS * answers.known.any()]:
            lent = labels.about(answerer.table.concepts[row]).items()
            found = {
                f: False for f, k in lent if labels.listed[k] and labels.quantifier[k] > NO
            } | found
    return found


def _cosines(answerer: Answerer, answers: Answers) -> np.ndarray:
    """Of one concept's shares with those of each training concept."""
    shares, others = np.nan_to_num(answers.share).astype(np.float32), answerer.table.completed
    lengths = np.sqrt(np.einsum("ij,ij->i", others, others)) * np.linalg.norm(shares)
    return np.asarray(others @ shares / np.maximum(lengths, 1e-12))


def nearest(answerer: Answerer, concept: str, by_vectors: bool, top: int) -> list[Neighbour]:
    concepts, features = answerer.table.concepts, answerer.table.features
    notes = list(answered(answerer, own := Queries.grid([concept], features))[1].notes[0])
    concept = answerer.senses.labelled_as(concept)
    cosines = (
        answerer.embedder.cosines(concept) if by_vectors else _cosines(answerer, answerer.ask(own))
    )
    rows = [
        row for row in np.argsort(-cosines, kind="stable")[: top + 1] if concepts[row] != concept
    ][:top]
    answers = answerer.ask(
        queries := Queries.grid([concept, *(concepts[row] for row in rows)], features)
    )
    quantifiers, salience, sources = (
        part.reshape(-1, len(features))
        for part in (answers.quantifier, _salience(answerer, queries, answers), answers.source)
    )
    has, lacks = quantifiers >= MOST, (quantifiers >= NO) & (quantifiers < SOME)

    def first(chosen: np.ndarray, order: np.ndarray) -> list[str]:
        ranked = [column for column in np.argsort(-order, kind="stable") if chosen[column]]
        return [features[column] for column in ranked[:CONTRASTS]]

    found, spelt = [], answerer.table.spelling
    for other, row in enumerate(rows, 1):
        shared = first(has[0] & has[other], np.minimum(salience[0], salience[other]))
        ours, theirs = (
            first(has[0] & lacks[other], salience[0]),
            first(has[other] & lacks[0], salience[other]),
        )
        shown = np.isin(features, shared + ours + theirs)
        source = " and ".join(sorted(set(sources[[0, other]][:, shown].ravel()))) or PREDICTED
        named = [list(map(spelt.feature, each)) for each in (shared, ours, theirs)]
        found.append(
            Neighbour(
                spelt.concept(concepts[row]),
                float(cosines[row]),
                named[0],
                named[1],
                named[2],
                source,
                notes,
            )
        )
    return found
