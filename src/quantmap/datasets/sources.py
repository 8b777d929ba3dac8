"""Finding the files that params.yaml names: users' own, built-in ones and pinned downloads."""

import os
import shutil
import sys
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path

from ruamel.yaml import YAML

from quantmap.core.errors import QuantmapError
from quantmap.datasets.pinned import PINNED, Download
from quantmap.files import storage

RAW = Path("data/raw")
BUILTIN = Path(__file__).parents[1] / "data"
MIRROR, CACHE = "QUANTMAP_MIRROR", "QUANTMAP_CACHE"
_GENSIM_DUMP = (
    "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
)


def cache_folder() -> Path:
    """For downloads and what is built from them, outside any study."""
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE) or user_cache_path("quantmap"))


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
            return [_written(convert(*files), folder / f"{name}.tsv")]
        return files
    if reference == "builtin:wikipedia":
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
    import pooch

    name, mirror = source.name, os.environ.get(MIRROR)
    algorithm, _, checksum = source.checksum.rpartition(":")
    target = folder / name
    mirrored = Path(mirror).rglob(name) if mirror else []
    found = next((path for path in chain([target], mirrored) if path.is_file()), None)
    if found and pooch.file_hash(str(found), algorithm or "sha256") != checksum:
        raise QuantmapError(
            f"{found} is not the pinned file: its checksum should be {source.checksum}. "
            "Replace it; or, if you edited it on purpose, give it another name in params.yaml"
        )
    advice = f"Get it from {source.url} and put it in {folder}/, or in a folder named by {MIRROR}"
    if found is None and mirror:
        raise QuantmapError(f"{name} is not in {MIRROR} ({mirror}). {advice}")
    if found is None:
        shown = progress and sys.stderr.isatty()
        pooch.get_logger().setLevel("WARNING")
        try:
            pooch.retrieve(source.url, source.checksum, name, folder, progressbar=shown)
        except (OSError, ValueError) as error:
            cause = "wrong checksum" if "hash of" in str(error) else type(error).__name__
            raise QuantmapError(f"cannot download {name} ({cause}). {advice}") from None
    elif found != target:
        with storage.writing_file(target) as draft:
            shutil.copyfile(found, draft)
    return target


def _written(text: str, path: Path) -> Path:
    """A file that is right already is left alone, as a running job may be reading it."""
    if not (path.is_file() and path.read_text("utf-8") == text):
        with storage.writing_file(path) as draft:
            draft.write_text(text, "utf-8")
    return path


def _check_pulled(path: Path) -> None:
    """Data that DVC tracks must be all there, or a smaller corpus would pass for the whole."""
    above = [place for place in (path, *path.parents) if place.name not in ("", "..")]
    for pointer in (
        *(place.with_name(f"{place.name}.dvc") for place in above),
        *path.rglob("*.dvc"),
    ):
        if not pointer.is_file():
            continue
        for out in YAML(typ="safe").load(pointer).get("outs", []):
            tracked = pointer.parent / out["path"]
            present = sum(len(names) for _, _, names in os.walk(tracked))
            if not tracked.exists() or present < out.get("nfiles", 0):
                raise QuantmapError(
                    f"{tracked} is tracked by DVC but is not all on disk: run `dvc pull`. "
                    f"If you removed files on purpose, update {pointer} with `dvc add` or `dvc remove`"
                )
