"""Reading a model that was stored in an earlier format. Counts and spaces have not changed.

Format 3 holds the model's `Table`, and a method for large grids in place of `gp`'s part for them.
Format 2 renamed some fields of `gp`, marked listed pairs, and followed an encoder's own settings.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from quantmap.core.held import Held
from quantmap.files import storage
from quantmap.mapping.method import Method
from quantmap.model.packing import unpack
from quantmap.model.table import Table
from quantmap.norms.norms import Norms
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.encoder_files import PLAIN, PREFIX

_RENAMED = {
    "listed": "hurdle",
    "amounts": "classifier",
    "even_odds": "threshold",
    "flattery": "unseen_feature_bias",
    "coefficients": "dual_coefficients",
    "spread": "concept_weights",
    "general": "main_effect",
    "specific": "interaction",
}


def earlier_parts(folder: Path, manifest: dict[str, Any], kind: type[Method]) -> dict[str, Any]:
    """The fields of `Fitted` that were stored differently, and the names of its sources."""
    norms, spaces = Norms.read(folder, "norms"), manifest["spaces"]
    if manifest["format"] == 1:
        norms = replace(norms, pairs=norms.pairs.assign(listed=~norms.pairs["exhaustive"]))
        spaces = {name: place + PLAIN * place.startswith(PREFIX) for name, place in spaces.items()}
    concepts, features = (Embedded.read(folder, name) for name in ("concepts", "features"))
    table = Table.of(norms, norms.about(concepts.names), np.load(folder / "completed.npy"), False)
    return {
        "method": _method(folder, kind, manifest["method"] == "gp"),
        "read_norms": Held(norms),
        "concepts": concepts,
        "features": features,
        "table": table,
        "modifiers": None,
        "spaces": spaces,
    }


def _method(folder: Path, kind: type[Method], is_gp: bool) -> Method:
    fields = storage.read_json(folder / "method.json")
    if is_gp and (dense := fields.pop("dense", None)):
        from quantmap.mapping.gp.dense import DenseProcess

        kind, fields = DenseProcess, dense | {"shares": fields["shares"]}
    return unpack(kind, folder, "method", fields, _RENAMED)
