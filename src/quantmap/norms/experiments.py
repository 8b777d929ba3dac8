"""The sets of norms that a study trains and tests on."""

from pathlib import Path
from typing import Self

import numpy as np

from quantmap.files import storage
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import NO


class Experiments(dict[str, Norms]):
    """Each set by its name; then their union, if there are several."""

    @property
    def first(self) -> str:
        return next(iter(self))

    @property
    def merged_name(self) -> str:
        """The union's name, or that of the only set."""
        return next(reversed(self))

    @property
    def with_most_negatives(self) -> str:
        """Where quantifiers are scored: the set with most "no", which alone can expose a false claim."""
        return max(self, key=lambda name: np.mean(self[name].quantifiers == NO))

    @property
    def sets(self) -> list[str]:
        """The names without the union's."""
        return list(self)[:-1] or [self.first]

    @property
    def merged(self) -> Norms:
        return self[self.merged_name]

    def save(self, folder: Path) -> None:
        with storage.writing(folder, "norms") as draft:
            for number, norms in enumerate(self.values()):
                norms.write(draft.path, str(number))
            draft.facts["experiments"] = list(self)

    @classmethod
    def load(cls, folder: Path) -> Self:
        names = storage.read_manifest(folder, "norms")["experiments"]
        return cls({name: Norms.read(folder, str(number)) for number, name in enumerate(names)})
