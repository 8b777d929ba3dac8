"""What is made on first need and kept in the user's cache, such as the parts of `english`."""

import logging
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.files.cache import cache_folder
from quantmap.files.fingerprints import Fingerprints, digest

T = TypeVar("T")
IDLE_DAYS = 30  # another checkout or a running notebook may want any that was used more lately
log = logging.getLogger(__name__)


def built(
    name: str, files: Iterable[Path], build: Callable[[Path], None], load: Callable[[Path], T]
) -> T:
    """The part, from a folder that is keyed as a job's is: by its data, its code and its libraries."""
    prints = Fingerprints(cache_folder() / "fingerprints.json")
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
        if folder.exists():
            log.warning(f"{folder} is damaged, and is being built again")
        build(folder)
        _remove_idle(folder.parent)
    return load(folder)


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
