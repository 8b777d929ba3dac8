"""Dataclasses of arrays as JSON and .npz, so that a method needs neither pickle nor code to be stored."""

import types
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from quantmap.files import storage

T = TypeVar("T")
# The fields of `gp` that format 1 stored under other names.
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


def pack(value: Any, folder: Path, name: str) -> None:
    arrays: list[np.ndarray] = []

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return f"arr_{len(arrays) - 1}"
        if is_dataclass(value):
            return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, list):
            return [plain(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    storage.write_json(folder / f"{name}.json", plain(value))
    np.savez(folder / f"{name}.npz", *arrays, allow_pickle=False)


def unpack(kind: type[T], folder: Path, name: str) -> T | None:
    """The types of the fields say what to build, so nothing in the file can name code."""

    def build(kind: Any, value: Any) -> Any:
        if value is None:
            return None
        if get_origin(kind) is types.UnionType:
            return build(get_args(kind)[0], value)
        if kind is np.ndarray:
            return arrays[value]
        if isinstance(kind, type) and is_dataclass(kind):
            hints = get_type_hints(kind)
            value = {
                key if key in hints else _RENAMED.get(key, key): item for key, item in value.items()
            }
            return kind(**{key: build(hints[key], item) for key, item in value.items()})
        if get_origin(kind) is dict:
            return {key: build(get_args(kind)[1], item) for key, item in value.items()}
        if get_origin(kind) is list:
            return [build(get_args(kind)[0], item) for item in value]
        return value

    with np.load(folder / f"{name}.npz") as arrays:
        return cast(T | None, build(kind, storage.read_json(folder / f"{name}.json")))
