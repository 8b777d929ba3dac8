"""The library's entry points, which `quantmap` exports and the command line calls."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.mapping.method import DEFAULT_METHOD, Options, find_method
from quantmap.model.fitted import Fitted
from quantmap.model.model import Model
from quantmap.norms.norms import Norms
from quantmap.vectors.encoder import PREFIX
from quantmap.vectors.word_vectors import MIN_FREQUENCY, VOCABULARY, words_for

File = str | os.PathLike[str]
log = logging.getLogger(__name__)


def read_norms(
    *files: File,
    gold: Literal["majority", "mean"] = "majority",
    weights: Mapping[str, float] | None = None,
    maximum: float | None = None,
    alignment: File | None = None,
    encoding: str = "utf-8",
) -> Norms:
    """Read one or more files of norms and merge them. On a shared pair, the earlier file wins."""
    from quantmap.norms.gold import Gold
    from quantmap.norms.merging import DEFAULT_ALIGNMENT, read_experiments
    from quantmap.norms.reading import NormFile

    if not files:
        raise QuantmapError("name at least one file of norms")
    settings = Gold.checked(gold=gold, weights=weights or {})
    sets = {str(file): NormFile(Path(file), maximum, encoding) for file in files}
    norms = read_experiments(sets, settings, Path(alignment or DEFAULT_ALIGNMENT)).merged
    for note in norms.notes():
        log.warning(note)
    return norms


def train(
    norms: Norms | File,
    vectors: Any,
    method: str = DEFAULT_METHOD,
    *,
    components: int | None = None,
    vocabulary: int = VOCABULARY,
    min_frequency: int = MIN_FREQUENCY,
    seed: int = 0,
) -> Model:
    """Fit a model. `vectors` is one or a list of: a file, a folder of counts, `hf:NAME`, an
    encoder's folder, or gensim's KeyedVectors."""
    from quantmap.model.training import fit_model
    from quantmap.vectors.sources import open_source

    options = Options.checked(components="auto" if components is None else components, seed=seed)
    if components is not None and not find_method(method).has_components:
        raise QuantmapError(f"components are a setting of the plsr method, not of {method}")
    norms = norms if isinstance(norms, Norms) else read_norms(norms)
    find_method(method).check(norms)
    wanted, sources = words_for(norms.concepts, norms.features), {}
    for number, given in enumerate(vectors if isinstance(vectors, list | tuple) else [vectors], 1):
        source = open_source(given, vocabulary, wanted, min_frequency)
        name = Path(given).name if isinstance(given, str | os.PathLike) else "vectors"
        name = "encoder" if str(given).startswith(PREFIX) else name
        sources[f"{name} {number}" if name in sources else name] = source
    if not sources:
        raise QuantmapError("name at least one source of vectors")
    return Model(fit_model(norms, sources, method, options, min_frequency))


def load(
    folder: File | None = None, *, vectors: Sequence[Any] = (), method_file: File | None = None
) -> Model:
    """Open a model: by default $QUANTMAP_MODEL, or else that of the study which ran last.

    `vectors` supplies words beyond the model's vocabulary.
    """
    path = Path(folder or os.environ.get("QUANTMAP_MODEL") or _latest_model())
    return Model(Fitted.load(path, Path(method_file) if method_file else None), vectors)


def _latest_model() -> Path:
    for place in (Path.cwd(), *Path.cwd().parents):
        if manifests := list(place.glob(f"reports/*/model/{storage.MANIFEST}")):
            latest = max(manifests, key=lambda path: path.stat().st_mtime_ns).parent
            log.info(f"model: {os.path.relpath(latest)}")
            return latest
    raise QuantmapError("no model under reports/: run a study first, or name a model with --model")
