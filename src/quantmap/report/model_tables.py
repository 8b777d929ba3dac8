"""The study's own method against PLSR, baselines and people, like for like."""

from collections.abc import Iterator

import pandas as pd

from quantmap.evaluation.measures import ACCEPTED_FROM, reliability
from quantmap.evaluation.runs import WITH_ENGLISH, WORDING, Run, without
from quantmap.quantifiers.scale import PROBABILITIES, SOME
from quantmap.report.context import PAPER_METHOD, Report, Table, mean_and_sd, method_name
from quantmap.report.gains import gain
from quantmap.report.learning_tables import active_learning, generalisation
from quantmap.report.saved_model_table import saved_model


def model_tables(report: Report) -> Iterator[Table]:
    yield from (
        _measures(report),
        _against_plsr(report),
        _ablations(report),
        generalisation(report),
        saved_model(report),
    )
    if len(report.results.external):
        yield _applicability(report)
    if report.curves is not None:
        yield active_learning(report, report.curves)


def _headline_measures(report: Report) -> Iterator[tuple[str, str, str]]:
    """Experiment, measure and its description."""
    first, dense, merged = (
        report.experiments.first,
        report.experiments.with_most_negatives,
        report.experiments.merged_name,
    )
    for experiment in report.experiments:
        yield experiment, "spearman", "Spearman"
    if merged != first:
        yield merged, "spearman_unconditional", "Spearman, the open question for every pair"
    yield first, "spearman_annotators", "Spearman against single annotators"
    if not report.experiments[first].on_main_features().pairs["exhaustive"].all():
        yield first, "spearman_unconditional", "Spearman, not given relevance"
        yield first, "spearman_unseen", "Spearman on features unseen in training"
        yield first, "top_k", "a concept's K features in its top K"
        yield first, "top_k_seen", "the same, ranking training features only"
    yield dense, "spearman_within_feature", "mean Spearman within a feature"
    yield dense, "p", "quantifiers: P"
    yield dense, "true", "quantifiers: true statements"
    yield dense, "exact", "quantifiers: exact agreement"
    yield dense, "all_precision", "most probable quantifier: precision of “all”"
    yield dense, "all_recall", "most probable quantifier: recall of “all”"
    yield dense, "calibration_error", "most probable quantifier: calibration error"
    yield merged, "auc", "external norms: AUC"
    yield merged, "true_at_5_false", "external norms: true affirmed at 5% false"
    yield merged, "false_affirmed", "external norms: “some” or more on false pairs"
    yield merged, "true_affirmed", "external norms: “some” or more on true pairs"
    yield merged, "affirmed_precision", "external norms: affirmed pairs that are true"


def _measures(report: Report) -> Table:
    rows, method = [], method_name(report.about.methods[0])
    for experiment, measure, label in _headline_measures(report):
        model = report.model(experiment)
        if report.results.values(model, measure).empty:
            continue
        rival = report.strongest_baseline(experiment, measure)
        if measure in ("false_affirmed", "true_affirmed", "affirmed_precision"):  # one trade-off
            rival = report.strongest_baseline(experiment, "auc")
        rows.append(
            {
                "norms": report.set_name(experiment),
                "measure": label,
                method: report.cell(model, measure),
                f"{method}, sealed fifth": report.cell(model, measure, "sealed"),
                "PLSR, same vectors": report.cell(
                    Run(experiment, report.about.best_space, PAPER_METHOD), measure
                ),
                "no vectors": report.cell(rival, measure),
                "which is": method_name(rival.method)
                if len(report.results.values(rival, measure))
                else "",
            }
        )
        helped = Run(experiment, WITH_ENGLISH, model.method)
        if measure in ("spearman", "spearman_annotators", "exact") and len(
            report.results.values(helped, measure)
        ):
            own = {
                method: report.cell(helped, measure),
                f"{method}, sealed fifth": report.cell(helped, measure, "sealed"),
            }
            rows.append(
                rows[-1] | own | {"measure": f"{label}, with english's answers as an input"}
            )
    note = (
        f"With the {report.about.best_space} space. Each pair is asked the question that its labels "
        "answer: given relevance where the norms list only features that apply, and the open question "
        "where they judge every pair. “No vectors” is the strongest, on these test concepts, of four "
        f"simple baselines and {method} itself given everything but vectors. The sealed fifth is one "
        "more split, fixed by the concepts' names."
        + " Its concepts played no part in the design of gp."
        * report.about.compare_with_paper
    )
    if len(report.experiments) > 1:
        note += (
            f" On the union, asking each pair its own question tells {method} which kind of set it is "
            "from. “Feature mean by kind of set” is told the same; PLSR cannot use it. In the row "
            "“the open question for every pair” no method is told."
        )
    if len(report.results.external) and report.about.compare_with_paper:
        note += (
            " The shares of Leuven's true and false pairs that gp affirms were aimed at during "
            "development, so they are no test result."
        )
    first = report.model(report.experiments.first)
    if len(report.results.values(first, "one_annotator")):
        note += (
            f" On the same pairs of {report.set_name(first.experiment)}, one annotator agrees with "
            f"another at {report.cell(first, 'one_annotator')}, and the mean of the others with one at "
            f"{report.cell(first, 'other_annotators')}: that is the bar for “against single annotators”."
        )
    if (report.results.fits["space"] == WITH_ENGLISH).any():
        note += (
            " The labels of english are a language model's, which may have met these public norms in"
            " its own training."
        )
    if "encoder" in report.about.spaces:
        note += (
            " The encoder may have seen these norms, or text drawn from them, in its own training."
        )
    return Table("model", f"The {method} method", note, pd.DataFrame(rows))


def _compare(report: Report, ours: Run, theirs: Run) -> tuple[str, str, str, int] | None:
    """Both scores and their difference with its interval, on the splits that both were run on."""
    if not (found := gain(report, ours, theirs)):
        return None
    return mean_and_sd(found.ours), mean_and_sd(found.theirs), found.cell(), len(found.ours)


def _against_plsr(report: Report) -> Table:
    spaces = dict.fromkeys([*report.about.spaces, report.about.best_space])
    rows = [
        (report.set_name(experiment), space, method, *found)
        for experiment in report.experiments
        for method in report.about.methods
        for space in spaces
        if (
            found := _compare(
                report, report.run(experiment, space, method), Run(experiment, space, PAPER_METHOD)
            )
        )
    ]
    columns = [
        "norms",
        "space",
        "method",
        "Spearman",
        "PLSR",
        "difference [95% interval]",
        "splits",
    ]
    note = "Intervals are paired, and resample concepts, since splits overlap."
    return Table(
        "against-plsr",
        "Against PLSR on the same vectors",
        note,
        pd.DataFrame(rows, columns=columns),
    )


def _ablations(report: Report) -> Table:
    spaces, method, rows = report.about.spaces, report.about.methods[0], []
    for experiment in report.experiments:
        rivals = {f"only {space}": Run(experiment, space, method) for space in spaces}
        rivals |= {f"all but {space}": Run(experiment, without(space), method) for space in spaces}
        rivals["feature wording alone"] = Run(experiment, WORDING, method)
        rivals["no vectors at all"] = report.baseline(experiment, method)
        rivals["each feature's mean"] = report.baseline(experiment)
        for label, rival in rivals.items():
            if found := _compare(report, report.model(experiment), rival):
                within = report.cell(rival, "spearman_within_feature")
                rows.append(
                    (report.set_name(experiment), label, found[1], within, found[0], *found[2:])
                )
    columns = ["norms", "given", "Spearman", "within a feature", "with everything"]
    columns += ["what the rest adds [95% interval]", "splits"]
    note = (
        "Wording alone has no vectors for concepts. It shows how much of a pooled correlation is "
        "about features, which the correlation within a feature leaves out."
    )
    return Table("ablations", "What each space adds", note, pd.DataFrame(rows, columns=columns))


def _applicability(report: Report) -> Table:
    pairs = report.results.of(report.results.external, report.model(report.experiments.merged_name))
    pairs = pairs.dropna(subset=PROBABILITIES)
    stated = pairs[PROBABILITIES[SOME:]].sum(axis=1).to_numpy()
    by_any, by_most = (
        reliability(stated, gold.to_numpy())
        for gold in (pairs["gold"] > 0, pairs["gold"] >= ACCEPTED_FROM)
    )
    table = pd.DataFrame(
        {
            "stated chance of “some” or more": by_any["stated"].map("{:.2f}".format),
            "any judge accepts": by_any["observed"].map("{:.2f}".format),
            "three in four accept": by_most["observed"].map("{:.2f}".format),
            "pairs, over all splits": by_any["pairs"],
        }
    )
    note = (
        f"On the external norms' {pairs['concept'].nunique()} held-out concepts and "
        f"{pairs['feature'].nunique()} features that are named exactly as in the training norms; their "
        "other pairs are not scored. Norms that list only what applies give no false pairs to "
        "calibrate on, so read the model's confidence in an open question against this table."
    )
    return Table("applicability", "How far to trust that a feature applies", note, table)
