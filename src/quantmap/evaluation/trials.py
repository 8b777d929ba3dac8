"""One experiment's trials: dividing its concepts, fitting a method, and keeping the predictions."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.evaluation.coverage import MATCHES, covered_concepts
from quantmap.evaluation.held_out import hold_out
from quantmap.evaluation.splits import Trial, divide, scaled_size
from quantmap.files import storage
from quantmap.mapping.method import FEWEST_CONCEPTS, Method, Training
from quantmap.mapping.options import Options
from quantmap.norms.experiments import Experiments
from quantmap.norms.norms import Norms
from quantmap.vectors.covariates import Covariates
from quantmap.vectors.embedded import Embedded


@dataclass(frozen=True)
class Trials:
    """The paths are the stored folders of the aligned norms, their coverage and their vectors."""

    experiment: str
    norms: Path
    coverage: Path
    concept_vectors: list[Path]
    feature_vectors: list[Path]
    test_concepts: int  # before scaling to the covered concepts
    options: Options
    covariates: list[Path]  # one or none

    @classmethod
    def of(cls, job: Any) -> "Trials":
        """From the wildcards, inputs and params that the rules `evaluate` and `active` share."""
        given, params = job.input, job.params
        folders = given.norms, given.coverage, given.concept_vectors, given.feature_vectors
        options = Options(**params["options"])
        return cls(
            job.wildcards.experiment,
            *folders,
            params["test_concepts"],
            options,
            getattr(given, "covariates", []),
        )

    @cached_property
    def experiments(self) -> Experiments:
        return Experiments.load(self.norms)

    @cached_property
    def everything(self) -> Training:
        """All the experiment's covered concepts, for `Training.on` to take some of."""
        norms = self.experiments[self.experiment].about(covered_concepts(self.coverage))

        def vectors(names: list[str], folders: list[Path], what: str) -> Embedded:
            whole = [Embedded.read(folder, what) for folder in folders]
            # Beside a dense grid, only the features that the study's methods read have vectors.
            names = [name for name in names if all(name in each.rows for each in whole)]
            parts = [each.take(names) for each in whole]
            return Embedded(names, {k: v for part in parts for k, v in part.vectors.items()})

        concepts = vectors(norms.concepts, self.concept_vectors, "concepts")
        for folder in self.covariates:
            concepts = replace(concepts, covariates=Covariates.load(folder))
        features = vectors(norms.features, self.feature_vectors, "features")
        return Training(norms, concepts, features, self.options)

    def split(
        self, trial: Trial, animals: list[str]
    ) -> tuple[Training, list[str], list[str]] | None:
        """With the trial's own seed. None for an extra trial that these norms are too few for."""
        covered = self.everything.norms.concepts
        total = len(self.experiments[self.experiment].concepts)
        size = scaled_size(self.test_concepts, total, len(covered))
        train, test = divide(trial, covered, size, self.options.seed, animals)
        if test and len(train) >= FEWEST_CONCEPTS:
            options = self.options.model_copy(update={"seed": self.options.seed + trial.number})
            return replace(self.everything, options=options), train, test
        if trial.kind != "split":
            return None
        raise QuantmapError(
            f"only {len(covered)} of {self.experiment}'s {total} concepts have a vector in every "
            f"space, too few to hold out {size} and train on {FEWEST_CONCEPTS}. "
            f"{self.coverage / MATCHES} says which are missing"
        )

    def run(
        self,
        method: type[Method],
        trials: list[Trial],
        animal_features: list[str],
        external: Norms | None,
        out: Path,
    ) -> None:
        """Store each table of `hold_out`. The test concepts' `external` pairs are asked too."""
        animals, tables = self.experiments.merged.concepts_with(animal_features), defaultdict(list)
        for trial in trials:
            if split := self.split(trial, animals):
                for name, table in hold_out(method, *split, external).items():
                    tables[name].append(table.assign(experiment=self.experiment, **trial._asdict()))
        with storage.writing(out, "evaluation") as draft:
            for name, parts in tables.items():
                pd.concat(parts, ignore_index=True).to_parquet(draft.path / f"{name}.parquet")
