"""Gather every result, and write the report."""

from pathlib import Path
from typing import Any

import pandas as pd

from quantmap import storage
from quantmap.corpus.tally import read_tally
from quantmap.evaluation.results import RUN, TRIAL, Results
from quantmap.lookup import Match
from quantmap.norms.experiments import Experiments
from quantmap.report.context import About, Report
from quantmap.report.writing import write_report
from quantmap.study.trials import find_animals


def run(
    out: Path,
    about: About,
    norms: Path,
    external: Path | None,
    coverage: Path,
    counts: Path | None,
    similarity: dict[str, Path],
    evaluations: list[tuple[str, str, Path]],
    simulations: list[Path],
    provenance: dict[str, Any],
) -> None:
    def gather(name: str) -> pd.DataFrame:
        parts = [
            pd.read_parquet(file).assign(space=space, method=method)
            for space, method, folder in evaluations
            if (file := folder / f"{name}.parquet").exists()
        ]
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=RUN + TRIAL)

    experiments = Experiments.load(norms)
    tables = map(gather, ("pairs", "concepts", "fits", "external"))
    matches = storage.read_json(coverage / "matches.json")
    curves = [pd.read_parquet(folder / "curves.parquet") for folder in simulations]
    notes = experiments.merged.notes()
    if external:
        notes += Experiments.load(external).merged.notes()
    if counts:
        notes.append(f"corpus: {'; '.join(read_tally(counts).summary())}")
    report = Report(
        about,
        Results(experiments, find_animals(experiments.merged, about.animal_features), *tables),
        {space: {c: Match(*m) for c, m in found.items()} for space, found in matches.items()},
        storage.read_json(coverage / "covered.json"),
        {
            name: storage.read_manifest(path, "similarity")["men"]
            for name, path in similarity.items()
        },
        pd.concat(curves) if curves else None,
        notes,
        provenance,
    )
    with storage.writing(out, "report") as draft:
        write_report(report, draft.path)
