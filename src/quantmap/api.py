"""The library's entry points, which `quantmap` exports and the command line calls."""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from quantmap.ask.answerer import Answerer
from quantmap.ask.model import Model
from quantmap.core.errors import QuantmapError, as_path, as_text, wrong_type
from quantmap.english.norms import english_norms
from quantmap.files import storage
from quantmap.language.names import normalise
from quantmap.mapping.method import DEFAULT_METHOD, find_method
from quantmap.model import builtin
from quantmap.vectors.arrays import each_source
from quantmap.vectors.word_vectors import MIN_FREQUENCY, VOCABULARY, words_for

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms

File = str | os.PathLike[str]
log = logging.getLogger(__name__)


def read_norms(
    *files: Any,
    gold: Literal["majority", "mean"] = "majority",
    weights: Mapping[str, float] | None = None,
    maximum: float | None = None,
    alignment: File | None = None,
    encoding: str = "utf-8",
    minimum: float | None = None,
    concept_column: str | None = None,
    feature_column: str | None = None,
    value_column: str | None = None,
    sheet: str | None = None,
    transpose: bool = False,
    missing: Sequence[str | float] = (),
    unlisted: Literal["no", "not-asked", "not-mentioned"] | None = None,
) -> "Norms":
    """Read one or more files of norms and merge them. On a conflict, the earlier file wins.

    Parameters
    ----------
    *files : str, Path, DataFrame or dict
        TSV, CSV, xlsx or Parquet files, `pinned:NAME` or `builtin:NAME`. A dict has one under
        "file", and settings for it alone: `{"file": "counts.csv", "maximum": 20}`.
    gold : {"majority", "mean"}, default="majority"
        How several annotators' labels become one.
    weights : mapping of str to float, optional
        The share that each quantifier stands for.
    maximum : float, optional
        What counts or ratings are out of.
    alignment : str or Path, optional
        A table of names that differ between the files.
    encoding : str, default="utf-8"
    minimum : float, optional
        The bottom of a rating scale, which is read as "no".
    concept_column, feature_column, value_column : str, optional
        The headings of those columns.
    sheet : str, optional
        Of a workbook that has several.
    transpose : bool, default=False
        The matrix has a row for each feature.
    missing : sequence, optional
        Codes that stand for no answer, such as -99.
    unlisted : {"no", "not-asked", "not-mentioned"}, optional
        What a pair that is not in the file means. By default it is guessed, with a note.

    Returns
    -------
    Norms
        With `concepts`, `features`, `len()`, `table()`, `summary()` and `notes()`.

    Raises
    ------
    QuantmapError
        If a file cannot be read. The message names the line.

    Examples
    --------
    >>> import quantmap
    >>> norms = quantmap.read_norms("builtin:starter-animals.tsv")
    >>> len(norms) == len(norms.concepts) * len(norms.features)
    True
    """
    from quantmap.datasets.norms import read_merged
    from quantmap.norms.gold import Gold

    settings = Gold.checked(gold=gold, weights=weights or {})
    columns = {"concept_column": concept_column, "feature_column": feature_column}
    layout = {"encoding": encoding, "sheet": sheet, "transpose": transpose, "unlisted": unlisted}
    scale = {
        "value_column": value_column,
        "minimum": minimum,
        "maximum": maximum,
        "missing": missing,
    }
    return read_merged(files, settings, alignment, {**columns, **layout, **scale})


def train(
    norms: Any,
    vectors: Any,
    method: str = DEFAULT_METHOD,
    *,
    components: int | None = None,
    vocabulary: int = VOCABULARY,
    min_frequency: int = MIN_FREQUENCY,
    seed: int = 0,
) -> Model:
    """Fit a model that maps words' vectors to their features.

    Parameters
    ----------
    norms : result of `read_norms`, a file or a DataFrame
    vectors : one source, or a list of them
        A file of vectors, a folder of counts, `hf:NAME`, an encoder's folder, gensim's
        KeyedVectors, a dict, `(words, array)`, an `Embedder` or its file,
        `builtin:definitions`, `builtin:glosses` or `builtin:taxonomy`.
    method : str, default="gp"
        "gp", "plsr", a baseline, or the path of a Python file with a `Method`.
    components : int, optional
        For PLSR. By default they are cross-validated.
    vocabulary : int, default=200000
        How many of each space's first words the model keeps.
    min_frequency : int, default=5
        A rarer word of a counted corpus has no vector.
    seed : int, default=0

    Returns
    -------
    Model

    Raises
    ------
    QuantmapError
        If too few concepts have a vector, or the norms are past the method's limits.

    Examples
    --------
    >>> import quantmap
    >>> class Letters(quantmap.Embedder):
    ...     def embed(self, texts):
    ...         return [[text.count(letter) for letter in "aeioust"] for text in texts]
    >>> model = quantmap.train("builtin:starter-animals.tsv", Letters(), "plsr", components=2)
    >>> model.quantify("Eagles have wings").quantifier
    'all'
    """
    from quantmap.mapping.options import Options
    from quantmap.model.sources import open_source
    from quantmap.model.training import fit_model
    from quantmap.norms.norms import Norms
    from quantmap.vectors.encoder_files import PREFIX

    method = as_text("method", os.fspath(method) if isinstance(method, os.PathLike) else method)
    if not (isinstance(vocabulary, Integral) and isinstance(min_frequency, Integral)):
        raise QuantmapError("vocabulary and min_frequency must be whole numbers")
    options = Options.checked(components="auto" if components is None else components, seed=seed)
    if components is not None and not find_method(method).has_components:
        raise QuantmapError(f"components are a setting of the plsr method, not of {method}")
    norms = norms if isinstance(norms, Norms) else read_norms(norms)
    find_method(method).check(norms)
    wanted, sources = words_for(norms.concepts, norms.main_features), {}
    for number, given in enumerate(each_source(vectors), 1):
        source = open_source(given, vocabulary, wanted, min_frequency)
        name = Path(given).name if isinstance(given, str | os.PathLike) else "vectors"
        name = "encoder" if isinstance(given, str) and given.startswith(PREFIX) else name
        sources[f"{name} {number}" if name in sources else name] = source
    if not sources:
        raise QuantmapError("name at least one source of vectors")
    return Model(Answerer.of(fit_model(norms, sources, method, options, min_frequency)), method)


def load(
    folder: File | None = None,
    *,
    vectors: Sequence[Any] = (),
    method_file: File | None = None,
    norms: Any = (),
    definitions: Mapping[str, str] | None = None,
    allow_groups: bool = False,
) -> Model:
    """Open a model.

    Parameters
    ----------
    folder : str or Path, optional
        A stored model, or "english" for the built-in one. The default is $QUANTMAP_MODEL, or else
        the model of the study that ran last, or else "english".
    vectors : sequence, optional
        Files with words beyond the model's vocabulary, or the `Embedder` that it was trained with.
    method_file : str or Path, optional
        For a model that was trained with a `Method` of your own.
    norms : result of `read_norms`, or files, optional
        Your own judgements, which win over the model's labels and predictions.
    definitions : mapping of str to str, optional
        What words mean that WordNet lacks, for a model that reads definitions.
    allow_groups : bool, default=False
        Predict about groups of people too, so as to study the model's bias.

    Returns
    -------
    Model

    Raises
    ------
    QuantmapError
        If the folder is missing, damaged, or from a newer quantmap.

    Examples
    --------
    >>> import quantmap
    >>> quantmap.load("english").quantify("Cats are mammals").text
    'All cats are mammals'
    """
    path = as_path("the model", folder or default_model())
    vectors = each_source(vectors)
    if not isinstance(definitions, Mapping | None):
        raise wrong_type("definitions", definitions, "a dict from words to their meanings")
    meanings = {normalise(word): text for word, text in (definitions or {}).items()}
    files = list(norms) if isinstance(norms, list | tuple) else [norms]
    if len(files) == 1 and hasattr(files[0], "main_features"):  # read already
        options = vectors, meanings, files[0], allow_groups
    else:
        options = vectors, meanings, read_norms(*files) if files else None, allow_groups
    # A model that a user stored under that name keeps its place.
    if str(path) == builtin.NAME and not (path / storage.MANIFEST).exists():
        return Model(
            Answerer(
                builtin.english_table(),
                builtin.english_model,
                english_norms,
                builtin.english_filled,
                *options,
            ),
            str(path),
        )
    from quantmap.model.fitted import Fitted

    fitted = Fitted.load(path, Path(method_file) if method_file else None)
    if meanings and not fitted.reads_definitions:
        raise QuantmapError(f"{path} does not read definitions; the model english does")
    return Model(Answerer.of(fitted, *options), str(path))


def default_model() -> Path | str:
    if named := os.environ.get("QUANTMAP_MODEL"):
        return named
    for place in (Path.cwd(), *Path.cwd().parents):
        if manifests := list(
            filter(_is_default, place.glob(f"reports/*/model/{storage.MANIFEST}"))
        ):
            latest = max(manifests, key=lambda path: path.stat().st_mtime_ns).parent
            log.info(f"model: {os.path.relpath(latest)}")
            return latest
    return builtin.NAME


def _is_default(manifest: Path) -> bool:
    """Unless its study sets `default_model: false`."""
    with suppress(OSError, ValueError, KeyError):
        settings = storage.read_json(manifest.parents[1] / "settings.json")["settings"]
        return bool(settings["studies"][settings["study"]]["default_model"])
    return True
