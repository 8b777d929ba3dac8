"""The jobs that build a study's vector spaces."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from quantmap.corpus.formats import CorpusFile, check_distinct, find_files
from quantmap.errors import QuantmapError
from quantmap.evaluation.results import COMBINED, NO_VECTORS, WORDING
from quantmap.evaluation.splits import draw
from quantmap.norms.norms import Norms
from quantmap.study.jobs import Cost, Job, Jobs, Raw
from quantmap.study.params import Params
from quantmap.study.sources import locate
from quantmap.vectors.encoder import PREFIX, Encoder

COUNT_SPACE, ENCODER, TRAINED = "cooc", "encoder", "trained"
SHARD_BYTES = 128 << 20
# Past these, a job's own reader or its memory bandwidth is the limit.
SCAN_THREADS, COUNT_THREADS = 8, 8


@dataclass
class Spaces:
    sources: dict[str, Job | Raw] = field(default_factory=dict)
    word_lists: dict[str, Job] = field(default_factory=dict)
    counts: Job | None = None


def add_spaces(jobs: Jobs, params: Params, norms: Norms) -> Spaces:
    study, spaces, setting = params.chosen, Spaces(), f"studies.{params.study}"
    scans = list(_add_scans(jobs, params))
    if scans:
        _add_count_space(jobs, params, scans, norms.concepts, spaces)
    for name, reference in study.vectors.items():
        if name in (COUNT_SPACE, ENCODER, COMBINED, NO_VECTORS, WORDING):
            raise QuantmapError(f"{setting}.vectors: the name {name} is reserved; choose another")
        if reference != TRAINED:
            file = locate(reference, f"{setting}.vectors.{name}")
            job = jobs.add(
                "file_space",
                name,
                Cost(mem_mb=1500, minutes=30),
                file=Raw.file(file),
                vocabulary=params.mapping.vocabulary,
                concepts=norms.concepts,
                features=norms.features,
            )
        elif scans:
            cost = Cost(mem_mb=4000, minutes=10 + sum(scan.cost.minutes for scan in scans) * 10)
            job = jobs.add(
                "word2vec", "", cost, scans=scans, settings=params.word2vec, seed=params.seed
            )
        else:
            raise QuantmapError(
                f"{setting}.vectors.{name} is {TRAINED}, but there is no corpus; add one"
            )
        spaces.sources[name] = spaces.word_lists[name] = job
    if study.encoder:
        is_named = study.encoder.startswith(PREFIX)
        source = study.encoder if is_named else str(locate(study.encoder, f"{setting}.encoder"))
        spaces.sources[ENCODER] = Raw(source, Encoder(source).files)
    if not spaces.sources:
        raise QuantmapError(f"{setting} has no space; give it a corpus, vectors or an encoder")
    return spaces


def _add_scans(jobs: Jobs, params: Params) -> Iterator[Job]:
    everything: list[CorpusFile] = []
    for number, corpus in enumerate(params.chosen.corpora):
        setting = f"studies.{params.study}.corpora.{number}"
        path = locate(corpus.path, f"{setting}.path", corpus.optional)
        try:
            files = find_files([path] if path.exists() else [], corpus.format, corpus.encoding)
            check_distinct(everything := everything + files)
        except QuantmapError as error:
            raise QuantmapError(f"{setting}: {error}") from None
        if not (files or corpus.optional):
            raise QuantmapError(f"{setting}.path: {corpus.path} is empty; put the corpus there")
        for shard in _shards(files):
            size = sum(file.path.stat().st_size for file in shard)
            threads = min(SCAN_THREADS, 1 + size // SHARD_BYTES)
            yield jobs.add(
                "scan",
                shard[0].path.name[:30],
                Cost(threads, 800 + 700 * threads, 10 + size // (20 << 20)),
                files=[Raw.file(file.path) for file in shard],
                format=shard[0].format,
                encoding=shard[0].encoding,
                proper_nouns=params.counting.proper_nouns,
            )


def _shards(files: list[CorpusFile]) -> Iterator[list[CorpusFile]]:
    """Groups of about SHARD_BYTES. Whether one ends at a file depends on that file alone, so
    adding or removing a file leaves the other shards as they were."""
    shard: list[CorpusFile] = []
    for file in files:
        size = file.path.stat().st_size
        if size >= SHARD_BYTES // 16:
            yield [file]
            continue
        shard.append(file)
        if draw(*file.path.parts[-2:]) < size / SHARD_BYTES:
            yield shard
            shard = []
    if shard:
        yield shard


def _add_count_space(
    jobs: Jobs, params: Params, scans: list[Job], concepts: list[str], spaces: Spaces
) -> None:
    counting, minutes = params.counting, 10 + sum(scan.cost.minutes - 9 for scan in scans) // 10
    shape = f"{counting.targets}x{counting.contexts}"
    vocabulary = jobs.add(
        "vocabulary",
        shape,
        Cost(mem_mb=3000),
        scans=scans,
        targets=counting.targets,
        contexts=counting.contexts,
        concepts=concepts,
    )
    cost = Cost(COUNT_THREADS, 3000, minutes * (1 + counting.targets // 30_000))
    counts = jobs.add(
        "count", shape, cost, scans=scans, vocabulary=vocabulary, window=counting.window
    )
    dimensions = params.svd.dimensions
    numbers = (
        counting.contexts * (counting.contexts + 12 * dimensions)
        + 6 * counting.targets * dimensions
    )
    cost = Cost(
        mem_mb=1000 + numbers * 5 // 10**6,
        minutes=10 + counting.targets * counting.contexts**2 // 10**12,
    )
    factors = jobs.add(
        "svd", str(dimensions), cost, counts=counts, weighting=params.ppmi, dimensions=dimensions
    )
    exponent = params.svd.exponent
    spaces.sources[COUNT_SPACE] = jobs.add(
        "count_space", "", Cost(), factors=factors, exponent=exponent
    )
    spaces.word_lists[COUNT_SPACE], spaces.counts = vocabulary, counts
