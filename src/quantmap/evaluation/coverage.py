"""The concepts that every space covers, on which spaces can be compared."""

from collections.abc import Mapping
from pathlib import Path

from quantmap.files import storage
from quantmap.language.lookup import Match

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
