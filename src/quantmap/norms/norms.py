"""Norms, which know the pairs that are annotated from those that are merely missing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from quantmap.core.arrays import places
from quantmap.files import storage
from quantmap.norms.votes import KIND
from quantmap.quantifiers.scale import MOST, QUANTIFIERS
from quantmap.quantifiers.weights import Weights

DENSE_CELLS, DENSE_CONCEPTS = 100_000, 300
FEWEST_JUDGED = 20  # concepts, from which a feature of dense norms is filled in for the rest


class Remark(NamedTuple):
    """Something that reading or merging dropped, changed or had to decide."""

    source: str
    what: str
    concept: str
    feature: str
    detail: str


@dataclass(frozen=True)
class Norms:
    """`pairs` has a row for each annotated pair, and these columns:

    concept, feature   normalised names
    quantifier         an index into QUANTIFIERS
    share              between 0 and 1
    labels             each annotator's label, between spaces; empty with a single annotator
    spelling           the feature with its capitals, for statements: `lives_in_Africa`
    exhaustive         whether it is in a set that asks about most pairs, relevant or not
    listed             whether it is in a set that asks only about relevant ones; both may hold
    model_labelled     whether its file says that a model, not a person, gave the label
    """

    pairs: pd.DataFrame
    weights: Weights = field(default_factory=Weights)
    remarks: tuple[Remark, ...] = ()
    types: Mapping[str, str] = field(default_factory=dict)  # of features, where a file gives them
    notices: tuple[str, ...] = ()  # on how whole files were read
    # From a folder of norms: how far its labels repeat, and those that change in kinds such as "dead owl".
    reliability: Mapping[str, Any] = field(default_factory=dict)
    restricted: Mapping[str, dict[str, int]] = field(default_factory=dict)
    synonyms: Mapping[str, str] = field(default_factory=dict)  # other words for its concepts
    # Under "concept" and "feature", names as they were typed; under "label", the files' own labels.
    as_given: Mapping[str, dict[str, str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def concepts(self) -> list[str]:
        return sorted(self._coded[0][1])

    @cached_property
    def features(self) -> list[str]:
        return sorted(self._coded[1][1])

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each feature with its capitals, where any set gives it some."""
        spelt = (
            self.pairs[["feature", "spelling"]]
            .drop_duplicates()
            .astype(str)
            .sort_values("spelling")
        )
        spelt = spelt.drop_duplicates("feature").sort_values("feature")
        return dict(zip(spelt["feature"].tolist(), spelt["spelling"].tolist(), strict=True))

    @cached_property
    def capitalised(self) -> dict[str, str]:
        """`spellings`, for just the features that have capitals."""
        return {feature: spelt for feature, spelt in self.spellings.items() if spelt != feature}

    @cached_property
    def is_dense(self) -> bool:
        """Whether much of the norms is a large grid of shared features, nearly all annotated."""
        cells = len(self.shared_concepts) * len(self.shared_features)
        return (
            cells >= max(DENSE_CELLS, len(self) / 4) and len(self.shared_concepts) >= DENSE_CONCEPTS
        )

    @cached_property
    def shared_features(self) -> list[str]:
        """Those that exhaustive sets ask of at least half of all the concepts."""
        return self._asked_of(len(self.concepts) / 2)

    @cached_property
    def judged_features(self) -> list[str]:
        """The shared ones, and then the others that exhaustive sets ask of a fair number."""
        return list(dict.fromkeys([*self.shared_features, *self._asked_of(FEWEST_JUDGED)]))

    def _asked_of(self, concepts: float) -> list[str]:
        codes, names = self._coded[1]
        counts = np.bincount(codes[self.pairs["exhaustive"].to_numpy(bool)], minlength=len(names))
        return sorted(names[counts >= concepts])

    @cached_property
    def shared_concepts(self) -> list[str]:
        """Those with a label on nine in ten of the shared features."""
        rows, columns = self.cells(self.concepts, self.shared_features)
        counts = np.bincount(rows[columns >= 0], minlength=len(self.concepts))
        return list(compress(self.concepts, counts >= max(1, 0.9 * len(self.shared_features))))

    @property
    def main_features(self) -> list[str]:
        """Those to ask of every concept. Beside a dense grid, the others are far too many."""
        return self.shared_features if self.is_dense else self.features

    @property
    def shares(self) -> np.ndarray:
        return np.asarray(self.pairs["share"])

    @property
    def quantifiers(self) -> np.ndarray:
        return np.asarray(self.pairs["quantifier"])

    @property
    def model_labelled(self) -> bool:
        return bool(self.pairs["model_labelled"].any())

    def where(self, kept: np.ndarray) -> "Norms":
        return (
            self if np.all(kept) else replace(self, pairs=self.pairs[kept].reset_index(drop=True))
        )

    def about(self, concepts: Collection[str]) -> "Norms":
        return self.where(self.cells(list(concepts), [])[0] >= 0)

    def on_main_features(self) -> "Norms":
        if not self.is_dense:
            return self
        return self.where(self.pairs["feature"].isin(self.shared_features).to_numpy())

    def concepts_with(self, features: Collection[str]) -> list[str]:
        """The concepts of which most or all have one of `features`."""
        is_mark = self.pairs["feature"].isin(features).to_numpy() & (self.quantifiers >= MOST)
        return self.where(is_mark).concepts

    def cells(self, concepts: Sequence[str], features: Sequence[str]) -> tuple[np.ndarray, ...]:
        """Each pair's row among `concepts` and column among `features`; -1 where it has none."""
        wanted = zip((concepts, features), self._coded, strict=True)
        return tuple(places(names, own).astype(np.int32)[codes] for names, (codes, own) in wanted)

    @cached_property
    def _coded(self) -> list[tuple[np.ndarray, np.ndarray]]:
        found = (pd.factorize(self.pairs[column]) for column in ("concept", "feature"))
        return [
            (codes.astype(np.int32), names.astype(str).to_numpy(object)) for codes, names in found
        ]

    def matrix(
        self, concepts: Sequence[str], features: Sequence[str], missing: float = 0.0
    ) -> np.ndarray:
        """Shares, concepts x features."""
        return self._grid(self.shares, concepts, features, missing)

    def _grid(
        self, values: np.ndarray, concepts: Sequence[str], features: Sequence[str], missing: float
    ) -> np.ndarray:
        rows, columns = self.cells(concepts, features)
        inside = (rows >= 0) & (columns >= 0)
        matrix = np.full((len(concepts), len(features)), missing)
        matrix[rows[inside], columns[inside]] = values[inside]
        return matrix

    def rank_matrix(self, concepts: Sequence[str], features: Sequence[str]) -> np.ndarray:
        """Quantifiers from 0 to 4, concepts x features. A gap takes its feature's median."""
        ranks = self._grid(self.quantifiers, concepts, features, np.nan)
        if (gaps := np.isnan(ranks)).any():
            ranks = np.where(gaps, np.nanmedian(ranks, axis=0), ranks)
        return ranks.astype(np.int8)

    def label_counts(self) -> np.ndarray:
        """(features, quantifiers)"""
        counts = np.zeros((len(self.features), len(QUANTIFIERS)))
        np.add.at(counts, (self.cells(self.concepts, self.features)[1], self.quantifiers), 1)
        return counts

    def annotator_shares(self) -> pd.DataFrame:
        """A column for each annotator, with NaN for no label. Rows with a KIND label are all NaN."""
        if (self.pairs["labels"] == "").all():
            return pd.DataFrame(index=self.pairs.index)
        codes, given = pd.factorize(self.pairs["labels"])
        weights = dict(zip(QUANTIFIERS, self.weights.array(), strict=True))
        votes = [text.split() for text in given]
        shares = [[np.nan if KIND in row else weights.get(v, np.nan) for v in row] for row in votes]
        most = max(map(len, shares))
        shares = [row + [np.nan] * (most - len(row)) for row in shares]
        return pd.DataFrame(shares, dtype=float).iloc[codes].set_axis(self.pairs.index)

    def agreement(self) -> float | None:
        """The mean Spearman between two annotators, where there are several."""
        between = self.annotator_shares().corr(method="spearman").to_numpy()
        values = between[np.triu_indices(len(between), 1)]
        return float(np.nanmean(values)) if np.isfinite(values).any() else None

    def summary(self) -> dict[str, Any]:
        labels = self.label_counts().sum(axis=0).astype(int).tolist()
        agreement = self.agreement()
        return {
            "pairs": len(self),
            "concepts": len(self.concepts),
            "features": len(self.features),
            "labels": dict(zip(QUANTIFIERS, labels, strict=True)),
            "agreement": agreement and round(agreement, 4),
            "model_labelled": self.model_labelled,
            "notes": self.notes(),
        }

    def table(self) -> pd.DataFrame:
        named = self.pairs.assign(quantifier=np.array(QUANTIFIERS)[self.quantifiers])
        return named[["concept", "feature", "quantifier", "share"]]

    def notes(self) -> list[str]:
        """The remarks in a few lines: how many of each kind, with the first as an example."""
        kinds: dict[tuple[str, str], list[Remark]] = {}
        for remark in self.remarks:
            kinds.setdefault((remark.source, remark.what), []).append(remark)
        return list(self.notices) + [
            f"{source}: {len(same):,} {what} "
            f"(first: {' '.join(filter(None, (same[0].concept, same[0].feature)))})"
            for (source, what), same in kinds.items()
        ]

    def write(self, folder: Path, name: str) -> None:
        self.pairs.to_parquet(folder / f"{name}.parquet")
        facts = {"weights": self.weights.model_dump(), "types": self.types, "notices": self.notices}
        facts |= {"reliability": self.reliability, "restricted": self.restricted}
        facts |= {"synonyms": self.synonyms, "as_given": self.as_given}
        storage.write_json(folder / f"{name}.json", facts | {"remarks": self.remarks})

    @classmethod
    def read(cls, folder: Path, name: str) -> "Norms":
        facts = storage.read_json(folder / f"{name}.json")
        return cls(
            pd.read_parquet(folder / f"{name}.parquet"),
            Weights(**facts["weights"]),
            tuple(Remark(*remark) for remark in facts["remarks"]),
            facts.get("types", {}),
            tuple(facts.get("notices", ())),
            facts.get("reliability", {}),
            facts.get("restricted", {}),
            facts.get("synonyms", {}),
            facts.get("as_given", {}),
        )
