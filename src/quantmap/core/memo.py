"""Remembering what is quicker to work out for many keys at once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
MOST_KEYS = 10_000  # after which it starts again


class Memo(Generic[K, V]):
    def __init__(self) -> None:
        self._values: dict[K, V] = {}

    def of(self, keys: Sequence[K], compute: Callable[[list[K]], Iterable[V]]) -> list[V]:
        """`compute` is given only the keys that are new, each once."""
        values = self._values
        if new := [key for key in dict.fromkeys(keys) if key not in values]:
            values.update(zip(new, compute(new), strict=True))
        if len(values) > MOST_KEYS:
            self._values = {}
        return [values[key] for key in keys]
