"""Fingerprints of files and of code, from which each job's key is made."""

import ast
import hashlib
import json
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from quantmap import storage

PACKAGE = Path(__file__).parents[1]
# The libraries whose version can change a result, by the name that they are imported under.
_LIBRARIES = {"sklearn": ["scikit-learn"], "lemminflect": ["lemminflect", "textblob"]} | {
    name: [name]
    for name in "gensim matplotlib numpy onnxruntime pandas scipy sentencex tokenizers".split()
}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def stamp(path: Path) -> list[int]:
    """Changes whenever the file does. ctime catches an edit whose mtime was put back."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


class Checksums:
    """SHA-256 of files' contents, remembered between runs for as long as their stamps hold."""

    def __init__(self, memo: Path) -> None:
        self._memo, self._known, self._changed = memo, {}, False
        with suppress(OSError, ValueError):
            self._known = storage.read_json(memo)

    def of(self, path: Path) -> str:
        name, now = str(path.absolute()), stamp(path)
        if self._known.get(name, [None])[0] != now:
            with path.open("rb") as file:
                self._known[name] = [now, hashlib.file_digest(file, "sha256").hexdigest()]
            self._changed = True
        return str(self._known[name][1])

    def save(self) -> None:
        if self._changed:
            with storage.writing_file(self._memo) as draft:
                storage.write_json(draft, self._known)


def code_key(*modules: Path) -> str:
    """Covers the modules, all of quantmap that they import, and their libraries' versions."""
    sources: dict[Path, str] = {}
    libraries, waiting = set(), list(modules)
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path], imported, outside = _read_module(path, *stamp(path))
            waiting += imported
            libraries |= outside
    return digest([sorted(sources.values()), sorted(libraries)])


@cache
def _read_module(path: Path, *_: int) -> tuple[str, list[Path], set[str]]:
    source, names = path.read_bytes(), set()
    for node in ast.walk(ast.parse(source, path)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
    own = [PACKAGE.parent / f"{n.replace('.', '/')}.py" for n in names if n.startswith("quantmap.")]
    outside = {lib for name in names for lib in _LIBRARIES.get(name.partition(".")[0], [])}
    # A module's templates lie beside it, under the same name.
    beside = b"".join(
        f.read_bytes() for f in sorted(path.parent.glob(f"{path.stem}.*")) if f != path
    )
    checksum = hashlib.sha256(source + beside).hexdigest()
    return checksum, [file for file in own if file.is_file()], set(map(_version, outside))


@cache
def _version(library: str) -> str:
    return f"{library} {version(library)}"
