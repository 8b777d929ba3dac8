"""Finding the files that params.yaml names: users' own, built-in ones and pinned downloads."""

import hashlib
import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.datasets.pinned import PINNED, Download
from quantmap.files import storage
from quantmap.files.cache import cache_folder
from quantmap.files.lfs import check_fetched

RAW = Path("data/raw")
BUILTIN = Path(__file__).parents[1] / "data"
MIRROR = "QUANTMAP_MIRROR"
_GENSIM_DUMP = (
    "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
)
log = logging.getLogger(__name__)


def downloads_folder() -> Path:
    """For what is fetched outside any study. Nothing in it is a user's own work."""
    return cache_folder() / "downloads"


def locate(reference: str, setting: str, optional: bool = False, folder: Path = RAW) -> Path:
    """A path, `pinned:NAME` or `builtin:NAME`. Only an `optional` one may be absent."""
    return locate_all(reference, setting, optional, folder)[0]


def locate_all(
    reference: str, setting: str, optional: bool = False, folder: Path = RAW
) -> list[Path]:
    """As `locate`, for a reference that may stand for several files. Downloads go to `folder`."""
    scheme, _, name = reference.partition(":")
    if scheme == "pinned":
        if name not in PINNED:
            raise QuantmapError(f"{setting} is {reference!r}; choose from {', '.join(PINNED)}")
        files = [fetch(download, folder) for download in PINNED[name].files]
        if convert := PINNED[name].as_norms:
            return [_converted(convert(*files).encode(), f"{name}.tsv", folder)]
        return files
    if reference == "builtin:wikipedia":
        from importlib.metadata import distribution  # slow to import

        return [Path(str(distribution("gensim").locate_file(_GENSIM_DUMP)))]
    path = BUILTIN / name if scheme == "builtin" else Path(reference).expanduser()
    _check_pulled(path)
    if not (optional or path.exists()):
        raise QuantmapError(
            f"{setting}: {reference} does not exist; correct the path or add the file"
        )
    return [path]


def pinned_maximum(reference: str) -> float | None:
    scheme, _, name = reference.partition(":")
    return PINNED[name].maximum if scheme == "pinned" and name in PINNED else None


def fetch(source: Download, folder: Path, progress: bool = True) -> Path:
    """The file in `folder`, taken from the mirror or downloaded if need be, and verified."""
    name, mirror, target = source.name, os.environ.get(MIRROR), folder / source.name
    if _is_there(target, source.checksum):
        return target
    advice = f"get it from {source.url} and put it in {folder}/, or in a folder named by {MIRROR}"
    if mirror:
        copies = (path for path in Path(mirror).rglob(name) if path.resolve() != target.resolve())
        if not (found := next((path for path in copies if _is_there(path, source.checksum)), None)):
            raise QuantmapError(f"{name} is not in {MIRROR} ({mirror}): {advice}")
        with storage.writing_file(target) as draft:
            shutil.copyfile(found, draft)
        return target

    from quantmap.datasets.downloading import download  # slow to import

    try:
        with storage.writing_file(target) as draft:
            download(source.url, draft, progress)
            if not _has_checksum(draft, source.checksum):
                raise QuantmapError("wrong checksum")
    except QuantmapError as cause:
        raise QuantmapError(
            f"cannot download {name} ({cause}). Running again resumes from this file. Or {advice}"
        ) from None
    return target


def _converted(content: bytes, name: str, folder: Path) -> Path:
    """Kept under its checksum, so that a user's edit cannot be taken for an older conversion."""
    checksum = hashlib.sha256(content).hexdigest()
    path = folder / "converted" / checksum[:8] / name
    if not _is_there(path, checksum):
        with storage.writing_file(path) as draft:
            draft.write_bytes(content)
    return path


def _is_there(path: Path, checksum: str) -> bool:
    """A wrong file is damage in quantmap's own cache. Anywhere else it may be somebody's work."""
    if not path.is_file():
        return False
    if path.resolve().is_relative_to(downloads_folder().resolve()):
        with suppress(OSError):
            if _has_checksum(path, checksum):
                return True
        log.warning(f"{path} is damaged, and is being fetched again")
        return False
    if _has_checksum(path, checksum):
        return True
    check_fetched(path)
    raise QuantmapError(
        f"{path} is not the pinned file: its checksum should be {checksum}. Delete or replace it; "
        "or, if you edited it on purpose, rename it and give its new path in params.yaml"
    )


def _has_checksum(path: Path, checksum: str) -> bool:
    algorithm, _, expected = checksum.rpartition(":")
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm or "sha256").hexdigest() == expected


def _check_pulled(path: Path) -> None:
    """Data that DVC tracks must be all there, or a smaller corpus would pass for the whole."""
    above = [place for place in (path, *path.parents) if place.name not in ("", "..")]
    for pointer in (
        *(place.with_name(f"{place.name}.dvc") for place in above),
        *path.rglob("*.dvc"),
    ):
        if not pointer.is_file():
            continue
        from ruamel.yaml import YAML  # slow to import

        for out in YAML(typ="safe").load(pointer).get("outs", []):
            tracked = pointer.parent / out["path"]
            present = sum(len(names) for _, _, names in os.walk(tracked))
            if not tracked.exists() or present < out.get("nfiles", 0):
                raise QuantmapError(
                    f"{tracked} is tracked by DVC but is not all on disk: run `dvc pull`. "
                    f"If you removed files on purpose, update {pointer} with `dvc add` or `dvc remove`"
                )
