"""Replacing a folder so that one whole result survives, whenever the process is stopped.

Work is done in a hidden workspace, which its process locks. One that is not locked was left by a
run that was killed, and whoever comes next settles it and clears it away.
"""

import glob
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

PREFIX = ".quantmap-"
NEW, OLD, PLAN, LOCK = "new", "old", "plan.json", "lock"


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """On the folder's own disk, as the system's temporary folder is often small."""
    recover(folder)
    is_inside = Path.cwd().is_relative_to(folder) or os.path.ismount(folder)
    place = folder if is_inside else folder.parent
    space = place / f"{PREFIX}{folder.name}.{uuid.uuid4().hex[:8]}.tmp"
    space.mkdir(parents=True)
    lock = _lock(space)
    try:
        lock.acquire()
        yield space
    finally:
        _settle(space, folder, lock)


def install(space: Path, folder: Path) -> None:
    if folder.exists():
        folder.rename(space / OLD)
    (space / NEW).rename(folder)


def install_in_place(space: Path, folder: Path, old: list[str], manifest: str) -> None:
    """File by file, for a folder that must stay. Once the plan is written, it can be carried out
    any number of times, and the new result stays whole in the workspace until it has been."""
    (space / OLD).write_text(json.dumps([manifest, old]), "utf-8")
    (space / OLD).rename(space / PLAN)
    _carry_out(space, folder)


def recover(folder: Path) -> None:
    pattern = f"{PREFIX}{glob.escape(folder.name)}.????????.tmp"
    for space in (*folder.parent.glob(pattern), *folder.glob(pattern)):
        with suppress(OSError):  # its run is still going, or it is another user's
            (lock := _lock(space)).acquire(blocking=False)
            _settle(space, folder, lock)


def _settle(space: Path, folder: Path, lock: Any) -> None:
    try:
        if (space / PLAN).exists():
            _carry_out(space, folder)
        elif (space / OLD).is_dir() and not folder.exists():
            (space / OLD).rename(folder)
    finally:
        lock.release()
    shutil.rmtree(space, ignore_errors=True)


def _carry_out(space: Path, folder: Path) -> None:
    manifest, old = json.loads((space / PLAN).read_bytes())
    new = [path.relative_to(space / NEW) for path in (space / NEW).rglob("*") if path.is_file()]
    for name in (manifest, *old):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            if Path(name).parent.name:
                (folder / name).parent.rmdir()
    for name in sorted(new, key=lambda name: str(name) == manifest):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(space / NEW / name, space / OLD)
        (space / OLD).replace(folder / name)
    (space / PLAN).unlink()


def _lock(space: Path) -> Any:
    from filelock import FileLock  # slow to import, and reading has no use for it

    return FileLock(space / LOCK)
