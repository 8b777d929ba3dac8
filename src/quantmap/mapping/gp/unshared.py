"""Answering on a feature outside a dense grid, from labelled features that are worded like it.

There are three kinds of evidence: the grid's shared features; features that were listed for single
concepts; and panels, in which a few like concepts were all judged on further features. A small
network weighs the evidence. It is trained on labels that are hidden in turn, "no"s included, and
on listed features paired with random concepts, which are taken as "no".
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from quantmap.core.arrays import softmax
from quantmap.mapping.gp.mlp import SoftmaxMLP
from quantmap.mapping.gp.similarity import affinities, shared_words
from quantmap.mapping.gp.smoothing import probabilities_at
from quantmap.mapping.kernels import TrainingVectors
from quantmap.mapping.method import Training
from quantmap.quantifiers.scale import ALL, FEW, MOST, NO, QUANTIFIERS, SOME
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.space import unit_rows

ROW, COLUMN, LABEL = range(3)
# What the network is trained on.
OTHER_CONCEPTS, LISTED_PAIRS, RANDOM_PER_LISTED, SHARED_CELLS = 300, 1200, 2, 8000
PANEL_FEATURES, PANEL_CELLS = 1200, 10_000  # hidden whole; and hidden for just some concepts
CHUNK = 400  # features compared at once, which bounds memory
TINY, RIDGE = 1e-3, 0.7


class Asked(NamedTuple):
    concepts: Embedded
    rows: np.ndarray  # in the grid, or -1
    ranks: np.ndarray  # (concepts, shared features), labelled or predicted
    cosines: np.ndarray  # (concepts, the grid's concepts)


class Grid(NamedTuple):
    concepts: TrainingVectors
    ranks: np.ndarray


@dataclass(frozen=True)
class UnsharedFeatures:
    precomputed = ("_regressions",)
    features: TrainingVectors  # the shared ones first
    listed: np.ndarray  # (pairs, 3): ROW in the grid, COLUMN in `features`, LABEL; sorted by row
    panels: np.ndarray  # likewise
    network: SoftmaxMLP | None = None

    @classmethod
    def fit(cls, training: Training, grid: Grid, labels: np.ndarray, held_out: Asked) -> Self:
        """`held_out` has what is predicted of each of the grid's concepts without its labels."""
        norms, shared = training.norms, labels.shape[1]
        names = list(dict.fromkeys([*norms.shared_features, *norms.features]))
        pairs = np.column_stack([*norms.cells(grid.concepts.items.names, names), norms.quantifiers])
        is_outside = (pairs[:, ROW] >= 0) & (pairs[:, COLUMN] >= shared)
        in_panel = norms.pairs["exhaustive"].to_numpy()
        parts = (pairs[is_outside & kept] for kept in (~in_panel, in_panel))
        listed, panels = (part[np.argsort(part[:, ROW], kind="stable")] for part in parts)
        model = cls(TrainingVectors.of(training.features.take(names)), listed, panels)

        random = np.random.default_rng(training.options.seed)
        rows = np.union1d(panels[:, ROW], random.permutation(len(labels))[:OTHER_CONCEPTS])
        rest, examples = model._hide(rows, labels, random)
        # Half of the concepts pass for words without labels.
        is_new = random.random(len(rows)) < 0.5
        asked = Asked(
            held_out.concepts.take(held_out.concepts.names[row] for row in rows),
            np.where(is_new, -1, rows),
            np.where(is_new[:, None], held_out.ranks[rows], grid.ranks[rows]),
            held_out.cosines[rows],
        )
        likeness, x, y = _likeness(asked, grid, rows), [], []
        for columns in _chunks(np.unique(examples[:, COLUMN])):
            part = examples[np.isin(examples[:, COLUMN], columns)]
            cells = np.searchsorted(rows, part[:, ROW]), np.searchsorted(columns, part[:, COLUMN])
            wordings = model.features.items.take(names[column] for column in columns)
            x.append(rest._predictors(asked, likeness, wordings, grid, cells))
            y.append(part[:, LABEL])
        network = SoftmaxMLP.fit(np.concatenate(x), np.concatenate(y), training.options.seed)
        return replace(model, network=network)

    def predict(
        self, asked: Asked, features: Embedded, grid: Grid, cells: np.ndarray
    ) -> np.ndarray:
        """Probabilities (concepts, features, quantifiers), in `cells`. A labelled pair keeps its label."""
        assert self.network
        likeness = _likeness(asked, grid, asked.rows)
        found = np.zeros((len(asked.rows), len(features), len(QUANTIFIERS)), np.float32)
        for columns in _chunks(np.arange(len(features))):
            part = features.take(features.names[column] for column in columns)
            rows, places = np.nonzero(cells[:, columns])
            predictors = self._predictors(asked, likeness, part, grid, (rows, places))
            found[rows, columns[places]] = self.network.probabilities(predictors)
        columns, pairs = self.features.indices(features), np.vstack([self.listed, self.panels])
        place = {column: number for number, column in enumerate(columns)}
        wanted = np.isin(pairs[:, ROW], asked.rows) & np.isin(pairs[:, COLUMN], columns)
        for row, column, label in pairs[wanted]:
            found[asked.rows == row, place[column]] = probabilities_at(np.array(label))
        return found

    def _hide(
        self, rows: np.ndarray, labels: np.ndarray, random: np.random.Generator
    ) -> tuple[Self, np.ndarray]:
        """This evidence with some of its pairs hidden, and the examples to train on."""

        def some(among: np.ndarray, most: int) -> np.ndarray:
            """At most a third, so that what remains is like the whole."""
            return among[random.permutation(len(among))[: min(most, len(among) // 3)]]

        is_listed = np.zeros(len(self.listed), bool)
        is_listed[some(np.flatnonzero(np.isin(self.listed[:, ROW], rows)), LISTED_PAIRS)] = True
        drawn = self.listed[is_listed].repeat(RANDOM_PER_LISTED, axis=0)
        drawn[:, ROW], drawn[:, LABEL] = random.choice(rows, len(drawn)), NO
        width, labelled = len(self.features.items), np.vstack([self.listed, self.panels])
        drawn = drawn[~np.isin(drawn[:, :LABEL] @ [width, 1], labelled[:, :LABEL] @ [width, 1])]

        columns, members = (np.unique(self.panels[:, axis]) for axis in (COLUMN, ROW))
        by_feature = np.isin(self.panels[:, COLUMN], some(columns, PANEL_FEATURES))
        by_concept = np.isin(self.panels[:, ROW], some(members, len(members) // 6))
        few_columns = np.isin(self.panels[:, COLUMN], some(columns, PANEL_FEATURES // 2))
        of_concepts = self.panels[by_concept & few_columns & ~by_feature][:PANEL_CELLS]

        cells = random.choice(rows, SHARED_CELLS), random.choice(labels.shape[1], SHARED_CELLS)
        shared = np.column_stack([*cells, labels[cells]])
        examples = [shared, self.listed[is_listed], drawn, self.panels[by_feature], of_concepts]
        rest = replace(
            self, listed=self.listed[~is_listed], panels=self.panels[~by_feature & ~by_concept]
        )
        return rest, np.vstack(examples)

    def _predictors(
        self, asked: Asked, likeness: np.ndarray, features: Embedded, grid: Grid, cells: Any
    ) -> np.ndarray:
        """(..., predictors), for these `cells` of the asked concepts x features."""
        similarity, shape = self._similarity(features), (len(asked.rows), len(features))
        to_shared = similarity[: grid.ranks.shape[1]]
        to_shared[np.arange(len(to_shared))[:, None] == self.features.indices(features)] = 0
        evidence = (
            _from_shared(to_shared, asked, grid),
            self._from_listed(similarity, asked, likeness),
            self._from_panels(similarity, likeness),
            self._from_regression(features, likeness),
            affinities(grid.concepts, asked.concepts, self.features, features),
        )
        found = [np.broadcast_to(each, shape)[cells] for kind in evidence for each in kind]
        return np.stack(found, axis=-1, dtype=np.float32)

    def _similarity(self, features: Embedded) -> np.ndarray:
        """(training features, features): by their vectors, or with none by the words they share."""
        if not (spaces := self._wording_spaces):
            return shared_words(features.names, self.features.items.names).T
        layers = [self.features.own(s) @ self.features.centred(features, s).T for s in spaces]
        return np.asarray(sum(layers) / len(layers))

    def _from_listed(
        self, similarity: np.ndarray, asked: Asked, likeness: np.ndarray
    ) -> Iterator[np.ndarray]:
        """The likest wording that was listed for the concept, and for its neighbours."""
        kinds = (MOST, ALL), (FEW, SOME), (NO,)
        high, low, denied = (self._likest(similarity, kind, likeness.shape[1]) for kind in kinds)
        is_labelled = (asked.rows >= 0)[:, None]
        yield is_labelled
        yield from (kind[asked.rows] * is_labelled for kind in (high, low, denied))
        others = np.where(asked.rows[:, None] == np.arange(likeness.shape[1]), -np.inf, likeness)
        neighbours = [softmax(sharpness * others, axis=1) for sharpness in (8, 25)]
        affirmed = np.maximum(high, low)
        yield affirmed.max(axis=0)
        for support in (affirmed**3, *(np.exp(10 * (kind - 1)) for kind in (high, low, denied))):
            yield (usual := np.log(support.mean(axis=0) + TINY))
            yield from (np.log(near @ support + TINY) - usual for near in neighbours)

    def _likest(self, similarity: np.ndarray, labels: tuple[int, ...], concepts: int) -> np.ndarray:
        """(the grid's concepts, features)"""
        rows, columns, _ = self.listed[np.isin(self.listed[:, LABEL], labels)].T
        likest = np.zeros((concepts, similarity.shape[1]), np.float32)
        turns = np.arange(len(rows)) - np.searchsorted(
            rows, rows
        )  # each concept's first, second...
        for turn in (turns == number for number in range(turns.max(initial=-1) + 1)):
            likest[rows[turn]] = np.maximum(likest[rows[turn]], similarity[columns[turn]])
        return likest

    def _from_panels(self, similarity: np.ndarray, likeness: np.ndarray) -> Iterator[np.ndarray]:
        """Kernel-weighted means (Nadaraya-Watson) of like concepts' labels on like features."""
        if not len(self.panels):
            return
        rows, columns, tables = self._panel_tables
        yield similarity[columns].max(axis=0)
        for by_wording in (6, 12, 24):
            wordings = np.exp(by_wording * (similarity[columns] - 1))
            counts, *sums = (table @ wordings for table in tables)
            yield sums[0].sum(axis=0) / (counts.sum(axis=0) + 1e-20)
            for by_concept in (5, 18):
                near = np.exp(by_concept * (likeness[:, rows] - 1))
                total = near @ counts + 1e-20
                yield np.log(total)
                yield from (near @ each / total for each in sums)

    def _from_regression(self, features: Embedded, likeness: np.ndarray) -> Iterator[np.ndarray]:
        """What each like concept's own ridge regression, from wording to label, predicts."""
        if len(self.panels) and (spaces := self._wording_spaces):
            rows, weights = self._panel_tables[0], self._regressions
            wordings = np.hstack([self.features.centred(features, space) for space in spaces])
            predicted = weights[:, :-1] @ wordings.T + weights[:, -1:]
            yield predicted.mean(axis=0)
            for sharpness in (6, 20):
                yield softmax(sharpness * likeness[:, rows], axis=1) @ predicted

    @cached_property
    def _regressions(self) -> np.ndarray:
        """(the panels' concepts, dimensions + 1). Each is shrunk towards that of them all."""
        if not (len(self.panels) and self._wording_spaces):
            return np.zeros(0)
        x = np.hstack([self.features.own(space) for space in self._wording_spaces])
        _, columns, (counts, ranks, _) = self._panel_tables
        x = np.column_stack([x[columns], np.ones(len(columns), np.float32)])
        means = ranks.sum(axis=0) / counts.sum(axis=0)
        common = np.linalg.solve(x.T @ x + 2 * RIDGE * np.eye(x.shape[1]), x.T @ means)
        weights = []
        for pairs in np.split(
            self.panels, np.unique(self.panels[:, ROW], return_index=True)[1][1:]
        ):
            own = x[np.searchsorted(columns, pairs[:, COLUMN])]
            kernel = own @ own.T + RIDGE * np.eye(len(own))
            weights.append(common + own.T @ np.linalg.solve(kernel, pairs[:, LABEL] - own @ common))
        return np.array(weights, np.float32)

    @cached_property
    def _wording_spaces(self) -> list[str]:
        return [s for s in self.features.centres if self.features.items.has(s).mean() > 0.5]

    @cached_property
    def _panel_tables(self) -> tuple[np.ndarray, np.ndarray, list[sparse.csr_array]]:
        """The panels' rows and columns; and for each pair 1, its rank, and whether it is above no."""
        (rows, row), (columns, column) = (
            np.unique(self.panels[:, axis], return_inverse=True) for axis in (ROW, COLUMN)
        )
        labels = self.panels[:, LABEL]
        values = labels >= NO, labels, labels > NO
        return (
            rows,
            columns,
            [sparse.csr_array((v.astype(np.float32), (row, column))) for v in values],
        )


def _from_shared(similarity: np.ndarray, asked: Asked, grid: Grid) -> Iterator[np.ndarray]:
    """The concept's ranks, and all concepts', on the other shared features that are worded alike."""
    yield similarity.max(axis=0)
    for sharpness in (8, 25):
        weights = softmax(sharpness * similarity, axis=0)
        yield from (asked.ranks @ weights, grid.ranks.mean(axis=0) @ weights)


def _likeness(asked: Asked, grid: Grid, true_rows: np.ndarray) -> np.ndarray:
    """To the grid's concepts, by labels and by vectors. One that passes for new is not like itself."""
    centre = grid.ranks.mean(axis=0)
    likeness = 0.75 * unit_rows(asked.ranks - centre) @ unit_rows(grid.ranks - centre).T
    likeness += 0.25 * asked.cosines
    known = np.flatnonzero(true_rows >= 0)
    likeness[known, true_rows[known]] = np.where(asked.rows[known] >= 0, 1, -1)
    return np.asarray(likeness, np.float32)


def _chunks(columns: np.ndarray) -> list[np.ndarray]:
    return np.array_split(columns, -(-len(columns) // CHUNK))
