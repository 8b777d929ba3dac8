"""Dense norms as a folder: `features.tsv`; `labels/`, with all that is not "no"; `tenths/`;
`panels/`; `restricted/`, with what modifiers change; `reliability.json`, from labelling twice;
and the words and wordings that stand for others, in `synonyms.tsv` and `rewordings.tsv`."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.files.lfs import check_fetched
from quantmap.language.names import normalise, split_sense
from quantmap.norms.tenths import QUANTIFIER_OF, read_tenths
from quantmap.quantifiers.scale import NO, QUANTIFIERS

if TYPE_CHECKING:  # the rows are also read where there is no time to import pandas
    from quantmap.norms.norms import Norms
    from quantmap.quantifiers.weights import Weights

LABELS, PANELS, RESTRICTED, RELIABILITY = "labels", "panels", "restricted", "reliability.json"
TENTHS, SYNONYMS, REWORDINGS = "tenths", "synonyms.tsv", "rewordings.tsv"


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    check_fetched(path)
    lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return csv.DictReader(lines, delimiter="\t")


def folder_files(folder: Path) -> list[Path]:
    parts = (
        sorted(folder.glob(f"{name}/*.t[sx][vt]")) for name in (LABELS, TENTHS, PANELS, RESTRICTED)
    )
    tables = (folder.glob(name) for name in (RELIABILITY, SYNONYMS, REWORDINGS))
    return [folder / "features.tsv", *chain(*parts, *tables)]


def read_labels(features_file: Path, *paths: Path, weights: "Weights") -> "Norms":
    """Every shared feature of every concept, "no" unless it is listed; each concept's own
    features; the tenths; and the panels. Where a pair comes twice, the first of these wins."""
    import pandas as pd

    from quantmap.norms.norms import Norms

    def files_in(*parts: str) -> list[Path]:
        return [path for path in paths if path.parent.name in parts]

    def rows_in(*parts: str) -> Iterator[dict[str, str]]:
        return chain.from_iterable(read_rows(p) for p in files_in(*parts) if p.suffix == ".tsv")

    shared = {row["feature"]: row["type"] for row in read_rows(features_file)}
    listed = list(rows_in(LABELS, "again"))
    if not all(row.keys() >= {"concept", *QUANTIFIERS} for row in listed):
        raise QuantmapError(
            f"{features_file.parent / LABELS} needs the columns concept, {', '.join(QUANTIFIERS)}"
        )
    concepts = sorted({row["concept"] for row in listed})
    row_of = {concept: row for row, concept in enumerate(concepts)}
    synonyms, rewordings = (
        {
            first: second
            for p in paths
            if p.name == name
            for first, second in map(dict.values, read_rows(p))
        }
        for name in (SYNONYMS, REWORDINGS)
    )
    further = _further_rows(row_of, synonyms)

    spelt, left_out = _Numbering(rewordings), Counter[str]()
    parts = [
        _listed_cells(listed, row_of, spelt),
        _shared_cells(shared, len(concepts), spelt),
        *_tenths_cells(files_in(TENTHS), row_of, further, spelt, left_out),
        *(_panel_cells(row, row_of, spelt) for row in rows_in(PANELS)),
    ]
    rows, written, labels, kinds = (
        np.concatenate([np.broadcast_to(part[n], len(part.rows)) for part in parts], dtype=np.int32)
        for n in range(len(_Cells._fields))
    )
    names, features = pd.factorize(np.array([name.lower() for name in spelt], object), sort=True)
    # Cells are numbered row by row, so sorting them sorts by concept and then by feature.
    cells, first = np.unique(rows.astype(int) * len(features) + names[written], return_index=True)
    rows, columns = (part.astype(np.int32) for part in np.divmod(cells, len(features)))
    labels, kinds = labels[first], kinds[first]
    is_listed = (kinds == _LISTED) & ~np.isin(
        columns, names[[spelt[feature] for feature in shared]]
    )
    spellings = pd.Series(list(spelt), names).sort_values().groupby(level=0).first()
    # Categories, since millions of pairs would take 300 MB as text.
    coded = pd.Categorical.from_codes
    pairs = pd.DataFrame(
        {
            "concept": coded(rows, concepts),
            "feature": coded(columns, features),
            "quantifier": np.append(range(_TENTHS), QUANTIFIER_OF)[labels],
            "share": np.append(weights.array(), np.arange(11) / 10)[labels],
            "labels": coded(np.zeros(len(cells), np.int8), [""]),
            "exhaustive": ~is_listed & (kinds != _NAMED),
            "listed": is_listed,
            "spelling": coded(columns, spellings),
            "model_labelled": True,
        },
        copy=False,
    )
    restricted = {
        f"{row['modifier'].lower()} {row['concept']}": {
            rewordings.get(f, f).lower(): rank
            for rank, q in enumerate(QUANTIFIERS)
            for f in (row[q] or "").lower().split()
        }
        for row in rows_in(RESTRICTED)
    }
    for path in (path for path in files_in(RESTRICTED) if path.suffix == ".txt"):
        for kind, _, further_labels in read_tenths(path)[1]:
            for feature, tenths in further_labels.items():
                name = rewordings.get(feature.lower(), feature).lower()
                restricted[kind.replace("/", " ")].setdefault(name, int(QUANTIFIER_OF[tenths]))
    return Norms(
        pairs,
        weights,
        types={normalise(feature): kind for feature, kind in shared.items()},
        reliability=next((storage.read_json(p) for p in paths if p.name == RELIABILITY), {}),
        restricted=restricted,
        synonyms=synonyms,
        notices=(
            f"{left_out.total():,} labels in {TENTHS}/ are left out, as their noun is no concept or "
            f"has several senses (first: {next(iter(left_out), '')})",
        )
        * bool(left_out),
    )


_TENTHS = len(QUANTIFIERS)  # a label is a quantifier, or this plus a number of tenths
# Who chose the pair: the labeller for the concept, nobody, or the labeller for the feature.
_LISTED, _ASKED, _NAMED = range(3)


class _Cells(NamedTuple):
    rows: np.ndarray
    features: Any  # as spelt. This and the others have a number for each cell, or one for all.
    labels: Any
    kinds: Any


class _Numbering(dict[str, int]):
    """Of features as they are spelt. Wordings that mean the same get one number."""

    def __init__(self, rewordings: dict[str, str]) -> None:
        self.rewordings = rewordings

    def __missing__(self, name: str) -> int:
        return self.setdefault(self.rewordings.get(name.lower(), name), len(self))


def _listed_cells(
    listed: list[dict[str, str]], row_of: dict[str, int], spelt: _Numbering
) -> _Cells:
    ranks = range(len(QUANTIFIERS))[::-1]
    runs = [(row[QUANTIFIERS[rank]] or "").split() for row in listed for rank in ranks]
    about = [(row_of[row["concept"]], rank) for row in listed for rank in ranks]
    rows, labels = np.repeat(about, list(map(len, runs)), axis=0).T
    return _Cells(rows, np.fromiter(map(spelt.__getitem__, chain(*runs)), int), labels, _LISTED)


def _shared_cells(shared: Iterable[str], concepts: int, spelt: _Numbering) -> _Cells:
    columns = [spelt[feature] for feature in shared]
    return _Cells(np.arange(concepts).repeat(len(columns)), np.tile(columns, concepts), NO, _ASKED)


def _panel_cells(row: dict[str, str], row_of: dict[str, int], spelt: _Numbering) -> _Cells:
    feature, labels = spelt[row.pop("feature")], list(map(QUANTIFIERS.index, row.values()))
    return _Cells(np.array([row_of[concept] for concept in row]), feature, labels, _ASKED)


def _tenths_cells(
    paths: list[Path],
    row_of: dict[str, int],
    further: dict[str, int],
    spelt: _Numbering,
    left_out: Counter[str],
) -> Iterator[_Cells]:
    for path in paths:
        concepts, lines = read_tenths(path)
        rows, columns = [row_of[c] for c in concepts], [spelt[line.feature] for line in lines]
        labels = _TENTHS + np.concatenate([line.listed for line in lines])
        yield _Cells(
            np.tile(rows, len(lines)).astype(int), np.repeat(columns, len(rows)), labels, _ASKED
        )
        # Without a list, the labeller was given the names, so that a bare one has its first sense.
        known, named = further if concepts else row_of, []
        for column, line in zip(columns, lines, strict=True):
            left_out.update(name for name in line.further if name not in known)
            named += [
                (known[c], column, _TENTHS + n) for c, n in line.further.items() if c in known
            ]
        yield _Cells._make([*np.array(named, int).reshape(-1, 3).T, _NAMED])


def _further_rows(row_of: dict[str, int], synonyms: dict[str, str]) -> dict[str, int]:
    """A noun that a labeller named freely says nothing of its sense, so it must have only one."""
    several = {split_sense(concept)[0] for concept in row_of if "(" in concept}
    rows = {word: row_of[concept] for word, concept in synonyms.items()} | row_of
    return {word: row for word, row in rows.items() if word not in several}
