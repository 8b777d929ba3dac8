"""One seeded sequence of splits, shared by every experiment, space and method."""

import hashlib
from collections.abc import Iterable

SEALED_SHARE = 0.2
SEAL = "sealed-2015"


def draw(*keys: object) -> float:
    """A uniform number fixed by its keys, whatever the platform or the other concepts."""
    digest = hashlib.sha256("\t".join(map(str, keys)).encode()).digest()
    return int.from_bytes(digest[:8]) / 2**64


def shuffled(concepts: Iterable[str], seed: int, split: int) -> list[str]:
    """The first of these are the split's test concepts, so overlapping sets hold out the same."""
    return sorted(concepts, key=lambda concept: draw(seed, split, concept))


def is_sealed(concept: str) -> bool:
    """Whether a concept is in the fifth that played no part in the design of the default method."""
    return draw(SEAL, concept) < SEALED_SHARE
