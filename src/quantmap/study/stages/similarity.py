"""Score one space on MEN."""

from pathlib import Path

from quantmap import storage
from quantmap.evaluation.similarity import score_men
from quantmap.vectors.embedding import load_source


def run(out: Path, source: str, ratings: Path) -> None:
    with storage.writing(out, "similarity") as draft:
        draft.facts["men"] = score_men(load_source(source), ratings)
