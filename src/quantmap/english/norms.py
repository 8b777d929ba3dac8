"""The model-labelled English norms that come with the package."""

from functools import cache
from pathlib import Path

from quantmap.datasets.sources import BUILTIN
from quantmap.norms.folder import LABELS, folder_files, read_labels, read_rows
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import Weights

FOLDER = BUILTIN / "english"


def norm_files() -> list[Path]:
    return folder_files(FOLDER)


@cache
def labelled_senses() -> dict[str, str]:
    """Each concept's synset in WordNet."""
    files = sorted(FOLDER.glob(f"{LABELS}/*.tsv"))
    return {row["concept"]: row["sense"] for path in files for row in read_rows(path)}


@cache
def english_norms() -> Norms:
    return read_labels(*norm_files(), weights=Weights())
