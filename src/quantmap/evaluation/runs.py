"""The names under which results are kept."""

from typing import NamedTuple

# Spaces that are not one source of vectors.
NO_VECTORS, WORDING, COMBINED = "none", "wording", "combined"
WITH_ENGLISH = "with_english"  # every space, and the built-in model's answers
PAPER_METHOD = "plsr"  # which every study runs
BASELINE = "feature_mean"  # the one that stands beside every score


class Run(NamedTuple):
    experiment: str
    space: str
    method: str


def without(space: str) -> str:
    return f"without_{space}"


def spaces_of(space: str, available: list[str]) -> tuple[list[str], list[str]]:
    """The spaces that give concepts their vectors under this name, and those that give features."""
    if space in available:
        return [space], [space]
    names = [name for name in available if space not in (without(name), NO_VECTORS)]
    return names * (space != WORDING), names
