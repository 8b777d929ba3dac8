"""The parts of `english` that are fitted on first need, and kept in the user's cache."""

import hashlib
import logging
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from quantmap.core.errors import QuantmapError
from quantmap.datasets.sources import cache_folder
from quantmap.english.norms import norm_files
from quantmap.files import storage
from quantmap.model.packing import pack, unpack

T = TypeVar("T")
PACKAGE = Path(__file__).parents[1]
log = logging.getLogger(__name__)


def built(name: str, files: Iterable[Path], build: Callable[[Path], None], wait: str) -> Path:
    """The part's folder, named by a hash of the labels and the code that it is fitted with."""
    from importlib.metadata import version

    code = [path for part in ("english", "mapping") for path in (PACKAGE / part).rglob("*.py")]
    checksum = hashlib.sha256(version("quantmap").encode())
    for path in (*norm_files(), *sorted(code), *files):
        checksum.update(path.read_bytes())
    folder = cache_folder() / f"{name}-{checksum.hexdigest()[:12]}"
    if not folder.is_dir():
        _build(name, folder, build, wait)
    return folder


def fitted_part(name: str, kind: type[T], files: Iterable[Path], fit: Callable[[], T]) -> T:
    def build(folder: Path) -> None:
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1), storage.writing(folder, "part") as draft:
            pack(fit(), draft.path, name)

    code = sorted(PACKAGE.glob("context/*.py"))
    found = unpack(kind, built(name, [*files, *code], build, "under a minute"), name)
    assert found is not None
    return found


def _build(name: str, folder: Path, build: Callable[[Path], None], wait: str) -> None:
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{name}.lock")):
        if folder.is_dir():  # another process built it meanwhile
            return
        log.warning(
            f"This needs more than english's labels. Building {folder}, once: {wait}, after "
            "140 MB of downloads if those are not yet there."
        )
        try:
            build(folder)
        except QuantmapError as error:
            raise QuantmapError(
                f"english cannot be built, so only its labels answer: {error}"
            ) from None
        for older in set(folder.parent.glob(f"{name}-*")) - {folder}:
            shutil.rmtree(older, ignore_errors=True)
