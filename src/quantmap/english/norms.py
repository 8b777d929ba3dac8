"""The model-labelled English norms that come with the package."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms

FOLDER = Path(__file__).parents[1] / "data" / "english"


def norm_files() -> list[Path]:
    from quantmap.norms.folder import folder_files

    return folder_files(FOLDER)


@cache
def labelled_senses() -> dict[str, str]:
    """Each concept's synset in WordNet. The labels that fill the rest of each line are not parsed."""
    found: dict[str, str] = {}
    for path in sorted(FOLDER.glob("labels/*.tsv")):
        found.update(re.findall(r"\n([^\t\n]+)\t(\d+-n)\t", path.read_bytes().decode()))
    return found


@cache
def english_norms() -> "Norms":
    from quantmap.norms.folder import read_labels
    from quantmap.quantifiers.weights import Weights

    return read_labels(*norm_files(), weights=Weights())
