"""The built-in model `english`. Its labels answer at once; the rest is built on first need."""

import hashlib
import logging
import shutil
from collections.abc import Mapping
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.datasets.sources import cache_folder
from quantmap.english.embedders import Definitions, Taxonomy
from quantmap.english.norms import english_norms, norm_files
from quantmap.language.inflection import Forms
from quantmap.mapping.gp.smoothing import distinctiveness, probabilities_at, smoothed_ranks
from quantmap.mapping.method import DEFAULT_METHOD, Options
from quantmap.model.fitted import Fitted
from quantmap.model.grid import Answerer
from quantmap.model.predictor import NUMBERS, Predictor
from quantmap.norms.norms import Norms
from quantmap.quantifiers.logic import median_quantifier
from quantmap.quantifiers.scale import ALL, FEW, PROBABILITIES, QUANTIFIERS
from quantmap.vectors.covariates import Covariates

NAME = "english"
PACKAGE = Path(__file__).parents[1]
log = logging.getLogger(__name__)


class English(Predictor):
    @cached_property
    def fitted(self) -> Fitted:
        return Fitted.load(_built())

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
            table[~is_labelled] = super().predict(table[~is_labelled], given_relevant)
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


def _built() -> Path:
    """The model's folder in the cache, named by a hash of its labels and the code that fits it."""
    code = [path for part in ("english", "mapping") for path in (PACKAGE / part).rglob("*.py")]
    checksum = hashlib.sha256(version("quantmap").encode())
    for path in (*norm_files(), *sorted(code)):
        checksum.update(path.read_bytes())
    folder = cache_folder() / f"{NAME}-{checksum.hexdigest()[:12]}"
    if not folder.is_dir():
        _build(folder)
    return folder


def _build(folder: Path) -> None:
    from filelock import FileLock

    from quantmap.model.training import fit_model

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{NAME}.lock")):
        if folder.is_dir():  # another process built it meanwhile
            return
        log.warning(
            f"This needs more than {NAME}'s labels. Building the model, once, in {folder.parent}: "
            "140 MB of downloads, and a minute or two."
        )
        try:
            sources = {"definition": Definitions(), "taxonomy": Taxonomy()}
            fit_model(english_norms(), sources, DEFAULT_METHOD, Options()).save(folder)
        except QuantmapError as error:
            raise QuantmapError(
                f"{NAME} cannot be built, so only its labels answer: {error}"
            ) from None
        for older in set(folder.parent.glob(f"{NAME}-*")) - {folder}:
            shutil.rmtree(older, ignore_errors=True)
