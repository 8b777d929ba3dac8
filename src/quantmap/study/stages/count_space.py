"""Scale the factors into a space."""

from pathlib import Path

from quantmap.vectors.reduction import Factors


def run(out: Path, factors: Path, exponent: float) -> None:
    Factors.load(factors).space(exponent).save(out)
