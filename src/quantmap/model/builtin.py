"""The built-in model `english`: an ordinary stored model, trained into the cache on first need.

Its table is also stored by itself, since that takes seconds and no download.
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from quantmap.core.errors import QuantmapError
from quantmap.english.norms import english_norms, norm_files
from quantmap.files.fingerprints import PACKAGE
from quantmap.model.cache import built
from quantmap.model.table import Table

if TYPE_CHECKING:
    from quantmap.model.fitted import Fitted

NAME = "english"
log = logging.getLogger(__name__)


def english_table() -> Table:
    files = [*norm_files(), PACKAGE / "english" / "norms.py", PACKAGE / "model" / "table.py"]
    try:
        return built(f"{NAME}-labels", files, lambda folder: _table().save(folder), Table.load)
    except OSError as error:
        log.warning(f"the cache cannot be written, so each question will be slow: {error}")
        return _table()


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
    return Table.of(norms, norms, norms.matrix(norms.concepts, norms.main_features), True)


def _train(folder: Path) -> None:
    from quantmap.english.embedders import Definitions, Taxonomy
    from quantmap.mapping.method import DEFAULT_METHOD
    from quantmap.mapping.options import Options
    from quantmap.model.training import fit_model

    log.warning(f"This needs more than {NAME}'s labels. Building {folder}, once: a minute or two.")
    sources = {"definition": Definitions(), "taxonomy": Taxonomy()}
    fit_model(english_norms(), sources, DEFAULT_METHOD, Options()).save(folder, force=True)
