"""The built-in model `english`: an ordinary stored model, trained into the cache on first need.

Its labels and its filled-in table are also stored by themselves, since they need no download.
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from quantmap.core.errors import QuantmapError
from quantmap.english.norms import english_norms, norm_files
from quantmap.files import storage
from quantmap.files.building import built
from quantmap.files.fingerprints import PACKAGE
from quantmap.model.packing import pack, unpack
from quantmap.model.table import Table

if TYPE_CHECKING:
    from quantmap.mapping.kriging.filling import Filled
    from quantmap.model.fitted import Fitted

T = TypeVar("T")
NAME = "english"
log = logging.getLogger(__name__)


def english_table() -> Table:
    return _part("labels", Table, _table, PACKAGE / "model" / "table.py")


def english_filled(made: "Filled | None" = None) -> "Filled":
    from quantmap.mapping.kriging.filling import Filled

    return _part(
        "filled", Filled, lambda: made or _filled(), PACKAGE / "mapping" / "kriging" / "filling.py"
    )


def _part(name: str, kind: type[T], make: Callable[[], T], code: Path) -> T:
    def save(folder: Path) -> None:
        with storage.writing(folder, "table", force=True) as draft:
            pack(make(), draft.path, "table")

    def load(folder: Path) -> T:
        storage.read_manifest(folder, "table")
        return unpack(kind, folder, "table")

    try:
        return built(
            f"{NAME}-{name}", [*norm_files(), PACKAGE / "english" / "norms.py", code], save, load
        )
    except OSError as error:
        log.warning(f"the cache cannot be written, so each question will be slow: {error}")
        return make()


def english_model() -> "Fitted":
    from quantmap.english.embedders import english_files
    from quantmap.mapping.method import DEFAULT_METHOD, method_file
    from quantmap.model.fitted import Fitted

    try:
        files = [*english_files(), Path(__file__), method_file(DEFAULT_METHOD)]
        return built(NAME, files, _train, Fitted.load)
    except (QuantmapError, OSError) as error:
        raise QuantmapError(f"{NAME} cannot be built, so only its labels answer: {error}") from None


def _table() -> Table:
    norms = english_norms()
    return Table.of(norms, norms, norms.matrix(norms.concepts, norms.main_features), True, True)


def _filled() -> "Filled":
    from threadpoolctl import threadpool_limits

    from quantmap.mapping.kriging.filling import Filled

    log.warning(f"Filling in {NAME}'s table from its labels, once: half a minute.")
    with threadpool_limits(1):  # as in training, so that both give the same numbers
        return Filled.fit(english_norms())


def _train(folder: Path) -> None:
    from quantmap.english.embedders import Glosses, Taxonomy
    from quantmap.mapping.method import DEFAULT_METHOD
    from quantmap.mapping.options import Options
    from quantmap.model.training import fit_model

    log.warning(
        f"This needs more than {NAME}'s labels. Building {folder}, once: about two minutes."
    )
    sources = {"definition": Glosses(), "taxonomy": Taxonomy()}
    fitted = fit_model(english_norms(), sources, DEFAULT_METHOD, Options())
    fitted.save(folder, force=True)
    english_filled(getattr(fitted.method, "filled", None))
    english_norms.cache_clear()  # 300 MB, which answering has no use for
