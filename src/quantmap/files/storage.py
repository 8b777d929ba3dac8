"""Stored folders: written whole or not at all, and described by a versioned manifest."""

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zlib_ng import zlib_ng

from quantmap.core.errors import QuantmapError

FORMAT = 2
MANIFEST = "manifest.json"
# Larger files are checked by size alone, so that opening a model stays quick.
CHECKSUM_BYTES = 32 << 20


@dataclass
class Draft:
    """A folder being written, and what its manifest will say."""

    path: Path
    facts: dict[str, Any] = field(default_factory=dict)


@contextmanager
def writing(folder: Path, kind: str) -> Iterator[Draft]:
    """Fill a hidden sibling of `folder`, which takes its place only if all goes well."""
    folder = folder.resolve()
    check_replaceable(folder, kind)
    draft = Draft(folder.with_name(f".{folder.name}.{uuid.uuid4().hex[:8]}.tmp"))
    draft.path.mkdir(parents=True)
    try:
        yield draft
        files = {name: _fingerprint(draft.path / name) for name in _names(draft.path)}
        manifest = {"kind": kind, "format": FORMAT, **draft.facts, "files": files}
        write_json(draft.path / MANIFEST, manifest)
        if folder.exists():
            shutil.rmtree(folder)
        draft.path.rename(folder)
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)


@contextmanager
def writing_file(path: Path) -> Iterator[Path]:
    """A hidden sibling of `path` to write to, which takes its place only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(folder: Path, kind: str) -> None:
    """Refuse to write over anything but an earlier result of the same kind."""
    if folder.is_file():
        raise QuantmapError(f"{folder} is a file; name a folder to write to")
    present = set(_names(folder))
    if MANIFEST in present and (manifest := _parse(folder))["kind"] == kind:
        present -= {MANIFEST, *manifest["files"]}
    if present:
        raise QuantmapError(
            f"{folder} holds {min(present)}, which writing the {kind} there would destroy; "
            "name a new or empty folder"
        )


def kind_of(folder: Path) -> str:
    return str(_parse(folder)["kind"])


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """The manifest of a stored folder, once its kind, version and files are checked."""
    manifest = _parse(folder)
    if manifest["kind"] != kind:
        raise QuantmapError(f"{folder} is a {manifest['kind']} folder, not a {kind} folder")
    if manifest["format"] > FORMAT:
        raise QuantmapError(
            f"{folder} has format {manifest['format']}, from a newer quantmap; "
            f"this one reads up to format {FORMAT}. Upgrade quantmap"
        )
    for name, fingerprint in manifest["files"].items():
        if not (folder / name).is_file():
            raise QuantmapError(f"{folder} is damaged: {name} is missing")
        if _fingerprint(folder / name) != fingerprint:
            raise QuantmapError(f"{folder} is damaged: {name} has changed since it was written")
    return manifest


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _parse(folder: Path) -> dict[str, Any]:
    if not folder.exists():
        raise QuantmapError(f"{folder} does not exist")
    if not (folder / MANIFEST).is_file():
        raise QuantmapError(f"{folder} is not a folder that quantmap wrote: it has no {MANIFEST}")
    try:
        manifest = read_json(folder / MANIFEST)
    except ValueError:
        manifest = None
    match manifest:
        case {"kind": str(), "format": int(), "files": dict()}:
            return dict(manifest)
    raise QuantmapError(f"{folder} is damaged: its {MANIFEST} cannot be read")


def _names(folder: Path) -> list[str]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".DS_Store")
    return sorted(path.relative_to(folder).as_posix() for path in files)


def _fingerprint(path: Path) -> dict[str, int]:
    size = path.stat().st_size
    if size > CHECKSUM_BYTES:
        return {"bytes": size}
    return {"bytes": size, "crc32": zlib_ng.crc32(path.read_bytes())}
