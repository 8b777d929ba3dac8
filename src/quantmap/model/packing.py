"""Dataclasses of arrays as JSON and NumPy files, so that a method needs neither pickle nor code to be stored.

A class may name, in `precomputed`, cached properties that are too slow to work out on each opening.
"""

import types
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from quantmap.files import storage

T = TypeVar("T")
MAPPED_FROM = 1 << 16  # bytes: a larger array has its own file, and is read only where it is used


def pack(value: Any, folder: Path, name: str) -> None:
    arrays: dict[int, tuple[str, np.ndarray]] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return arrays.setdefault(id(value), (f"arr_{len(arrays)}", value))[0]
        if is_dataclass(value):
            names = [*(field.name for field in fields(value)), *getattr(value, "precomputed", ())]
            return {name: plain(getattr(value, name)) for name in names}
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, list):
            return [plain(item) for item in value]
        if callable(value):  # such as a concept's `claims`, which are looked up again
            return None
        return value.item() if isinstance(value, np.generic) else value

    storage.write_json(folder / f"{name}.json", plain(value))
    small: dict[str, Any] = {
        key: array for key, array in arrays.values() if array.nbytes < MAPPED_FROM
    }
    np.savez(folder / f"{name}.npz", **small, allow_pickle=False)
    for key, array in arrays.values():
        if key not in small:
            np.save(folder / f"{name}-{key}.npy", array, allow_pickle=False)


def unpack(
    kind: type[T], folder: Path, name: str, stored: Any = None, renamed: Mapping[str, str] = {}
) -> T:
    """The types of the fields say what to build, so nothing in the file can name code."""

    def build(kind: Any, value: Any) -> Any:
        if value is None or kind in (
            str,
            list[str],
            dict[str, str],
            dict[str, int],
            dict[str, list[str]],
        ):
            return value
        if get_origin(kind) is types.UnionType:
            return build(get_args(kind)[0], value)
        if kind is np.ndarray:
            if value in small:
                return small[value]
            return np.asarray(np.load(folder / Path(f"{name}-{value}.npy").name, mmap_mode="c"))
        if isinstance(kind, type) and is_dataclass(kind):
            hints, cached = get_type_hints(kind), getattr(kind, "precomputed", ())
            value = {k if k in hints else renamed.get(k, k): item for k, item in value.items()}
            built = kind(
                **{k: build(hints[k], item) for k, item in value.items() if k not in cached}
            )
            for key in value.keys() & set(cached):
                vars(built)[key] = build(
                    get_type_hints(getattr(kind, key).func)["return"], value[key]
                )
            return built
        if get_origin(kind) is dict:
            return {key: build(get_args(kind)[1], item) for key, item in value.items()}
        if get_origin(kind) is list:
            return [build(get_args(kind)[0], item) for item in value]
        return value

    with np.load(folder / f"{name}.npz") as small:
        return cast(T, build(kind, stored or storage.read_json(folder / f"{name}.json")))
