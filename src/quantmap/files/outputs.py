"""What every command checks of its `--out` before it starts work."""

import os
import stat
import tempfile
from collections.abc import Iterable
from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.files.cache import is_unchanged_result


def check_folder(out: Path, kind: str, inputs: Iterable[object], force: bool) -> None:
    _check_not_an_input(out, inputs)
    storage.check_replaceable(out, kind, force)
    if out.is_dir():
        _check_writable(out, out)
    if not Path.cwd().is_relative_to(out.resolve()):
        _check_writable(out, out.resolve().parent)


def check_file(out: Path, command: str, inputs: Iterable[object], force: bool) -> None:
    """Without `force`, only an empty file or the command's own unchanged result is replaced."""
    if out.exists() and not out.is_file():
        raise QuantmapError(f"{out} is not an ordinary file; name a file to write")
    _check_not_an_input(out, inputs)
    _check_writable(out, out.resolve().parent)
    if out.exists() and not force:
        if not out.stat().st_mode & stat.S_IWUSR:
            raise QuantmapError(f"{out} is read-only. Name another file, or pass --force")
        if out.stat().st_size and not is_unchanged_result(out, command):
            raise QuantmapError(
                f"{out} is not an unchanged result of `{command}`, and may hold your own work. "
                "Name another file, or pass --force"
            )


def _check_not_an_input(out: Path, inputs: Iterable[object]) -> None:
    target = out.resolve()
    for given in (Path(str(each)) for each in inputs if each and os.path.exists(str(each))):  # noqa: PTH110
        path = given.resolve()
        is_part = target.is_file() and (target.is_relative_to(path) or target.samefile(path))
        if is_part or path.is_relative_to(target):
            raise QuantmapError(
                f"writing {out} would replace the input {given}; name another place"
            )


def _check_writable(out: Path, folder: Path) -> None:
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise QuantmapError(f"{out} cannot be written: {nearest}: {error.strerror}") from None
