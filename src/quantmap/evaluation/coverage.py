"""The concepts that every space covers, on which spaces can be compared."""

import logging
from collections.abc import Mapping
from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.language.lookup import MISSING, Match
from quantmap.mapping.method import FEWEST_CONCEPTS
from quantmap.vectors.decoration import on_decoration, on_spelling
from quantmap.vectors.embedder import Embedder
from quantmap.vectors.word_vectors import WordVectors

log = logging.getLogger(__name__)
MATCHES, COVERED = "matches.json", "covered.json"
Matches = Mapping[str, Mapping[str, Match]]  # by space, then by concept


def save_coverage(concepts: list[str], matches: Matches, folder: Path) -> None:
    covered = [c for c in concepts if all(found[c].row is not None for found in matches.values())]
    with storage.writing(folder, "coverage") as draft:
        storage.write_json(draft.path / MATCHES, matches)
        storage.write_json(draft.path / COVERED, covered)


def covered_concepts(folder: Path) -> list[str]:
    return list(storage.read_json(folder / COVERED))


def read_matches(folder: Path) -> dict[str, dict[str, Match]]:
    stored = storage.read_json(folder / MATCHES)
    return {space: {c: Match(*m) for c, m in found.items()} for space, found in stored.items()}


def check_coverage(name: str, source: Embedder, concepts: list[str], matches: list[Match]) -> None:
    """Refuse a source that has too few of the concepts, and say if marks on its words hide them."""
    usable = sum(found.row is not None for found in matches)
    present = sum(found.rule != MISSING for found in matches)
    words = source.space.words if isinstance(source, WordVectors) else []
    coverage = f"{name} has vectors for {usable} of the norms' {len(concepts)} concepts"
    cause = on_decoration(words, concepts, present)
    if usable < FEWEST_CONCEPTS:
        cause = cause or (on_spelling(words) if words and not present else None)
        problem = f"{coverage}, and training needs {FEWEST_CONCEPTS}"
        raise QuantmapError(f"{problem}. {cause}" if cause else problem)
    if cause:
        log.warning(f"{coverage}. {cause}")
