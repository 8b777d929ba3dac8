"""What a report records of how it was made."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from quantmap.study.keys import digest
from quantmap.study.params import Params, in_force


def provenance(
    params: Params, overrides: Mapping[str, Any], inputs: Mapping[str, str]
) -> dict[str, Any]:
    return {
        "quantmap": version("quantmap"),
        "overrides": overrides,
        "settings": in_force(params),
        "sha256": _listed(inputs),
    }


def _listed(inputs: Mapping[str, str]) -> dict[str, str]:
    """Checksums by name. A corpus of thousands of files gets one for each of its folders."""
    folders: dict[Path, dict[str, str]] = {}
    for name, checksum in inputs.items():
        folders.setdefault(Path(name).parent, {})[Path(name).name] = checksum
    listed: dict[str, str] = {}
    for folder, files in folders.items():
        # A path outside the study says nothing to a reader, and differs between machines.
        prefix = "" if folder.is_absolute() else f"{folder}/"
        if len(files) > 20:
            files = {f"* ({len(files)} files in {folder.name})": digest(files)}
        listed |= {prefix + name: checksum for name, checksum in files.items()}
    return listed
