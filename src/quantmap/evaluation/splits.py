"""One seeded sequence of splits, shared by every experiment, space and method."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

SEALED_SHARE = 0.2
SEAL = "sealed-2015"
CURVE = (0.125, 0.25, 0.5)  # the fractions of the training concepts on a learning curve


class Trial(NamedTuple):
    """A split; a split with a fraction of its training concepts (curve); the sealed fifth held
    out; or all the animals held out (category)."""

    kind: Literal["split", "curve", "sealed", "category"]
    number: int = 0
    fraction: float = 1.0


def numbered(splits: str) -> list[Trial]:
    """A split `3`, or a range `0-4`."""
    first, _, last = splits.partition("-")
    return [Trial("split", number) for number in range(int(first), int(last or first) + 1)]


def curves(splits: int) -> list[Trial]:
    return [Trial("curve", number, share) for share in CURVE for number in range(splits)]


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


def divide(
    trial: Trial, concepts: Sequence[str], test_size: int, seed: int, animals: Collection[str]
) -> tuple[list[str], list[str]]:
    """The training and the test concepts."""
    order = shuffled(concepts, seed, trial.number)
    if trial.kind == "sealed":
        test = set(filter(is_sealed, order))
    elif trial.kind == "category":
        test = set(order) & set(animals)
    else:
        test = set(order[:test_size])
    train = [concept for concept in order if concept not in test]
    return sorted(train[: round(len(train) * trial.fraction)]), sorted(test)


def scaled_size(test_concepts: int, concepts: int, covered: int) -> int:
    """The same share of the covered concepts as `test_concepts` is of them all."""
    return max(1, round(test_concepts * covered / concepts))
