"""A value that is at hand, where a function that fetches one is expected."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Held(Generic[T]):
    """Unlike a lambda it pickles, as a model must for joblib."""

    value: T

    def __call__(self) -> T:
        return self.value
