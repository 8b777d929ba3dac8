"""Which methods a study compares, in which spaces and on which splits."""

from collections.abc import Iterator

from quantmap.evaluation.runs import (
    BASELINE,
    NO_VECTORS,
    PAPER_METHOD,
    WITH_ENGLISH,
    WORDING,
    Run,
    without,
)
from quantmap.mapping.method import find_method, method_label
from quantmap.study.inputs import Inputs
from quantmap.study.params import Params, Study

BASELINES = ("feature_mode", "feature_mean", "feature_best", "feature_mean_by_set")
BASELINES_WITH_VECTORS = ("nearest", "plsr_shuffled", "plsr_imputed")
FEWEST_CURVE_SPLITS = 5  # a curve on fewer can contradict the headline by chance


def curve_splits(study: Study) -> int:
    """How many splits the learning and active-learning curves rest on."""
    return (
        min(max(study.ablation_splits, FEWEST_CURVE_SPLITS), study.splits)
        if study.ablation_splits
        else 0
    )


class Comparisons:
    """The wildcards of the jobs of each rule in mapping.smk."""

    def __init__(self, params: Params, inputs: Inputs) -> None:
        self._params, self._inputs = params, inputs
        self._methods = list(dict.fromkeys([*params.mapping.methods, PAPER_METHOD]))
        self._splits: dict[Run, int] = {}
        for space, method, is_ablation in self._runs():
            study = params.chosen
            count = min(study.ablation_splits, study.splits) if is_ablation else study.splits
            # The merged set is the slowest, and adds little to these.
            sets = (
                inputs.experiments.sets
                if is_ablation or space == WITH_ENGLISH
                else inputs.experiments
            )
            self._splits |= {
                Run(name, space, method_label(method)): count for name in sets if count
            }

    def evaluate(self) -> Iterator[dict[str, str]]:
        size = self._params.splits_per_job
        for run, count in self._splits.items():
            for start in range(0, count, size):
                yield run._asdict() | {"splits": f"{start}-{min(start + size, count) - 1}"}

    def sealed(self) -> Iterator[dict[str, str]]:
        for experiment, method in dict.fromkeys(
            (run.experiment, run.method) for run in self._splits
        ):
            yield {"experiment": experiment, "method": method}

    def baselines(self) -> Iterator[dict[str, str]]:
        for experiment in self._inputs.experiments:
            for space in filter(self.baselines_in, (NO_VECTORS, *self._word_spaces)):
                yield {"experiment": experiment, "space": space}

    def generalise(self) -> Iterator[dict[str, str]]:
        if self._params.chosen.animal_features or curve_splits(self._params.chosen):
            for method in dict.fromkeys([*self._methods, BASELINE]):
                space = self._inputs.best_space if find_method(method).uses_vectors else NO_VECTORS
                yield Run(self._inputs.experiments.first, space, method_label(method))._asdict()

    def active(self) -> Iterator[dict[str, str]]:
        """It needs a set whose hidden labels can answer any question."""
        experiments = self._inputs.experiments
        for name in [n for n in experiments.sets if experiments[n].pairs["exhaustive"].all()][:1]:
            for split in range(curve_splits(self._params.chosen)):
                yield {"experiment": name, "split": str(split)}

    def spaces_for(self, experiment: str, method: str) -> list[str]:
        return [
            run.space
            for run in self._splits
            if (run.experiment, run.method) == (experiment, method)
        ]

    def baselines_in(self, space: str) -> list[str]:
        """Bar those that the study has as methods of its own."""
        names = BASELINES if space == NO_VECTORS else BASELINES_WITH_VECTORS
        return [name for name in names if name not in self._methods]

    @property
    def _word_spaces(self) -> list[str]:
        return self._inputs.word_spaces or list(self._inputs.spaces)

    def _runs(self) -> Iterator[tuple[str, str, bool]]:
        """Each space and method, and whether that is only an ablation."""
        spaces, main = list(self._inputs.spaces), self._methods[0]
        in_full = [*self._word_spaces, self._inputs.best_space]
        for method in self._methods:
            if find_method(method).uses_vectors:
                yield from ((space, method, space not in in_full) for space in (*in_full, *spaces))
            else:
                yield NO_VECTORS, method, False
        if find_method(main).reads_wording:
            yield from ((NO_VECTORS, main, False), (WORDING, main, True))
        if self._params.chosen.with_english:
            yield WITH_ENGLISH, main, False
        if find_method(main).uses_vectors and len(spaces) > 2:
            yield from ((without(space), main, True) for space in spaces)
