"""The model-labelled English norms that come with the package."""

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
    found = {}
    for path in sorted(FOLDER.glob("labels/*.tsv")):
        with path.open("rb") as file:
            _, *rows = (line.split(b"\t", 2) for line in file if not line.startswith(b"#"))
        found.update({row[0]: row[1] for row in rows})
    return {concept.decode(): sense.decode() for concept, sense in found.items()}


@cache
def english_norms() -> "Norms":
    from quantmap.norms.folder import read_labels
    from quantmap.quantifiers.weights import Weights

    return read_labels(*norm_files(), weights=Weights())
