"""Dense norms as a folder: `features.tsv`; `labels/`, with all that is not "no"; `panels/`;
`restricted/`, with what modifiers change; and `reliability.json`, from labelling twice."""

import csv
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from quantmap.files import storage
from quantmap.files.lfs import check_fetched
from quantmap.language.names import normalise
from quantmap.quantifiers.scale import NO, QUANTIFIERS

if TYPE_CHECKING:  # the rows are also read where there is no time to import pandas
    from quantmap.norms.norms import Norms
    from quantmap.quantifiers.weights import Weights

LABELS, PANELS, RESTRICTED, RELIABILITY = "labels", "panels", "restricted", "reliability.json"


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    check_fetched(path)
    lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return csv.DictReader(lines, delimiter="\t")


def folder_files(folder: Path) -> list[Path]:
    parts = (sorted(folder.glob(f"{name}/*.tsv")) for name in (LABELS, PANELS, RESTRICTED))
    return [folder / "features.tsv", *chain(*parts), *folder.glob(RELIABILITY)]


def read_labels(features_file: Path, *paths: Path, weights: "Weights") -> "Norms":
    """Every shared feature of every concept, "no" unless it is listed; each concept's own
    features; and the panels. Where a pair comes twice, the concept's own list wins."""
    import pandas as pd

    from quantmap.norms.norms import Norms

    def rows_in(*parts: str) -> Iterator[dict[str, str]]:
        return (row for path in paths if path.parent.name in parts for row in read_rows(path))

    shared = {row["feature"]: row["type"] for row in read_rows(features_file)}
    listed = list(rows_in(LABELS, "again"))
    concepts = sorted({row["concept"] for row in listed})
    row_of = {concept: row for row, concept in enumerate(concepts)}
    written, rows, labels = list(shared), [], []
    for row in listed:
        written += (run := row["features"].split())
        rows += [row_of[row["concept"]]] * len(run)
        labels += [QUANTIFIERS.index(row["quantifier"])] * len(run)
    own = len(rows)
    for row in rows_in(PANELS):
        written += [row.pop("feature")] * len(row)
        rows += map(row_of.__getitem__, row)
        labels += map(QUANTIFIERS.index, row.values())
    codes, spelt = pd.factorize(np.array(written, object))
    names, features = pd.factorize(np.array([name.lower() for name in spelt], object), sort=True)
    shared_columns, columns = np.split(names[codes], [len(shared)])

    # Cells are numbered row by row, so sorting them sorts by concept and then by feature.
    every = np.add.outer(np.arange(len(concepts)) * len(features), shared_columns).ravel()
    cells = np.concatenate([np.array(rows) * len(features) + columns, every])
    cells, first = np.unique(cells, return_index=True)
    quantifiers = np.concatenate([labels, np.full(len(every), NO)])[first]
    kept_rows, columns = np.divmod(cells, len(features))
    is_exhaustive = np.isin(columns, shared_columns) | (first >= own)
    spellings = pd.Series(spelt, names).sort_values().groupby(level=0).first()
    pairs = pd.DataFrame(
        {
            "concept": pd.array(concepts, "str").take(kept_rows),
            "feature": pd.array(features, "str").take(columns),
            "quantifier": quantifiers,
            "share": weights.array()[quantifiers],
            "labels": pd.array([""], "str").take(np.zeros(len(cells), int)),
            "exhaustive": is_exhaustive,
            "listed": ~is_exhaustive,
            "spelling": pd.array(spellings, "str").take(columns),
            "model_labelled": True,
        }
    )
    restricted = {
        f"{row['modifier'].lower()} {row['concept']}": {
            f.lower(): rank for rank, q in enumerate(QUANTIFIERS) for f in (row[q] or "").split()
        }
        for row in rows_in(RESTRICTED)
    }
    return Norms(
        pairs,
        weights,
        types={normalise(feature): kind for feature, kind in shared.items()},
        reliability=next((storage.read_json(p) for p in paths if p.name == RELIABILITY), {}),
        restricted=restricted,
    )
