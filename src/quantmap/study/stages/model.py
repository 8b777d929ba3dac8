"""Train the study's model on all its norms."""

from pathlib import Path

from quantmap.mapping.method import Options
from quantmap.model.training import fit_model
from quantmap.norms.experiments import Experiments
from quantmap.vectors.embedding import load_source
from quantmap.vectors.sources import open_source, words_for
from quantmap.vectors.space import Space


def run(
    out: Path,
    norms: Path,
    sources: dict[str, str],
    method: str,
    options: Options,
    vocabulary: int,
    min_frequency: int,
) -> None:
    everything = Experiments.load(norms).merged
    wanted = words_for(everything.concepts, everything.features)
    opened = {name: load_source(source) for name, source in sources.items()}
    for name, source in opened.items():
        if isinstance(source, Space):
            opened[name] = open_source(source, vocabulary, wanted)
    fit_model(everything, opened, method, options, min_frequency).save(out)
