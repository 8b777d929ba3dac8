"""Loading what the evaluation stages share: norms, vectors and the covered concepts."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from quantmap import storage
from quantmap.errors import QuantmapError
from quantmap.evaluation.splits import Trial, divide, scaled_size
from quantmap.mapping.method import FEWEST_CONCEPTS, Options, Training
from quantmap.norms.experiments import Experiments
from quantmap.norms.norms import Norms
from quantmap.scale import MOST
from quantmap.settings import Settings
from quantmap.vectors.embedded import Embedded


def find_animals(norms: Norms, features: list[str]) -> list[str]:
    """The concepts of which most or all have one of `features`."""
    is_mark = norms.pairs["feature"].isin(features).to_numpy() & (norms.quantifiers >= MOST)
    return norms.where(is_mark).concepts


class Setup(Settings):
    norms: Path
    coverage: Path
    test_concepts: dict[str, int]  # by experiment, before scaling to the covered concepts
    concept_vectors: list[Path]
    feature_vectors: list[Path]
    options: Options

    @cached_property
    def experiments(self) -> Experiments:
        return Experiments.load(self.norms)

    def training(self, experiment: str) -> Training:
        """All the experiment's covered concepts, for `Training.on` to take some of."""
        covered = storage.read_json(self.coverage / "covered.json")
        norms = self.experiments[experiment].about(covered)

        def vectors(names: list[str], folders: list[Path], what: str) -> Embedded:
            parts = [Embedded.read(folder, what).take(names) for folder in folders]
            return Embedded(names, {k: v for part in parts for k, v in part.vectors.items()})

        concepts = vectors(norms.concepts, self.concept_vectors, "concepts")
        features = vectors(norms.features, self.feature_vectors, "features")
        return Training(norms, concepts, features, self.options)

    def split(
        self, experiment: str, everything: Training, trial: Trial, animals: list[str]
    ) -> tuple[Training, list[str], list[str]] | None:
        """With the trial's own seed. None for an extra trial that these norms are too few for."""
        covered, total = everything.norms.concepts, len(self.experiments[experiment].concepts)
        size = scaled_size(self.test_concepts[experiment], total, len(covered))
        train, test = divide(trial, covered, size, self.options.seed, animals)
        if test and len(train) >= FEWEST_CONCEPTS:
            options = self.options.model_copy(update={"seed": self.options.seed + trial.number})
            return replace(everything, options=options), train, test
        if trial.kind != "split":
            return None
        raise QuantmapError(
            f"only {len(covered)} of {experiment}'s {total} concepts have a vector in every space, "
            f"too few to hold out {size} and train on {FEWEST_CONCEPTS}. "
            f"{self.coverage / 'matches.json'} says which are missing"
        )
