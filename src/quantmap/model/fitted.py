"""What training produces, and the folder that stores it."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.english.embedders import Definitions
from quantmap.files import storage
from quantmap.language.inflection import Forms
from quantmap.mapping.method import Method, find_method
from quantmap.mapping.thresholding import QuantifierThresholds
from quantmap.model.packing import pack, unpack
from quantmap.model.sources import open_stored
from quantmap.norms.norms import Norms
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.embedder import Embedder


@dataclass(frozen=True)
class Fitted:
    method_name: str
    method: Method
    thresholds: QuantifierThresholds | None
    norms: Norms  # all of them, even of concepts that had no vector
    concepts: Embedded  # those trained on, with NaN in the spaces that lack them
    features: Embedded
    sources: Mapping[str, Embedder]
    min_frequency: int
    concept_forms: Mapping[str, Forms]
    feature_forms: Mapping[str, Forms]
    completed: np.ndarray  # shares, concepts x features: gold where annotated, else predicted

    @property
    def reads_definitions(self) -> bool:
        return any(isinstance(source, Definitions) for source in self.sources.values())

    def save(self, folder: Path, force: bool = False) -> None:
        with storage.writing(folder, "model", force) as draft:
            pack(self.method, draft.path, "method")
            pack(self.thresholds, draft.path, "naming")
            self.norms.write(draft.path, "norms")
            self.concepts.write(draft.path, "concepts")
            self.features.write(draft.path, "features")
            storage.write_json(draft.path / "forms.json", [self.concept_forms, self.feature_forms])
            np.save(draft.path / "completed.npy", self.completed)
            spaces = {
                name: source._store(draft.path / f"space-{number}")
                for number, (name, source) in enumerate(self.sources.items())
            }
            draft.facts.update(
                method=Path(self.method_name).name,
                choices=self.method.choices(),
                spaces=spaces,
                min_frequency=self.min_frequency,
                model_labelled=self.norms.model_labelled,
            )

    @classmethod
    def load(cls, folder: Path, method_file: Path | None = None) -> "Fitted":
        manifest = storage.read_manifest(folder, "model")
        try:
            name = manifest["method"]
            # Opening a model must never run code that the model itself names.
            if name.endswith(".py") and method_file is None:
                raise QuantmapError(f"{folder} needs its own method: give {name} as --method-file")
            method = unpack(find_method(str(method_file or name)), folder, "method")
            assert method is not None
            concept_forms, feature_forms = (
                {key: Forms(*pair) for key, pair in forms.items()}
                for forms in storage.read_json(folder / "forms.json")
            )
            return cls(
                name,
                method,
                unpack(QuantifierThresholds, folder, "naming"),
                Norms.read(folder, "norms"),
                Embedded.read(folder, "concepts"),
                Embedded.read(folder, "features"),
                {
                    name: open_stored(place, folder, manifest)
                    for name, place in manifest["spaces"].items()
                },
                manifest["min_frequency"],
                concept_forms,
                feature_forms,
                np.load(folder / "completed.npy", mmap_mode="r"),
            )
        except (KeyError, TypeError, ValueError, OSError, zipfile.BadZipFile) as error:
            raise QuantmapError(f"{folder} is damaged ({error!r}); train it again") from None
