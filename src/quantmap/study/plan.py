"""From params.yaml to every job of a study. All that can be checked is, before any job runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from quantmap.errors import QuantmapError
from quantmap.mapping.method import FEWEST_CONCEPTS, find_method, method_names
from quantmap.norms.merging import read_experiments
from quantmap.norms.norms import Norms
from quantmap.norms.reading import Gold
from quantmap.study.comparisons import Comparisons, fitting_cost, method_argument, method_options
from quantmap.study.jobs import Cost, Job, Jobs, Raw
from quantmap.study.keys import Checksums, digest
from quantmap.study.params import Groups, NormSet, Params, in_force, read_params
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
    alignment = locate(study.alignment, f"{setting}.alignment")

    def add_norms(label: str, sets: Mapping[str, NormSet], gold: Gold) -> Job:
        files = {
            name: (
                Raw.file(locate(s.file, f"{setting}.{label}.{name}.file")),
                s.maximum,
                s.encoding,
            )
            for name, s in sets.items()
        }
        return jobs.add(
            "norms", label, Cost(mem_mb=1500), sets=files, gold=gold, alignment=Raw.file(alignment)
        )

    norms = add_norms("norm_sets", study.norm_sets, params.norms)
    external = (
        add_norms("external_norms", study.external_norms, Gold()) if study.external_norms else None
    )
    # Read here too, so that a changed label is no reason to count again: only the names are.
    sets = {
        name: (Path(file), *rest)
        for name, (file, *rest) in norms.order["arguments"]["sets"].items()
    }
    experiments = read_experiments(sets, params.norms, alignment)  # type: ignore[arg-type]
    widest, test_concepts = list(experiments.values())[-1], _test_concepts(params, experiments)
    _check_methods(mapping.methods, widest)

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
        provenance={
            "quantmap": version("quantmap"),
            "overrides": changed,
            "settings": in_force(params),
            "sha256": _listed(jobs.inputs),
        },
    )
    jobs.checksums.save()

    own = sorted(study.model_fields_set & Groups.model_fields.keys())
    remarks = [f"{setting}.{group} takes precedence over the general {group}" for group in own]
    if lacks_corpus:
        places = ", ".join(corpus.path for corpus in study.corpora)
        remarks.append(f"no corpus in {places}: the count space will not be run")
    return Plan(params.study, jobs.root, jobs.by_name, report, model, remarks)


def _test_concepts(params: Params, experiments: Mapping[str, Norms]) -> dict[str, int]:
    study, sizes = params.chosen, {}
    for name, norms in experiments.items():
        total, is_set = len(norms.concepts), name in study.norm_sets
        given = study.norm_sets[name].test_concepts if is_set else study.merged_test_concepts
        sizes[name] = given or max(1, total // 4)
        if (most := total - FEWEST_CONCEPTS) < sizes[name]:
            key = f"norm_sets.{name}.test_concepts" if is_set else "merged_test_concepts"
            advice = f"set it to {most} or less" if most > 0 else "the norms need more concepts"
            raise QuantmapError(
                f"studies.{params.study}.{key} is {sizes[name]}, but {name} has {total} concepts "
                f"and training needs {FEWEST_CONCEPTS}; {advice}"
            )
    return sizes


def _check_methods(methods: list[str], norms: Norms) -> None:
    try:
        for method in methods:
            find_method(method).check(norms)
    except QuantmapError as error:
        raise QuantmapError(f"mapping.methods: {error}") from None
    names = [Path(method).stem for method in methods]
    own = {Path(method).stem for method in methods if method.endswith(".py")}
    if len(set(names)) < len(names) or own & set(method_names()):
        raise QuantmapError("mapping.methods: two methods have the same name; rename one")


def _listed(inputs: Mapping[str, str]) -> dict[str, str]:
    """Checksums by name. A corpus of thousands of files gets one for each of its folders."""
    folders: dict[Path, dict[str, str]] = {}
    for name, checksum in inputs.items():
        folders.setdefault(Path(name).parent, {})[Path(name).name] = checksum
    listed: dict[str, str] = {}
    for folder, files in folders.items():
        # A path outside the study says nothing to a reader, and differs between machines.
        prefix = "" if folder.is_absolute() else f"{folder}/"
        if len(files) > 20:
            files = {f"* ({len(files)} files in {folder.name})": digest(files)}
        listed |= {prefix + name: checksum for name, checksum in files.items()}
    return listed
