"""The parts of `english` that are fitted on first need, and kept in the user's cache."""

import logging
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from quantmap.core.errors import QuantmapError
from quantmap.english.embedders import english_files
from quantmap.files import storage
from quantmap.files.cache import cache_folder
from quantmap.files.fingerprints import Fingerprints, digest
from quantmap.model.packing import pack, unpack

T = TypeVar("T")
IDLE_DAYS = 30  # another checkout or a running notebook may want any that was used more lately
log = logging.getLogger(__name__)


def built(
    name: str, files: Iterable[Path], build: Callable[[Path], None], load: Callable[[Path], T]
) -> T:
    """The part, from a folder that is keyed as a job's is: by its data, its code and its libraries."""
    prints = Fingerprints(cache_folder() / "fingerprints.json")
    try:
        files = [*english_files(), *files]
    except QuantmapError as error:
        raise QuantmapError(
            f"english cannot be built, so only its labels answer: {error}"
        ) from None
    key = digest([prints.of_code(f)[0] if f.suffix == ".py" else prints.of_file(f) for f in files])
    folder = cache_folder() / f"{name}-{key[:12]}"
    with suppress(OSError):  # a cache that is shared may be read-only
        prints.save()
        _last_use(folder).touch()
    with suppress(QuantmapError):
        return load(folder)

    from filelock import FileLock

    with FileLock(folder.with_name(f".{name}.lock")):
        with suppress(QuantmapError):  # another process built it meanwhile
            return load(folder)
        why = (
            "is damaged" if folder.exists() else "is needed, as english's labels do not answer this"
        )
        log.warning(f"{folder} {why}. Building it, once, takes a minute or two.")
        build(folder)
        _remove_idle(folder.parent)
    return load(folder)


def fitted_part(name: str, kind: type[T], files: Iterable[Path], fit: Callable[[], T]) -> T:
    def build(folder: Path) -> None:
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1), storage.writing(folder, "part", force=True) as draft:
            pack(fit(), draft.path, name)

    def load(folder: Path) -> T:
        storage.read_manifest(folder, "part")
        found = unpack(kind, folder, name)
        assert found is not None
        return found

    return built(name, [*files, Path(fit.__code__.co_filename)], build, load)


def _last_use(folder: Path) -> Path:
    """Its being there shows that the folder is ours, and its time when that was last opened."""
    return folder.with_name(f".{folder.name}.used")


def _remove_idle(cache: Path) -> None:
    for mark in cache.glob(".*.used"):
        folder = cache / mark.name[1:].removesuffix(".used")
        with suppress(OSError):
            if time.time() - mark.stat().st_mtime > IDLE_DAYS * 86_400 and not storage.own_work(
                folder
            ):
                shutil.rmtree(folder, ignore_errors=True)
                mark.unlink()
