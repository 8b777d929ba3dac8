"""The report's opening sentences, and the headline metrics. Both are computed, never written."""

from typing import Any

import pandas as pd

from quantmap.evaluation.measures import spearman
from quantmap.evaluation.runs import Run
from quantmap.report.context import ABSENT, PAPER_METHOD, Report, method_name, run_name
from quantmap.report.gains import best_baseline, gain
from quantmap.report.mapping_tables import REPRODUCED, SEEN_ONLY, correlations


def caveats(report: Report) -> list[str]:
    said = [report.about.note] if report.about.note else []
    if any(
        n.model_labelled for n in report.experiments.values()
    ) and "model-labelled" not in "".join(said):
        said.append("Some of these norms are model-labelled, not judged by people.")
    if report.about.lacks_corpus:
        said.append("No corpus was found, so the count column (cooc) was not run.")
    if overrides := report.provenance["overrides"]:
        changes = ", ".join(f"{name} = {value}" for name, value in overrides.items())
        said.append(f"These results were made with --config overrides of params.yaml: {changes}.")
    return said


def findings(report: Report) -> list[str]:
    results, method = report.results, method_name(report.about.methods[0])

    def score(run: Run, measure: str = "spearman", style: str = ".2f") -> str:
        values = results.values(run, measure)
        deviation = f" ± {values.std():.2f}" if len(values) > 1 and "%" not in style else ""
        return format(values.mean(), style) + deviation if len(values) else "no defined score"

    def bare(run: Run, measure: str, style: str = ".2f") -> str:
        return score(report.strongest_baseline(run.experiment, measure), measure, style)

    said = []
    for name in report.experiments.sets:
        model, rival = report.model(name), best_baseline(report, name)
        text = f"On unseen concepts of {report.set_name(name)}, "
        if found := gain(report, model, rival):
            text += (
                f"{method} {'gains' if found.value >= 0 else 'loses'} {abs(found.value):.3f} in "
                f"Spearman against the best baseline (95% interval {found.low:+.3f} to "
                f"{found.high:+.3f}). {found.verdict()} "
            )
        text += f"The score is {score(model)} ({run_name(model)}) against {score(rival)} ({run_name(rival)})."
        if report.plsr(name) not in (model, rival):
            text += f" The paper's method scores {score(report.plsr(name))} ({run_name(report.plsr(name))})."
        if rival != (plain := report.strongest_baseline(name)):
            text += f" With no vectors, the best is {score(plain)} ({method_name(plain.method)})."
        if found and found.value < 0 and (ceiling := _ceiling(report, model)) < found.theirs.mean():
            text += (
                f" So much of the gold is tied that even a perfect order with no ties would score "
                f"{ceiling:.2f}, while a baseline that copies labels can tie. Exact agreement is the "
                f"fairer test: {score(model, 'exact', '.1%')} against {score(rival, 'exact', '.1%')}."
            )
        said.append(text)
    first = report.model(report.experiments.first)
    if len(results.values(first, "other_annotators")):
        said.append(
            f"Against a single annotator {method} scores {score(first, 'spearman_annotators')}, where the "
            f"mean of the other annotators scores {score(first, 'other_annotators')}, and the best with no "
            f"vectors {bare(first, 'spearman_annotators')}."
        )
    dense = report.model(report.experiments.with_most_negatives)
    if len(results.values(dense, "true")):
        said.append(
            f"{score(dense, 'true', '.0%')} of {method}'s quantified statements on "
            f"{report.set_name(dense.experiment)} are true, against "
            f"{bare(dense, 'true', '.0%')} with no vectors. A vague statement is easily true: "
            f"{score(dense, 'exact', '.0%')} have exactly the gold quantifier, against "
            f"{bare(dense, 'exact', '.0%')}."
        )
    if report.about.compare_with_paper:
        cells = correlations(report).cells
        verdicts = cells["reproduced"][cells["reproduced"] != ABSENT]
        missed = cells[cells["reproduced"] == "no, lower"]["train"].unique()
        same, higher, lower = (
            (verdicts == v).sum() for v in (REPRODUCED, "no, higher", "no, lower")
        )
        said.append(
            f"Of the {len(verdicts)} figures in the paper's Table 3 that were run, {same} reproduce "
            f"to within two standard deviations. {higher} come out higher and {lower} lower"
            + (f" (training on {' or '.join(missed)})." if len(missed) else ".")
        )
        if SEEN_ONLY in cells:
            said.append(
                f"Scoring only features that a training concept has, "
                f"{(cells['within two deviations'] == REPRODUCED).sum()} come that close. This "
                "reading of the paper was found by trying many, so it is only a hypothesis."
            )
    return said


def _ceiling(report: Report, run: Run) -> float:
    gold = report.results.of(report.results.pairs, run)["gold"]
    return spearman(gold.rank(method="first").to_numpy(), gold.to_numpy())


def metrics(report: Report) -> dict[str, Any]:
    """experiment → space → method → metric. A screenful; tables/scores.tsv has the rest."""
    results, found = report.results, dict[str, Any]()

    def record(run: Run, *measures: str) -> None:
        for measure in measures:
            if len(values := results.values(run, measure)):
                place = found.setdefault(run.experiment, {}).setdefault(run.space, {})
                place = place.setdefault(run.method, {})
                place[measure] = round(values.mean(), 4)
                if len(values) > 1:
                    place[f"{measure}_sd"] = round(values.std(), 4)

    for name in report.experiments:
        for space in report.word_spaces:
            record(Run(name, space, PAPER_METHOD), "spearman")
        for method in report.about.methods:
            if method != PAPER_METHOD:
                record(report.run(name, report.about.best_space, method), "spearman")
        record(report.baseline(name), "spearman")
        record(report.baseline(name, report.about.methods[0]), "spearman")
    for run in (
        report.model(report.experiments.with_most_negatives),
        report.baseline(report.experiments.with_most_negatives, "feature_best"),
    ):
        record(run, "p")
    for run in (
        report.model(report.experiments.merged_name),
        report.baseline(report.experiments.merged_name),
    ):
        record(run, "auc")
    if any(norms.model_labelled for norms in report.experiments.values()):
        found["model_labelled"] = True
    if overrides := report.provenance["overrides"]:
        found["overrides"] = {name: str(value) for name, value in overrides.items()}
    return found


def all_scores(report: Report) -> pd.DataFrame:
    keys = ["experiment", "space", "method", "kind", "fraction", "measure"]
    grouped = report.results.scores.groupby(keys)["value"]
    return grouped.agg(mean="mean", sd="std", splits="size").round(4).reset_index()


def by_split(report: Report) -> pd.DataFrame:
    """For `dvc plots`, so its columns are the same in every study."""
    first = report.experiments.first
    runs = {
        "model": report.model(first),
        PAPER_METHOD: report.plsr(first),
        "feature_mean": report.baseline(first),
    }
    scores = {name: report.results.values(run, "spearman") for name, run in runs.items()}
    return pd.DataFrame(scores).round(4).rename_axis("split").reset_index()
