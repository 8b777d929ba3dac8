"""From params.yaml to every job of a study. All that can be checked is, before any job runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quantmap.norms.experiments import Experiments
from quantmap.norms.gold import Gold
from quantmap.norms.merging import read_experiments
from quantmap.norms.reading import NormFile
from quantmap.study.checks import check_methods, held_out_sizes
from quantmap.study.comparisons import Comparisons, fitting_cost, method_argument, method_options
from quantmap.study.jobs import Cost, Job, Jobs, Raw
from quantmap.study.keys import Checksums
from quantmap.study.params import Groups, Params, read_params
from quantmap.study.provenance import provenance
from quantmap.study.sources import locate
from quantmap.study.spaces import COUNT_SPACE, add_spaces

PROCESSED, REPORTS = Path("data/processed"), Path("reports")
MEMO = Path(".snakemake/checksums.json")


@dataclass(frozen=True)
class Plan:
    study: str
    root: Path
    jobs: dict[str, Job]  # by the name of their folders
    report: Job
    model: Job
    remarks: list[str]

    def delivery(self) -> dict[str, Any]:
        """Plain data for `publish`."""
        folders = {"report": str(self.report.folder), "model": str(self.model.folder)}
        return folders | {"out": str(REPORTS / self.study), "current": sorted(self.jobs)}


def plan_study(path: Path, overrides: Mapping[str, Any]) -> Plan:
    params, changed = read_params(path, overrides)
    study, mapping, setting = params.chosen, params.mapping, f"studies.{params.study}"
    jobs = Jobs(PROCESSED / params.study, Checksums(MEMO))
    norms, experiments = _add_norms(jobs, params, "norm_sets", params.norms)
    external = None
    if study.external_norms:
        external, _ = _add_norms(jobs, params, "external_norms", Gold())
    widest, test_concepts = experiments.merged, held_out_sizes(params, experiments)
    check_methods(mapping.methods, widest)

    spaces = add_spaces(jobs, params, widest)
    names = {"concepts": widest.concepts, "min_frequency": mapping.min_frequency}
    coverage = jobs.add("coverage", "", Cost(), word_lists=spaces.word_lists, **names)
    embeddings = {
        name: jobs.add(
            "embed", name, Cost(), name=name, source=source, features=widest.features, **names
        )
        for name, source in spaces.sources.items()
    }
    men = Raw.file(locate(study.men, f"{setting}.men")) if study.men else None
    similarity = {
        name: jobs.add("similarity", name, Cost(), source=source, ratings=men)
        for name, source in (spaces.sources if men else {}).items()
    }
    compare = Comparisons(
        jobs, params, experiments, test_concepts, norms, coverage, embeddings, external
    )
    evaluations, simulations = list(compare.add_evaluations()), list(compare.add_simulations())
    model = jobs.add(
        "model",
        "",
        fitting_cost(widest, 10),
        norms=norms,
        sources=spaces.sources,
        method=method_argument(mapping.methods[0]),
        options=method_options(params, mapping.methods[0]),
        vocabulary=mapping.vocabulary,
        min_frequency=mapping.min_frequency,
    )
    lacks_corpus = bool(study.corpora) and COUNT_SPACE not in spaces.sources
    shown = {"note", "animal_features", "example_concepts", "example_pairs", "compare_with_paper"}
    about = study.model_dump(include=shown) | {
        "study": params.study,
        "spaces": list(spaces.sources),
        "best_space": compare.best_space,
        "methods": [Path(method).stem for method in mapping.methods],
        "lacks_corpus": lacks_corpus,
    }
    report = jobs.add(
        "report",
        "",
        Cost(mem_mb=3000, minutes=30),
        about=about,
        norms=norms,
        external=external,
        coverage=coverage,
        counts=spaces.counts,
        similarity=similarity,
        evaluations=evaluations,
        simulations=simulations,
        provenance=provenance(params, changed, jobs.inputs),
    )
    jobs.checksums.save()

    own = sorted(study.model_fields_set & Groups.model_fields.keys())
    remarks = [f"{setting}.{group} takes precedence over the general {group}" for group in own]
    if lacks_corpus:
        places = ", ".join(corpus.path for corpus in study.corpora)
        remarks.append(f"no corpus in {places}: the count space will not be run")
    return Plan(params.study, jobs.root, jobs.by_name, report, model, remarks)


def _add_norms(jobs: Jobs, params: Params, key: str, gold: Gold) -> tuple[Job, Experiments]:
    """The norms are also read now, so that a bad file stops the run before it starts, and so that
    the spaces depend on the norms' names alone: a changed label is no reason to count again."""
    setting = f"studies.{params.study}"
    alignment = locate(params.chosen.alignment, f"{setting}.alignment")
    files = {
        name: NormFile(locate(s.file, f"{setting}.{key}.{name}.file"), s.maximum, s.encoding)
        for name, s in getattr(params.chosen, key).items()
    }
    sets = {
        name: (Raw.file(file.path), file.maximum, file.encoding) for name, file in files.items()
    }
    job = jobs.add(
        "norms", key, Cost(mem_mb=1500), sets=sets, gold=gold, alignment=Raw.file(alignment)
    )
    return job, read_experiments(files, gold, alignment)
