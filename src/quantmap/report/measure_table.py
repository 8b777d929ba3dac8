"""The study's method on every headline measure, beside the baseline that is strongest on it."""

from collections.abc import Iterator

import pandas as pd

from quantmap.evaluation.runs import PAPER_METHOD, WITH_ENGLISH, Run
from quantmap.report.context import Report, Table, method_name
from quantmap.report.rivals import baseline_cell, no_vectors_cell

# Each measure's label and definition. The glossary defines Spearman.
_MEASURES = {
    "spearman": ("Spearman", "It is taken over all the labelled pairs of the test concepts."),
    "spearman_unconditional": ("Spearman, open question",
        "Spearman when every pair is asked the open question, even if its feature was listed."),
    "spearman_annotators": ("Spearman against single annotators",
        "Spearman with each annotator's own labels, averaged over the annotators."),
    "spearman_unseen": ("Spearman on features unseen in training",
        "Spearman over the pairs whose feature no training concept has."),
    "top_k": ("a concept's K features in its top K",
        "If the norms list K features for a concept, the proportion of them among the K that the "
        "method ranks highest."),
    "top_k_seen": ("top K, ranking training features only",
        "The proportion of a concept's K listed features in its top K, when only features that a "
        "training concept has are ranked."),
    "spearman_within_feature": ("mean Spearman within a feature",
        "Spearman across concepts, for each feature whose gold varies, averaged."),
    "p": ("quantifiers: P", "The mean P of the quantifiers that the method names."),
    "true": ("quantifiers: true statements",
        "How often the gold entails the method's statement, as “all” entails “some”."),
    "exact": ("quantifiers: exact agreement", "How often the method names the gold quantifier."),
    "all_precision": ("most probable quantifier: precision of “all”",
        "Of the pairs where the method finds “all” likeliest, the proportion whose gold is “all”."),
    "all_recall": ("most probable quantifier: recall of “all”",
        "Of the pairs whose gold is “all”, the proportion where the method finds “all” likeliest."),
    "calibration_error": ("most probable quantifier: calibration error",
        "The mean gap between the probability that the method gives its likeliest quantifier and "
        "how often that is right, in ten bands of probability. Lower is better."),
    "auc": ("external norms: AUC",
        "The chance that a true pair is ranked above a false one: 0.5 is guessing. A pair is true if "
        "its gold share is 0.75 or more, and false if it is 0."),
    "true_at_5_false": ("external norms: true affirmed at 5% false",
        "The proportion of true pairs above the cut-off that lets 5% of false pairs through."),
    "false_affirmed": ("external norms: “some” or more on false pairs",
        "The proportion of false pairs that get “some”, “most” or “all”. Lower is better."),
    "true_affirmed": ("external norms: “some” or more on true pairs",
        "The proportion of true pairs that get “some”, “most” or “all”."),
    "affirmed_precision": ("external norms: affirmed pairs that are true",
        "Of the true and false pairs that get “some” or more, the proportion that are true. A "
        "method can win one of the last three measures by affirming almost nothing or almost "
        "everything, so read them together."),
}  # fmt: skip
_HELPED = ", with english's answers as an input"
_HELPED_MEANS = (
    "The same measure, when the method is also given the answers of english, the built-in model. "
    "Its labels are a language model's, which may have met published norms in its own training."
)


def _headline_measures(report: Report) -> Iterator[tuple[str, str]]:
    """Experiment and measure."""
    experiments = report.experiments
    first, merged = experiments.first, experiments.merged_name
    yield from ((experiment, "spearman") for experiment in experiments)
    if merged != first:
        yield merged, "spearman_unconditional"
    yield first, "spearman_annotators"
    if not experiments[first].on_main_features().pairs["exhaustive"].all():
        for measure in ("spearman_unconditional", "spearman_unseen", "top_k", "top_k_seen"):
            yield first, measure
    for measure in "spearman_within_feature p true exact all_precision all_recall".split():
        yield experiments.with_most_negatives, measure
    yield experiments.with_most_negatives, "calibration_error"
    for measure in "auc true_at_5_false false_affirmed true_affirmed affirmed_precision".split():
        yield merged, measure


def measure_table(report: Report) -> Table:
    rows, method = [], method_name(report.about.methods[0])
    sealed, plsr = f"{method}, sealed fifth", "PLSR, same vectors"
    terms = dict(_MEASURES.values()) | {
        "norms": "The method is trained on this set, and tested on its unseen concepts.",
        "measure": "What the row scores. Higher is better, unless its definition says otherwise.",
        method: "The column gives its score over the study's splits.",
        sealed: "Its score on one further split, which holds out a fixed fifth of the concepts."
        + " They played no part in the design of gp." * report.about.compare_with_paper,
        plsr: f"The score of PLSR, given the same word vectors as {method}.",
    }
    for experiment, measure in _headline_measures(report):
        model, label = report.model(experiment), _MEASURES[measure][0]
        runs = {label: model}
        if measure in ("spearman", "spearman_annotators", "exact"):
            runs[label + _HELPED] = Run(experiment, WITH_ENGLISH, model.method)
            terms[label + _HELPED] = _HELPED_MEANS
        for name, run in runs.items():
            if report.results.values(run, measure).empty:
                continue
            row = {"norms": report.set_name(experiment), "measure": name}
            row |= {method: report.cell(run, measure), sealed: report.cell(run, measure, "sealed")}
            row["best baseline"] = baseline_cell(report, experiment, measure)
            row["best with no vectors"] = no_vectors_cell(report, experiment, measure)
            if model.method != PAPER_METHOD:
                same = Run(experiment, report.about.best_space, PAPER_METHOD)
                row[plsr] = report.cell(same, measure)
            rows.append(row)
    return Table("model", f"The {method} method", _note(report), pd.DataFrame(rows), terms, keys=2)


def _note(report: Report) -> str:
    first = report.model(report.experiments.first)
    note = (
        f"Scores on unseen concepts, with the space “{report.about.best_space}”. Each pair is asked the "
        "question that its labels answer: given relevance where the norms judge only listed features, "
        "and the open question where they judge every pair."
    )
    if report.mixes_questions:
        note += (
            " On the merged set, the question also tells a method which kind of set a pair is from. "
            "PLSR cannot use that hint, and no method gets it in the rows for the open question."
        )
    if len(report.results.external):
        note += (
            " External norms are scored on the test concepts, for the features that have the same "
            "name in the training norms."
        )
        note += report.about.compare_with_paper * (
            " gp was tuned on how many of the Leuven norms' true and false pairs it affirms, so those "
            "two figures are not test results."
        )
    if len(report.results.values(first, "one_annotator")):
        note += (
            f" On the test pairs of {report.set_name(first.experiment)}, Spearman between two "
            f"annotators is {report.cell(first, 'one_annotator')}. Between one annotator and the mean of "
            f"the others it is {report.cell(first, 'other_annotators')}, which is the figure to compare "
            "with “Spearman against single annotators”."
        )
    if "encoder" in report.about.spaces:
        note += " The encoder may have met these norms in its own training."
    return note
