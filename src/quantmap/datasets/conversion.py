"""Published judgements in layouts of their own, as long tables of concept, feature and share."""

from pathlib import Path

import pandas as pd

COLOURS = "black blue brown gray green orange pink purple red white yellow".split()
# Forbes et al. shortened McRae's names. These two no longer read as predicates.
_FORBES_WORDING = {"pairs": "comes_in_pairs", "words_on_it": "has_words_on_it"}


def forbes(judgements: Path, test_objects: Path, test: bool) -> str:
    """As its authors do, this counts a pair false if the judges did not agree on it."""
    grid = pd.read_csv(judgements, index_col=0).rename(columns=_FORBES_WORDING)
    grid = grid[grid.index.isin(test_objects.read_text("utf-8").split()) == test]
    return _long(grid.clip(lower=0))


def coda(annotations: Path, objects: Path) -> str:
    """Each rater's ratings of an object are scaled to sum to 1, and then averaged."""
    ratings = pd.read_json(annotations, lines=True).query("included")
    about = pd.read_json(objects, lines=True).set_index("class_id")
    # Some objects have only a plural. The display name has any sense: "Drill (Tool)".
    shown, nouns = about["display_name"].str.lower(), about["object_s"].fillna(about["object_pl"])
    names = shown.where(shown.str.endswith(")"), nouns)
    shares = ratings[COLOURS].div(ratings[COLOURS].sum(axis=1), axis=0)
    # A few rated objects are not among the 521 that CoDa publishes, and so get no name.
    return _long(shares.groupby(ratings["class_id"].map(names)).mean().add_prefix("is_"))


def misra(sentences: Path) -> str:
    """Each feature has as many false pairs as true ones, and nobody checked the false ones."""
    table = pd.read_csv(sentences).rename(columns={"label": "share"})[
        ["concept", "feature", "share"]
    ]
    return str(table.to_csv(sep="\t", index=False, lineterminator="\n"))


def _long(grid: pd.DataFrame) -> str:
    table = grid.rename_axis("concept").reset_index()
    table = table.melt("concept", var_name="feature", value_name="share")
    return str(table.to_csv(sep="\t", index=False, float_format="%.9g", lineterminator="\n"))
