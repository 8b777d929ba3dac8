"""Stored folders: written whole or not at all, and described by a versioned manifest."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from zlib_ng import zlib_ng

from quantmap.core.errors import QuantmapError
from quantmap.files.lfs import check_fetched
from quantmap.files.replacing import NEW, PREFIX, install, install_in_place, recover, workspace

FORMAT = 3
MANIFEST = "manifest.json"
# Larger files are checked by size alone, so that opening a model stays quick.
CHECKSUM_BYTES = 32 << 20


@dataclass
class Draft:
    """A folder being written, and what its manifest will say."""

    path: Path
    facts: dict[str, Any] = field(default_factory=dict)


@contextmanager
def writing(folder: Path, kind: str, force: bool = False) -> Iterator[Draft]:
    """Fill a hidden folder, which takes the place of `folder` only if all goes well."""
    folder = folder.resolve()
    check_replaceable(folder, kind, force)
    with workspace(folder) as space:
        (draft := Draft(space / NEW)).path.mkdir()
        yield draft
        files = {name: _fingerprint(draft.path / name) for name in _names(draft.path)}
        manifest = {"kind": kind, "format": FORMAT, **draft.facts, "files": files}
        write_json(draft.path / MANIFEST, manifest)
        # A shell may be in the folder, and what is not ours must stay.
        if _is_current(folder) or _foreign(folder, _stored(folder)) or os.path.ismount(folder):
            install_in_place(space, folder, _stored(folder), MANIFEST)
        else:
            install(space, folder)


@contextmanager
def writing_file(path: Path) -> Iterator[Path]:
    """A hidden sibling of `path` to write to, which takes its place only if all goes well."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(folder: Path, kind: str, force: bool = False) -> None:
    """Refuse to write over anything but an earlier result of the same kind."""
    if folder.exists() and not folder.is_dir():
        raise QuantmapError(f"{folder} is a file; name a folder to write to")
    recover(folder.resolve())
    if not force and (present := _foreign(folder, _stored(folder, kind))):
        raise QuantmapError(
            f"{folder} holds {min(present)}, which is no part of an earlier {kind} folder. "
            "Name a new or empty folder, or pass --force"
        )
    if not force and (changed := own_work(folder)):
        raise QuantmapError(
            f"{folder / min(changed)} has changed since quantmap wrote it, and may hold your own "
            "work. Name another folder, or pass --force"
        )


def own_work(folder: Path) -> list[str]:
    """The files in a stored folder that are not as quantmap wrote them."""
    try:
        written = _parse(folder)["files"]
    except QuantmapError:
        written = {}
    return [
        name
        for name in _names(folder)
        if not name.startswith(PREFIX) and not (written and name == MANIFEST)
        if name not in written or _fingerprint(folder / name) != written[name]
    ]


def _stored(folder: Path, kind: str | None = None) -> list[str]:
    """The files of the result that is in the folder, if that is of this kind."""
    with suppress(QuantmapError):
        if kind in (None, (manifest := _parse(folder))["kind"]):
            return [MANIFEST, *(name for name in _names(folder) if name in manifest["files"])]
    return []


def _foreign(folder: Path, stored: list[str]) -> set[str]:
    """What is in the folder besides these files, links and empty folders included."""
    own = {*stored, *(str(parent) for name in stored for parent in PurePosixPath(name).parents)}
    found = (path for path in folder.rglob("*") if path.name != ".DS_Store")
    names = (path.relative_to(folder).as_posix() for path in found)
    return set(islice((n for n in names if n not in own and not n.startswith(PREFIX)), 100))


def _is_current(folder: Path) -> bool:
    return Path.cwd().is_relative_to(folder)


def kind_of(folder: Path) -> str:
    return str(_parse(folder)["kind"])


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """The manifest of a stored folder, once its kind, version and files are checked."""
    if not (folder / MANIFEST).exists():
        recover(folder.resolve())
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
            check_fetched(folder / name)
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
        check_fetched(folder / MANIFEST)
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
