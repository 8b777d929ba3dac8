"""From how words are used to what people believe about the world.

The public API is `__all__`. Every submodule is private, and may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from quantmap.core.errors import QuantmapError

if TYPE_CHECKING:
    from quantmap.api import load, read_norms, train
    from quantmap.mapping.method import Answer, Method, Prediction, Training
    from quantmap.model.model import Model
    from quantmap.vectors.embedder import Embedder

__all__ = [
    "Answer",
    "Embedder",
    "Method",
    "Model",
    "Prediction",
    "QuantmapError",
    "Training",
    "load",
    "read_norms",
    "train",
]


def __getattr__(name: str) -> Any:
    # On first use, so that each command and job loads only the libraries that it needs.
    if name not in __all__:
        raise AttributeError(f"module 'quantmap' has no attribute {name!r}")
    is_interface = name in ("Answer", "Method", "Prediction", "Training")
    module = "quantmap.mapping.method" if is_interface else "quantmap.api"
    module = "quantmap.vectors.embedder" if name == "Embedder" else module
    return getattr(importlib.import_module(module), name)
