"""Loading a class of the user's own from a Python file."""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from quantmap.core.errors import QuantmapError


def run_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise QuantmapError(f"{path}: no such file")
    spec = importlib.util.spec_from_file_location(f"quantmap_own_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # so that it can import its neighbours, as a script can
    spec.loader.exec_module(module)
    return module


def only_subclass(module: ModuleType, base: type) -> Any:
    found = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, base)
        if value.__module__ == module.__name__
    ]
    if len(found) != 1:
        raise QuantmapError(
            f"{module.__file__} must define one subclass of {base.__name__}, not {len(found)}"
        )
    return found[0]
