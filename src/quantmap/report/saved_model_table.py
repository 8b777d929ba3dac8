"""The saved model's scores, got just as a user would get them with `quantmap evaluate`."""

from typing import Any

import pandas as pd

from quantmap.evaluation.baselines import BASELINES
from quantmap.report.context import ABSENT, HELD_OUT, Report, Table, listed

# Of an evaluation's measures, those that sum it up.
_SHOWN = {
    "auc": "The chance that a true pair is ranked above a false one: 0.5 is guessing. A pair is true "
    "if its gold share is 0.75 or more, and false if it is 0.",
    "f1": "The harmonic mean of precision and recall, where a share of 0.5 or more counts as yes.",
    "spearman": "The rank correlation of predicted shares with the gold, over all the row's pairs.",
    "spearman_within_concept": "The rank correlation within each concept, averaged over concepts.",
    "top_feature": "How often a concept's highest prediction is on its highest rated feature.",
    "exact": "How often the model names the gold quantifier.",
    "accuracy": "How often yes or no is right, where a share of 0.5 or more counts as yes.",
}
_SHOWN_IF_UNSEEN = {
    "known": "The proportion of answers that the model marks as known. The rest are guesses: it is "
    "torn between the ends of the scale, or has met nothing like the word or the feature.",
    "precision_where_known": "Of the known answers with a share of 0.5 or more, the proportion that "
    "are true.",
}
_TERMS = {
    "question": "What the model was asked about each pair.",
    "open": "How many have the feature, with no hint that it applies at all.",
    "given relevant": "How many have the feature, knowing that someone listed it for the concept.",
    "group": "Which of the set's pairs the row scores.",
    "all": "Every pair that the model answers.",
    "trained pairs": "Pairs that also have a label in the model's training norms.",
    "unseen concepts": "Pairs whose concept is not in the model's training norms.",
    "unseen features": "Pairs whose feature is not in the model's training norms.",
    "pairs": "How many pairs the group has.",
    "measure": "What the row scores, under the name that quantmap evaluate gives it. Higher is better.",
    "model [95% interval]": "The saved model's score.",
    "baseline [95% interval]": "The score of the strongest baseline on this measure, of those that "
    "give every concept the same answer on a feature.",
    "which baseline": "That baseline's name. Those that begin with own_ learn from the scored set's "
    "labels for other concepts, which the model is not given.",
    ABSENT: "This measure has no baseline.",
}


def saved_model(report: Report) -> Table:
    rows, terms = [], _TERMS | _SHOWN | _SHOWN_IF_UNSEEN
    terms |= {name: f"A baseline: {meaning}." for name, meaning in BASELINES.items()}
    for name, found in report.saved_model.items():
        if name.endswith(HELD_OUT):
            terms[_set_name(report, name)] = (
                "The same set, with each concept answered by a model that was trained again without it."
            )
        for group, scores in found.get("scores", {}).items():
            if group == "untrained_pairs" or (group != "all" and scores == found["scores"]["all"]):
                continue
            measures = _SHOWN | (_SHOWN_IF_UNSEEN if group in ("all", "unseen_concepts") else {})
            rows += [
                {
                    "norms": _set_name(report, name),
                    "question": found["question"],
                    "group": group.replace("_", " "),
                    "measure": measure,
                    "pairs": scores["pairs"],
                    "model [95% interval]": _cell(scores[measure]),
                    "baseline [95% interval]": _cell(rival := scores[measure]["baseline"]),
                    "which baseline": rival["name"] if rival else ABSENT,
                }
                for measure in measures
                if measure in scores
            ]
    title = "The saved model, as a user calls it"
    return Table("saved-model", title, _note(report), pd.DataFrame(rows), terms, keys=4)


def _set_name(report: Report, name: str) -> str:
    return report.set_name(name.removesuffix(HELD_OUT)) + HELD_OUT * name.endswith(HELD_OUT)


def _note(report: Report) -> str:
    note = (
        "The saved model was trained on all of the study's norms. Here it is scored as the command "
        "quantmap evaluate would score it, given nothing but concepts and features."
    )
    if own := [report.set_name(name) for name in report.saved_model if name in report.experiments]:
        note += f" It was trained on {listed(own)}, so those rows are not a test."
    skipped = [
        f"{found['skipped']:,} of {report.set_name(name)}"
        for name, found in report.saved_model.items()
        if found.get("skipped") and not name.endswith(HELD_OUT)
    ]
    if skipped:
        note += f" Pairs that it does not answer are left out: {listed(skipped)}."
    return note


def _cell(score: dict[str, Any] | None) -> str:
    return "{value:.3f} [{low:.3f}, {high:.3f}]".format(**score) if score else ABSENT
