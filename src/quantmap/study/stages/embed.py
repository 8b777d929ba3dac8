"""Give the norms' concepts and features their vectors in one space."""

from pathlib import Path

from quantmap import storage
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.embedding import embed_concepts, embed_features, load_source


def run(
    out: Path, name: str, source: str, concepts: list[str], features: list[str], min_frequency: int
) -> None:
    opened = load_source(source)
    with storage.writing(out, "embedding") as draft:
        vectors, _ = embed_concepts(opened, concepts, min_frequency)
        Embedded(concepts, {name: vectors}).write(draft.path, "concepts")
        Embedded(features, {name: embed_features(opened, features)}).write(draft.path, "features")
