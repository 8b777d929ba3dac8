"""One experiment's trials: dividing its concepts, fitting a method, and keeping the predictions."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.evaluation.coverage import MATCHES, covered_concepts
from quantmap.evaluation.held_out import hold_out
from quantmap.evaluation.runs import WITH_ENGLISH, Run, spaces_of
from quantmap.evaluation.splits import Trial, divide, scaled_size
from quantmap.files import storage
from quantmap.mapping.method import FEWEST_CONCEPTS, Training, find_method, method_label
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
    vectors: list[Path]
    test_concepts: int  # before scaling to the covered concepts
    options: Options
    covariates: list[Path]  # one or none

    @classmethod
    def of(cls, job: Any) -> "Trials":
        """From the wildcards, inputs and params that the rules of mapping.smk share."""
        given, options = job.input, Options(**job.params["options"])
        folders = given.norms, given.coverage, given.vectors
        covariates = getattr(given, "covariates", [])
        return cls(
            job.wildcards.experiment, *folders, job.params["test_concepts"], options, covariates
        )

    @cached_property
    def experiments(self) -> Experiments:
        return Experiments.load(self.norms)

    @cached_property
    def everything(self) -> Training:
        """All the experiment's covered concepts, for `Training.on` to take some of."""
        norms = self.experiments[self.experiment].about(covered_concepts(self.coverage))

        def vectors(names: list[str], what: str) -> Embedded:
            whole = [Embedded.read(folder, what) for folder in self.vectors]
            # Beside a dense grid, only the features that the study's methods read have vectors.
            names = [name for name in names if all(name in each.rows for each in whole)]
            parts = [each.take(names) for each in whole]
            return Embedded(names, {k: v for part in parts for k, v in part.vectors.items()})

        concepts, features = (
            vectors(norms.concepts, "concepts"),
            vectors(norms.features, "features"),
        )
        return Training(norms, concepts, features, self.options)

    def given(self, space: str) -> Training:
        """`everything`, with just the vectors that this name stands for."""
        whole, sides = self.everything, []
        for items, names in zip(
            (whole.concepts, whole.features),
            spaces_of(space, list(whole.concepts.vectors)),
            strict=True,
        ):
            sides.append(Embedded(items.names, {name: items.vectors[name] for name in names}))
        covariates = Covariates.load(self.covariates[0]) if space == WITH_ENGLISH else None
        return replace(whole, concepts=replace(sides[0], covariates=covariates), features=sides[1])

    def split(
        self, everything: Training, trial: Trial, animals: list[str]
    ) -> tuple[Training, list[str], list[str]] | None:
        """With the trial's own seed. None for an extra trial that these norms are too few for."""
        covered = everything.norms.concepts
        total = len(self.experiments[self.experiment].concepts)
        size = scaled_size(self.test_concepts, total, len(covered))
        train, test = divide(trial, covered, size, self.options.seed, animals)
        if test and len(train) >= FEWEST_CONCEPTS:
            options = self.options.model_copy(update={"seed": self.options.seed + trial.number})
            return replace(everything, options=options), train, test
        if trial.kind != "split":
            return None
        raise QuantmapError(
            f"only {len(covered)} of {self.experiment}'s {total} concepts have a vector in every "
            f"space, too few to hold out {size} and train on {FEWEST_CONCEPTS}. "
            f"{self.coverage / MATCHES} says which are missing"
        )

    def run(
        self,
        spaces: list[str],
        methods: list[Path],
        trials: list[Trial],
        animal_features: list[str],
        external: Norms | None,
        out: Path,
    ) -> None:
        """Store each table of `hold_out`, for every space, method and trial. The test concepts'
        `external` pairs are asked too."""
        animals, tables = self.experiments.merged.concepts_with(animal_features), defaultdict(list)
        kinds = {method_label(str(path)): find_method(str(path)) for path in methods}
        if external:
            external = external.where(external.cells([], self.everything.norms.features)[1] >= 0)
        for space in spaces:
            everything = self.given(space)
            splits = ((trial, self.split(everything, trial, animals)) for trial in trials)
            for (trial, split), (method, kind) in product(splits, kinds.items()):
                about = Run(self.experiment, space, method)._asdict() | trial._asdict()
                for name, table in hold_out(kind, *split, external).items() if split else ():
                    tables[name].append(table.assign(**about))
        with storage.writing(out, "evaluation") as draft:
            for name, parts in tables.items():
                pd.concat(parts, ignore_index=True).to_parquet(draft.path / f"{name}.parquet")
