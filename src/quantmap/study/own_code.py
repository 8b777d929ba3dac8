"""The files that a user's own code may depend on, found by reading it.

Python is followed through its imports. In any language, a word that names a file is taken for a
dependency, unless the code plainly writes to it. Watching too much costs only a rerun.
"""

import ast
import os
import re
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from quantmap.files.fingerprints import PACKAGE

CODE = {".bash", ".jl", ".js", ".m", ".pl", ".py", ".r", ".rb", ".rmd", ".sh", ".smk"}
_RESULTS = ("data/processed", "logs", "reports", ".snakemake", ".git")
_WRITES = re.compile(r"to_\w+|save\w*|write_(text|bytes)|FileHandler")
_LONGEST_PATH = 250


def is_own(path: Path) -> bool:
    """Neither quantmap's nor an installed library's, which are keyed in their own ways."""
    path = path.resolve()
    return not (_is_installed(str(path)) or any(map(path.is_relative_to, _homes())))


def _is_installed(file: str) -> bool:
    return any(f"{os.sep}{kind}-packages{os.sep}" in file for kind in ("site", "dist"))


@cache
def _homes() -> list[Path]:
    places = sysconfig.get_paths()
    homes = PACKAGE, PACKAGE.parents[1] / "workflow", places["stdlib"], places["platstdlib"]
    return [Path(home).resolve() for home in homes]


def dependencies(*start: Path, texts: Iterable[str] = ()) -> list[Path]:
    """These files, and all that they lead to. `texts` are further words, such as a rule's params."""
    roots, found = [Path()], dict[Path, Path]()
    waiting = [*start, *_named_files([w for text in texts for w in _words(text)], roots)]
    while waiting:
        if (path := waiting.pop()).resolve() in found:
            continue
        found[path.resolve()] = path
        if not is_own(path) or not (path.suffix.lower() in CODE or _has_shebang(path)):
            continue
        modules, words = _read(path)
        places = [path.parent, path.parent.parent, Path()]
        # A folder that the code names may be one that it puts on sys.path.
        folders = [p for w in words for place in places if _is(Path.is_dir, p := place / w)]
        roots = list(dict.fromkeys([path.parent, *roots, *folders]))
        waiting += _named_files(words, [*places, *folders])
        waiting += (file for name in modules for file in _module_files(name, path, roots))
        # `importlib.import_module("helper")`, `python -m helper`
        dotted = (word for word in words if all(map(str.isidentifier, word.split("."))))
        waiting += (file for word in dotted for file in _under(word.split("."), roots))
        if "quantmap" in words:  # the command
            waiting.append(PACKAGE / "cli" / "main.py")
    return [found[key] for key in sorted(found)]


def unwatched(modules: Iterable[str], watched: Iterable[str]) -> list[Path]:
    """The user's own files among these loaded modules, if no key covers them."""
    files = (getattr(sys.modules.get(name), "__dict__", {}).get("__file__") for name in modules)
    paths = (Path(file) for file in files if file and not _is_installed(file))
    own = {path.resolve() for path in paths if _is(Path.is_file, path)}
    if not (own := set(filter(is_own, own))):
        return []
    return sorted(own - {Path(name).resolve() for name in watched})


def _read(path: Path) -> tuple[list[str], list[str]]:
    """The modules that the code imports, and the words that may be paths."""
    text = path.read_text("utf-8-sig", "replace")
    with suppress(SyntaxError, ValueError):
        if path.suffix == ".py":
            return _read_python(ast.parse(text))
    text = re.sub(r"(?m)(^|\s)#.*|>>?\s*[\w./-]+", " ", text)  # comments, and a shell's outputs
    return re.findall(r"\b(?:import|from)\s+([\w.]+)", text), _words(text)


def _read_python(tree: ast.Module) -> tuple[list[str], list[str]]:
    modules, words, passed_over = [], [], set[ast.AST]()
    writes = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _is_writing(node)]
    targets = [part for call in writes for part in ast.walk(_target(call))]
    names = {node.id for node in targets if isinstance(node, ast.Name)}
    passed_over.update(targets)
    for node in ast.walk(tree):  # a parent comes before its children
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = "." * node.level + (f"{node.module}." if node.module else "")
            modules += [start + alias.name for alias in node.names]
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            passed_over.add(node.value)  # a docstring
        elif isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in names:
            passed_over.update(
                [node.value, *getattr(node.value, "args", ())] * _is_path(node.value)
            )
        elif isinstance(node, ast.Constant) and node not in passed_over:
            words += _words(node.value) if isinstance(node.value, str) else []
    return modules, words


def _is_path(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) or ast.unparse(value).startswith(("Path(", "pathlib."))


def _is_writing(call: ast.Call) -> bool:
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    modes = (str(each.value) for each in given if isinstance(each, ast.Constant))
    is_opened = _name(call) == "open" and any(re.fullmatch("[wax][bt+]*", mode) for mode in modes)
    return is_opened or bool(call.args and _WRITES.fullmatch(_name(call)))


def _target(call: ast.Call) -> ast.expr:
    """What names the file that is written: the path whose method this is, or the first argument."""
    is_of_path = isinstance(call.func, ast.Attribute) and _name(call).startswith(("open", "write_"))
    return call.func if is_of_path or not call.args else call.args[0]


def _name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def _words(text: str) -> list[str]:
    """The whole text, what it quotes, and its single words: a path may have spaces."""
    quoted = [part for mark in "'\"" for part in text.split(mark)[1:-1]]
    bare = re.findall(r"[\w./~+-]+", text)
    # In `{workflow.basedir}/plot.R`, the slash does not start at the root.
    found = [text, *quoted, *bare, *(word.lstrip("/") for word in bare)]
    return [word for word in dict.fromkeys(found) if 0 < len(word) < _LONGEST_PATH]


def _named_files(words: list[str], places: list[Path]) -> Iterator[Path]:
    results = [Path(name).resolve() for name in _RESULTS]
    for path in (place / word for word in words for place in dict.fromkeys(places)):
        if _is(Path.is_file, path) and not any(map(path.resolve().is_relative_to, results)):
            yield Path(os.path.normpath(path))


def _module_files(name: str, importer: Path, roots: list[Path]) -> Iterator[Path]:
    parts = name.lstrip(".").split(".")
    if level := len(name) - len(name.lstrip(".")):
        roots = [importer.absolute().parents[level - 1]]
    elif parts[0] == "quantmap":  # whose names are imported on first use
        yield PACKAGE / "api.py"
        return
    elif parts[0] not in sys.stdlib_module_names:  # on PYTHONPATH, or installed as editable
        with suppress(ImportError, ValueError):
            if (spec := find_spec(parts[0])) and spec.origin and is_own(Path(spec.origin)):
                roots = [*roots, Path(spec.origin).parents[bool(spec.submodule_search_locations)]]
    yield from _under(parts, roots)


def _under(parts: list[str], roots: list[Path]) -> Iterator[Path]:
    """A module's file, and those of the packages around it."""
    for root in roots:
        for stem in (root.joinpath(*parts[:size]) for size in range(1, len(parts) + 1)):
            yield from (
                p for p in (Path(f"{stem}.py"), stem / "__init__.py") if _is(Path.is_file, p)
            )


def _has_shebang(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"#!"


def _is(test: Callable[[Path], bool], path: Path) -> bool:
    with suppress(OSError, ValueError):  # a word may be no possible path
        return test(path)
    return False
