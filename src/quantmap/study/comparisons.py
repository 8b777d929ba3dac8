"""The jobs that compare methods and spaces on held-out concepts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quantmap.evaluation.results import BASELINE, COMBINED, NO_VECTORS, PEER, WORDING, without
from quantmap.evaluation.splits import Trial
from quantmap.mapping.method import Options, find_method, method_file
from quantmap.norms.experiments import Experiments
from quantmap.norms.norms import Norms
from quantmap.study.jobs import Cost, Job, Jobs, Raw
from quantmap.study.params import Params
from quantmap.study.spaces import ENCODER

BASELINES = ("feature_mode", "feature_mean", "feature_best", "nearest", "plsr_shuffled")
CURVE = (0.125, 0.25, 0.5)


def method_argument(name: str) -> Raw:
    return Raw(name, (method_file(name),), is_code=True)


def method_options(params: Params, method: str) -> Options:
    # A method that has no components must not be run again when their number changes.
    has_components = find_method(method).has_components
    components = params.mapping.components if has_components else "auto"
    return Options(components=components, seed=params.seed)


@dataclass(frozen=True)
class Comparisons:
    jobs: Jobs
    params: Params
    experiments: Experiments
    test_concepts: dict[str, int]
    norms: Job
    coverage: Job
    embeddings: dict[str, Job]
    external: Job | None

    @property
    def best_space(self) -> str:
        return COMBINED if len(self.embeddings) > 1 else next(iter(self.embeddings))

    def add_evaluations(self) -> Iterator[tuple[str, str, Job]]:
        """Each job, with the space and the method that it stands for."""
        study, methods = self.params.chosen, dict.fromkeys([*self.params.mapping.methods, PEER])
        everything, sets = list(self.embeddings), self.experiments.sets
        full = self._trials(list(self.experiments), study.splits)
        few = self._trials(sets, min(study.ablation_splits, study.splits))
        word_spaces = [name for name in everything if name != ENCODER] or everything

        for method in dict.fromkeys([*methods, *BASELINES]):
            kind = find_method(method)
            if not kind.uses_vectors:
                extras = [self._extras()] if method in (*methods, BASELINE) else []
                yield from self._add(NO_VECTORS, method, [], [], [*full, *extras])
                continue
            for space in everything:
                extras = [self._extras()] if space == self.best_space and method in methods else []
                if space in word_spaces:
                    yield from self._add(space, method, [space], [space], [*full, *extras])
                elif method in methods:
                    yield from self._add(space, method, [space], [space], few)
            if method in methods and len(everything) > 1:
                yield from self._add(
                    COMBINED, method, everything, everything, [*full, self._extras()]
                )

        default = self.params.mapping.methods[0]
        if find_method(default).reads_wording:
            yield from self._add(WORDING, default, [], everything, few)
        if find_method(default).uses_vectors and len(everything) > 2:
            for space in everything:
                rest = [name for name in everything if name != space]
                yield from self._add(without(space), default, rest, rest, few)

    def add_simulations(self) -> Iterator[Job]:
        """Active learning, on the first set whose hidden labels can answer any question."""
        method, everything = self.params.mapping.methods[0], list(self.embeddings)
        dense = [n for n in self.experiments.sets if self.experiments[n].pairs["exhaustive"].all()]
        for number in range(self.params.chosen.ablation_splits if dense else 0):
            yield self.jobs.add(
                "active",
                f"{dense[0]}-{number}",
                self._cost(20),
                setup=self._setup(method, everything, everything),
                method=method_argument(method),
                experiment=dense[0],
                number=number,
            )

    def _trials(self, experiments: list[str], splits: int) -> list[list[tuple[str, Trial]]]:
        """In batches, each with the same splits of every experiment."""
        size = self.params.splits_per_job
        return [
            [
                (name, Trial("split", n))
                for name in experiments
                for n in range(splits)[start : start + size]
            ]
            for start in range(0, splits, size)
        ]

    def _extras(self) -> list[tuple[str, Trial]]:
        study, first = self.params.chosen, self.experiments.first
        numbers = range(min(study.ablation_splits, study.splits))
        curve = [(first, Trial("curve", n, fraction)) for fraction in CURVE for n in numbers]
        return [(first, Trial("category"))] * bool(study.animal_features) + curve

    def _add(
        self,
        space: str,
        method: str,
        concepts: list[str],
        features: list[str],
        batches: list[list[tuple[str, Trial]]],
    ) -> Iterator[tuple[str, str, Job]]:
        name = Path(method).stem
        for number, trials in enumerate(filter(None, batches)):
            if number == 0:
                trials = [*trials, *((experiment, Trial("sealed")) for experiment in dict(trials))]
            is_extra = trials[0][1].kind != "split"
            job = self.jobs.add(
                "evaluate",
                f"{space}-{name}-{'extras' if is_extra else number}",
                self._cost(len(trials)),
                setup=self._setup(method, concepts, features),
                method=method_argument(method),
                trials=trials,
                animal_features=self.params.chosen.animal_features if is_extra else [],
                external=(self.experiments.widest, self.external) if self.external else None,
            )
            yield space, name, job

    def _setup(self, method: str, concepts: list[str], features: list[str]) -> dict[str, Any]:
        return {
            "norms": self.norms,
            "coverage": self.coverage,
            "test_concepts": self.test_concepts,
            "concept_vectors": [self.embeddings[space] for space in concepts],
            "feature_vectors": [self.embeddings[space] for space in features],
            "options": method_options(self.params, method),
        }

    def _cost(self, fits: int) -> Cost:
        return fitting_cost(self.experiments.merged, fits)


def fitting_cost(norms: Norms, fits: int) -> Cost:
    concepts, features = len(norms.concepts), len(norms.features)
    mem_mb = 1000 + (100 * features**2 + 300 * concepts * features) // 10**6
    return Cost(mem_mb=mem_mb, minutes=10 + fits * (1 + len(norms) // 20_000))
