"""Fingerprints of files and of code, from which each job's key is made."""

import ast
import hashlib
import json
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from pathlib import Path
from typing import Any

from quantmap.files import storage

PACKAGE = Path(__file__).parents[1]
# Any other library that is imported may change a result.
_IGNORED = sys.stdlib_module_names | set(
    """click filelock huggingface_hub joblib quantmap requests tenacity threadpoolctl tqdm
    urllib3""".split()
)
# What an import brings into play, where that is not one distribution of the same name.
_DISTRIBUTIONS = {
    "backports": ["backports.zstd"],
    "markdown_it": ["markdown-it-py"],
    "numba": ["numba", "llvmlite"],
    "pandas": ["pandas", "pyarrow"],
    "ruamel": ["ruamel.yaml"],
    "ryml": ["rapidyaml"],
    "sentence_transformers": ["sentence-transformers"],
    "sklearn": ["scikit-learn"],
    "torch": ["torch", "transformers"],
    "yaml": ["PyYAML"],
}
# A module that reads the package's data says so by naming a file or a folder in this way.
_DATA_PATH = re.compile(r"__file__\)[.\w\[\]()]* / 'data'((?: / '[^']+')+)")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def stamp(path: Path) -> list[int]:
    """Changes whenever the file does. ctime catches an edit whose mtime was put back."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


class Fingerprints:
    """What is worked out from a file is remembered between runs, for as long as its stamp holds."""

    def __init__(self, memo: Path) -> None:
        self._memo, self._known, self._changed = memo, {}, False
        with suppress(OSError, ValueError):
            known = storage.read_json(memo)
            if isinstance(known, dict) and known.pop("checksum", None) == digest(known):
                self._known = known

    def of_file(self, path: Path) -> str:
        return str(self._remembered(path, _checksum))

    def of_code(self, module: Path) -> tuple[str, list[Path]]:
        """Covers a module, all of quantmap that it imports, and their data and libraries.

        Also lists the files.
        """
        sources: dict[Path, str] = {}
        libraries, waiting = set(), [module]
        while waiting:
            if (path := waiting.pop()) not in sources:
                sources[path], names, data = self._remembered(path, _parse_module)
                waiting += filter(None, map(_own_module, names))
                libraries |= {name.partition(".")[0] for name in names} - _IGNORED
                # A module's templates lie beside it, under the same name.
                beside = (path.with_suffix(suffix) for suffix in (".html", ".css", ".js"))
                read = [*beside, *(file for name in data for file in _data_files(name))]
                sources |= {file: self.of_file(file) for file in read if file.is_file()}
        versions = sorted({each for library in libraries for each in library_versions(library)})
        return digest([sorted(sources.values()), versions]), list(sources)

    def save(self) -> None:
        if self._changed:
            with storage.writing_file(self._memo) as draft:
                draft.write_text(json.dumps(self._known | {"checksum": digest(self._known)}))

    def _remembered(self, path: Path, compute: Callable[[Path], Any]) -> Any:
        name, now = f"{compute.__name__} {path.absolute()}", stamp(path)
        if self._known.get(name, [None])[0] != now:
            self._known[name], self._changed = [now, compute(path)], True
        return self._known[name][1]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _data_files(name: str) -> list[Path]:
    """A file under data/, or all that a folder there holds but its notices."""
    path = PACKAGE / "data" / name
    return [file for file in (path, *sorted(path.rglob("[!.]*"))) if file.suffix != ".md"]


@cache
def _own_module(name: str) -> Path | None:
    path = PACKAGE.parent / f"{name.replace('.', '/')}.py"
    return path if name.startswith("quantmap.") and path.is_file() else None


@cache
def library_versions(imported: str) -> list[str]:
    try:
        return [f"{name} {version(name)}" for name in _DISTRIBUTIONS.get(imported, [imported])]
    except PackageNotFoundError:
        if imported in _DISTRIBUTIONS:  # an extra that is not installed; searching takes a second
            return []
        return [f"{name} {version(name)}" for name in packages_distributions().get(imported, [])]


def _parse_module(path: Path) -> tuple[str, list[str], list[str]]:
    """A digest of the syntax tree without docstrings, the names that it imports, and its data."""
    tree, names = ast.parse(path.read_bytes(), path), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    code = ast.unparse(tree)
    data = ["/".join(re.findall("'([^']+)'", parts)) for parts in _DATA_PATH.findall(code)]
    return digest(code), sorted(names), data
