"""How well `infer` agrees with people on the strength of arguments from some kinds to others.

    python benchmarks/reasoning.py FOLDER

The folder holds `bhatia_e1.jsonl` and `osherson_e2.jsonl`. Each interval is from resampling arguments.
"""

import sys
from pathlib import Path

import pandas as pd
from context import MODEL, show
from threadpoolctl import threadpool_limits

from quantmap.ask.induction import profiles
from quantmap.language.phrasing import listed_kinds

PROPERTY = "have sesamoid bones"  # one that nobody has beliefs about


def strength(premises: list[str], conclusion: str, opening: str) -> float:
    given, asked = (
        [f"{listed_kinds([MODEL._answerer.concept(kind)])} {PROPERTY}" for kind in kinds]
        for kinds in (premises, [conclusion])
    )
    return MODEL.infer(opening + asked[0], given).probability


def likeness(premises: list[str], conclusion: str) -> float:
    """The baseline (Osherson et al. 1990): each kind in the conclusion has its likest premise."""
    answerer = MODEL._answerer
    kinds = answerer.kinds.of(conclusion) * (len(premises) > 1) or [conclusion]
    given, asked = (
        profiles(answerer, list(map(answerer.concept, each))) for each in (premises, kinds)
    )
    return float((asked @ given.T).max(axis=1).mean())


if __name__ == "__main__":
    for name, opening in (("bhatia_e1", ""), ("osherson_e2", "All ")):
        table = pd.read_json(Path(sys.argv[1], f"{name}.jsonl"), lines=True)
        with threadpool_limits(1):
            table["infer"] = [
                strength(r.premise, r.conclusion, opening) for r in table.itertuples()
            ]
        table["likeness"] = [likeness(r.premise, r.conclusion) for r in table.itertuples()]
        for column in ("infer", "likeness"):
            show(
                f"{name}, r of {column}", table, "idx", lambda t, c=column: t[c].corr(t["strength"])
            )
