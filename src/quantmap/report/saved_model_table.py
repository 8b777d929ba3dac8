"""The saved model's scores, got just as a user would get them with `quantmap evaluate`."""

from typing import Any

import pandas as pd

from quantmap.report.context import ABSENT, Report, Table

# Of an evaluation's measures, those that sum it up.
SHOWN = ("auc", "f1", "spearman", "spearman_within_concept", "top_feature", "exact", "accuracy")
SHOWN_IF_UNSEEN = ("known", "precision_where_known")


def saved_model(report: Report) -> Table:
    rows = []
    for name, found in report.saved_model.items():
        for group, scores in found.get("scores", {}).items():
            if group == "untrained_pairs" or (group != "all" and scores == found["scores"]["all"]):
                continue
            rows += [
                {
                    "norms": name,
                    "question": found["question"],
                    "pairs": f"{group.replace('_', ' ')} ({scores['pairs']:,})",
                    "measure": measure,
                    "model [95% interval]": _cell(scores[measure]),
                    "feature mean": _cell(scores[measure]["baseline"]),
                }
                for measure in (*SHOWN, *SHOWN_IF_UNSEEN * group.startswith(("all", "unseen_c")))
                if measure in scores
            ]
    note = (
        "The model that was trained on all the study's norms, asked through `evaluate` with nothing "
        "but concepts and features. Its own norms show what it has kept, and are no test. The other "
        "sets were never trained on. The feature mean is the better of that over the set's other "
        "concepts and that in training. "
    )
    note += " ".join(
        f"{k}: {note}." for k, found in report.saved_model.items() for note in found["notes"]
    )
    return Table("saved-model", "The saved model, as a user calls it", note, pd.DataFrame(rows))


def _cell(score: dict[str, Any] | None) -> str:
    return "{value:.3f} [{low:.3f}, {high:.3f}]".format(**score) if score else ABSENT
