"""Which methods a study compares, in which spaces and on which splits."""

from collections.abc import Iterator
from typing import NamedTuple

from quantmap.evaluation.runs import (
    BASELINE,
    COMBINED,
    NO_VECTORS,
    PAPER_METHOD,
    WITH_ENGLISH,
    WORDING,
    without,
)
from quantmap.mapping.method import find_method, method_label
from quantmap.study.inputs import Inputs
from quantmap.study.params import Params, Study

BASELINES = ("feature_mode", "feature_mean", "feature_best", "feature_mean_by_set")
BASELINES_WITH_VECTORS = ("nearest", "plsr_shuffled", "plsr_imputed")
FEWEST_CURVE_SPLITS = 5  # a curve on fewer can contradict the headline by chance


class Evaluation(NamedTuple):
    """The wildcards of one job. `splits` is as `parse_trials` reads it."""

    experiment: str
    space: str
    method: str
    splits: str


def spaces_of(space: str, available: list[str]) -> tuple[list[str], list[str]]:
    """The spaces that give concepts their vectors under this name, and those that give features."""
    groups = {without(name): [n for n in available if n != name] for name in available}
    groups |= {name: [name] for name in available} | {
        COMBINED: available,
        WITH_ENGLISH: available,
        NO_VECTORS: [],
    }
    return ([], available) if space == WORDING else (groups[space], groups[space])


def curve_splits(study: Study) -> int:
    """How many splits the learning and active-learning curves rest on."""
    return (
        min(max(study.ablation_splits, FEWEST_CURVE_SPLITS), study.splits)
        if study.ablation_splits
        else 0
    )


def evaluations(params: Params, inputs: Inputs) -> Iterator[Evaluation]:
    study, experiments, spaces = params.chosen, inputs.experiments, list(inputs.spaces)
    methods, ablations = (
        [*params.mapping.methods, PAPER_METHOD],
        min(study.ablation_splits, study.splits),
    )
    extras = ["category"] * bool(study.animal_features)
    extras += [f"curve0-{curve_splits(study) - 1}"] * bool(ablations)

    def jobs(space: str, method: str, in_full: bool, is_main: bool) -> Iterator[Evaluation]:
        count = study.splits if in_full else ablations
        is_quick = find_method(method).is_baseline and not find_method(method).has_components
        size = study.splits if is_quick else params.splits_per_job
        for experiment in experiments if in_full else experiments.sets:
            for start in range(0, count, size):
                parts = [f"{start}-{min(start + size, count) - 1}", *["sealed"] * (start == 0)]
                parts += extras * (is_main and start == 0 and experiment == experiments.first)
                yield Evaluation(experiment, space, method_label(method), "+".join(parts))

    for method in dict.fromkeys([*methods, *BASELINES, *BASELINES_WITH_VECTORS]):
        if not find_method(method).uses_vectors:
            yield from jobs(NO_VECTORS, method, True, method in (*methods, BASELINE))
            continue
        in_full = [*(inputs.word_spaces or spaces), *[inputs.best_space] * (method in methods)]
        for space in dict.fromkeys([*in_full, *spaces * (method in methods)]):
            is_main = space == inputs.best_space and method in methods
            yield from jobs(space, method, space in in_full, is_main)
    if find_method(methods[0]).reads_wording:
        yield from jobs(NO_VECTORS, methods[0], True, False)
        yield from jobs(WORDING, methods[0], False, False)
    if study.with_english:
        found = jobs(WITH_ENGLISH, methods[0], True, False)
        yield from (job for job in found if job.experiment in experiments.sets)
    if find_method(methods[0]).uses_vectors and len(spaces) > 2:
        for space in spaces:
            yield from jobs(without(space), methods[0], False, False)
