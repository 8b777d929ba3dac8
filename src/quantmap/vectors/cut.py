"""Choosing the words of a large space that a model keeps."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from quantmap.language.names import normalise
from quantmap.vectors.space import Space

log = logging.getLogger(__name__)


@dataclass
class Cut:
    """Keeps the `first` words, those `wanted`, and the lower-case form of any that it has kept."""

    first: int | None
    wanted: Collection[str]
    _seen: int = 0
    _rises: int = 0
    _last: str = ""
    _lost: int = 0
    _capitalised: set[str] = field(default_factory=set)

    def keeps(self, word: str) -> bool:
        self._seen, self._rises, self._last = (
            self._seen + 1,
            self._rises + (word > self._last),
            word,
        )
        if self.first is None:
            return True
        name = normalise(word)
        is_kept = self._seen <= self.first or name in self.wanted or word in self._capitalised
        if is_kept and name != word:
            self._capitalised.add(name)
        self._lost += not is_kept
        return is_kept

    def warn(self, source: object) -> None:
        if self._lost and (self.first or 0) > 1 and self._rises > 0.9 * self._seen:
            log.warning(
                f"{source} is in alphabetical order, not by frequency, so keeping its first "
                f"{self.first:,} words loses {self._lost:,} others, common ones too. "
                f"To keep them all, set the vocabulary to {self._seen}"
            )


def cut_space(given: Space, first: int, wanted: Collection[str], source: object) -> Space:
    cut = Cut(first, wanted)
    rows = [row for row, word in enumerate(given.words) if cut.keeps(word)]
    cut.warn(source)
    # A stored space is read-only, and needs no copy. A caller may go on to change their own array.
    is_shared = isinstance(given.vectors, np.memmap) and not given.vectors.flags.writeable
    return (given if is_shared and len(rows) == len(given.words) else given.take(rows)).checked()
