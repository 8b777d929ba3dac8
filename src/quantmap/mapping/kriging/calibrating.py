"""Fitting the links of a `Kriging`, on labels whose concept, wording or both pass for new."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from quantmap.core.arrays import objects
from quantmap.mapping.kriging.claims import Claims, read_claims
from quantmap.mapping.kriging.link import Link
from quantmap.mapping.kriging.weights import Side
from quantmap.mapping.method import Training
from quantmap.quantifiers.scale import ALL, FEW

if TYPE_CHECKING:
    from quantmap.mapping.kriging.process import Kriging

K = TypeVar("K", bound="Kriging")
Examples = tuple[np.ndarray, np.ndarray]  # predictors, and their quantifiers
UNFAMILIAR_SHARE = 0.005  # of the known concepts are as far from the others as a far word is
# What the link is fitted on: concepts that pass for new, wordings that do, and cells of each case.
HELD_OUT_CONCEPTS, HELD_OUT_FEATURES, CELLS = 500, 1000, 20_000
LISTED_CELLS, LEAST_LISTED = 300, 20  # of each quantifier


def calibrated(model: K, training: Training) -> K:
    filled, norms = model.filled, training.norms
    random = np.random.default_rng(training.options.seed)
    down, along = norms.cells(filled.concepts, filled.features)
    is_inside = (down >= 0) & (along >= 0)
    is_asked = is_inside & norms.pairs["exhaustive"].to_numpy()
    counts = np.bincount(down[is_asked], minlength=len(filled.concepts))
    # Half are the concepts with most labels, as the others have few beyond the shared ones.
    rows = np.union1d(
        np.argsort(-counts, kind="stable")[: HELD_OUT_CONCEPTS // 2],
        random.permutation(len(counts))[: HELD_OUT_CONCEPTS // 2],
    )
    is_asked &= np.isin(down, rows)
    labels = np.full((len(rows), len(filled.features)), -1, np.int8)
    labels[np.searchsorted(rows, down[is_asked]), along[is_asked]] = norms.quantifiers[is_asked]
    # People ask about a feature more often if more things have it.
    breadth = filled.usual[:, 0].clip(0.02)
    columns = np.sort(
        np.argsort(random.exponential(size=len(breadth)) / breadth)[:HELD_OUT_FEATURES]
    )
    concepts = training.concepts.take(objects(filled.concepts)[rows])
    known, new = model.rows(concepts), model.rows(concepts, is_held_out=True)
    shared, further, worded = (
        model.columns(training.features.take(objects(filled.features)[some]), is_held_out)
        for some, is_held_out in ((slice(filled.shared), False), (columns, False), (columns, True))
    )
    examples, amounts = list[Examples](), list[Examples]()
    for subjects, predicates in ((new, shared), (new, further), (known, worded), (new, worded)):
        gold = labels[:, : filled.shared] if predicates is shared else labels[:, columns]
        claims, mentions = read_claims(subjects.items, predicates.items)
        gold = np.where(claims < 0, gold, -1)  # what a definition settles is for `Claims`
        cells = _sample(model, subjects, predicates, gold, mentions, random)
        x, y = _predictors(model, subjects, predicates, *cells, mentions), gold[cells]
        examples.append((x, y))
        if predicates is worded and (applies := y >= FEW).any():
            like = model.like_amounts(subjects, predicates, *(each[applies] for each in cells))
            amounts.append((np.hstack([x[applies], like]), y[applies]))
    is_listed = is_inside & (along >= filled.shared) & norms.pairs["listed"].to_numpy()
    listed = down[is_listed], along[is_listed], norms.quantifiers[is_listed]
    return replace(
        model,
        least_nearness=float(np.quantile(new.weights.nearness, UNFAMILIAR_SHARE)),
        link=Link.fit(*map(np.concatenate, zip(*examples, strict=True))),
        claims=_claims(model, training, shared, random),
        amounts=_amounts(model, training, amounts, *listed, random),
    )


def _sample(
    model: "Kriging",
    subjects: Side,
    predicates: Side,
    gold: np.ndarray,
    mentions: np.ndarray,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Each feature counts alike, and the rare cells that a definition or a listing speaks of are
    all kept."""
    chances = CELLS / gold.shape[1] / (gold >= 0).sum(axis=0).clip(1)
    is_rare = (mentions == 1) | model.filled.listings.are_like(subjects.own, predicates.items.names)
    if model.paraphrases:
        vectors = model.wordings.directions.like(predicates.items)
        is_rare |= model.paraphrases.are_like(subjects.own, vectors)
    rows, columns = np.nonzero(((random.random(gold.shape) < chances) | is_rare) & (gold >= 0))
    return rows, columns


def _predictors(
    model: "Kriging",
    subjects: Side,
    predicates: Side,
    rows: np.ndarray,
    columns: np.ndarray,
    mentions: np.ndarray,
) -> np.ndarray:
    values = model.values(subjects.weights, predicates.weights)[rows, columns]
    return model.predictors(subjects, predicates, rows, columns, values, mentions[rows, columns])


def _amounts(
    model: "Kriging",
    training: Training,
    asked: list[Examples],
    rows: np.ndarray,
    columns: np.ndarray,
    labels: np.ndarray,
    random: np.random.Generator,
) -> Link | None:
    """How many have a feature, given that any do. The `asked` cells are mostly of broad features,
    and people also ask about what is striking but rare. So these listed cells count for as much.
    They were chosen for applying, so they cannot teach whether a feature does."""
    kept = [random.permutation(np.flatnonzero(labels == q)) for q in range(FEW, ALL + 1)]
    if not asked or (number := min(LISTED_CELLS, *map(len, kept))) < LEAST_LISTED:
        return None
    chosen, filled = np.concatenate([each[:number] for each in kept]), model.filled
    (some, down), (others, along) = (
        np.unique(each[chosen], return_inverse=True) for each in (rows, columns)
    )
    subjects = model.rows(training.concepts.take(objects(filled.concepts)[some]))
    predicates = model.columns(training.features.take(objects(filled.features)[others]), True)
    cells = subjects, predicates, down, along
    mentions = read_claims(subjects.items, predicates.items)[1]
    listed = (
        np.hstack([_predictors(model, *cells, mentions), model.like_amounts(*cells)]),
        labels[chosen],
    )
    x, y = map(np.concatenate, zip(listed, *asked, strict=True))
    weights = np.ones(len(y))
    weights[: len(chosen)] = len(y) / len(chosen) - 1
    return Link.fit(x, y, weights)


def _claims(
    model: "Kriging", training: Training, shared: Side, random: np.random.Generator
) -> Claims | None:
    everyone = training.concepts.take(model.filled.concepts)

    def held_out(rows: np.ndarray) -> np.ndarray:
        concepts = everyone.take(objects(everyone.names)[rows])
        return model.profiles(model.rows(concepts, is_held_out=True).weights)

    ranks = model.filled.profiles.round().astype(int)
    return Claims.fit(read_claims(everyone, shared.items)[0], ranks, held_out, random)
