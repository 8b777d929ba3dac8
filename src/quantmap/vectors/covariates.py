"""Further inputs to `gp` that belong to a pair, such as another model's answer to it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from quantmap.core.arrays import places
from quantmap.files import storage


@dataclass(frozen=True)
class Covariates:
    concepts: list[str]
    features: list[str]
    values: np.ndarray  # (concepts, features, inputs)

    def of(self, concepts: list[str], features: list[str]) -> np.ndarray:
        rows = places(self.concepts, concepts)
        return np.asarray(self.values[rows][:, places(self.features, features)])

    def save(self, folder: Path) -> None:
        with storage.writing(folder, "covariates") as draft:
            storage.write_json(draft.path / "names.json", [self.concepts, self.features])
            np.save(draft.path / "values.npy", self.values)

    @classmethod
    def load(cls, folder: Path) -> Self:
        storage.read_manifest(folder, "covariates")
        concepts, features = storage.read_json(folder / "names.json")
        return cls(concepts, features, np.load(folder / "values.npy"))
