"""Reading a model that was stored in an earlier format. Counts and spaces have not changed.

Format 3 holds the model's `Table`, and kriges a large grid. A model of one is fitted again,
from the norms and vectors that it holds, since the networks that read its old parts are gone.
Format 2 renamed some fields of `gp`, marked listed pairs, and followed an encoder's own settings.
"""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from quantmap.core.held import Held
from quantmap.files import storage
from quantmap.mapping.imputation import impute
from quantmap.mapping.kriging.process import Kriging
from quantmap.mapping.method import Method, Training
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
log = logging.getLogger(__name__)


def earlier_parts(folder: Path, manifest: dict[str, Any], kind: type[Method]) -> dict[str, Any]:
    """The fields of `Fitted` that were stored differently, and the names of its sources."""
    norms, spaces = Norms.read(folder, "norms"), manifest["spaces"]
    if manifest["format"] == 1:
        norms = replace(norms, pairs=norms.pairs.assign(listed=~norms.pairs["exhaustive"]))
        spaces = {name: place + PLAIN * place.startswith(PREFIX) for name, place in spaces.items()}
    concepts, features = (Embedded.read(folder, name) for name in ("concepts", "features"))
    trained, fields = norms.about(concepts.names), storage.read_json(folder / "method.json")
    method: Method
    if is_large := manifest["method"] == "gp" and bool(fields.pop("dense", None)):
        log.warning(
            f"{folder} is a large grid from an earlier release. Its labels are as they were, but it is "
            "fitted again on opening, so its predictions differ. Save it to do that only once"
        )
        features = features.take(Kriging._features_of(trained))
        with threadpool_limits(1):
            method = Kriging.fit(Training(trained, impute(concepts, concepts), features))
    else:
        method = unpack(kind, folder, "method", fields, _RENAMED)
    table = Table.of(norms, trained, np.load(folder / "completed.npy"), False, is_large)
    return {
        "method": method,
        "read_norms": Held(norms),
        "concepts": concepts,
        "features": features,
        "table": table,
        "modifiers": None,
        "spaces": spaces,
    }
