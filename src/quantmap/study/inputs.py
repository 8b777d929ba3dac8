"""The files that a study's settings name, found and checked before any job runs."""

from collections.abc import Iterator
from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.corpus.formats import CorpusFile, check_distinct, find_files
from quantmap.datasets.sources import locate, locate_all
from quantmap.english.embedders import EMBEDDERS, english_files
from quantmap.evaluation.runs import COMBINED, NO_VECTORS, WITH_ENGLISH, WORDING
from quantmap.evaluation.splits import draw
from quantmap.files.fingerprints import digest
from quantmap.norms.merging import read_experiments
from quantmap.norms.reading import NormFile
from quantmap.study.checks import check_methods, held_out_sizes
from quantmap.study.params import Groups, Params
from quantmap.vectors.arrays import with_word_list
from quantmap.vectors.encoder import Encoder
from quantmap.vectors.encoder_files import PREFIX

COUNT_SPACE, ENCODER, TRAINED = "cooc", "encoder", "trained"
SHARD_BYTES = 128 << 20
PLAIN_PIECE_BYTES, PACKED_PIECE_BYTES = 2 << 30, 256 << 20  # of one large file


class Inputs:
    def __init__(self, params: Params) -> None:
        study, setting = params.chosen, f"studies.{params.study}"
        self.alignment = locate(study.alignment, f"{setting}.alignment")
        self.norm_files = {
            group: {
                name: NormFile(
                    locate(s.file, f"{setting}.{group}.{name}.file"),
                    s.layout(),
                )
                for name, s in getattr(study, group).items()
            }
            for group in ("norm_sets", "external_norms")
        }
        # Read now, so that a bad file stops the run before it starts, and so that the spaces
        # depend on the norms' names alone: a changed label is no reason to count again.
        self.experiments = read_experiments(
            self.norm_files["norm_sets"], params.norms, self.alignment
        )
        self.test_concepts = held_out_sizes(params, self.experiments)
        check_methods(params.mapping.methods, self.experiments.merged)
        self.men = locate(study.men, f"{setting}.men") if study.men else None
        types = study.feature_types
        self.feature_types = [locate(types, f"{setting}.feature_types")] if types else []
        self.shards = {
            digest([(*f.path.parts[-3:], f.start) for f in shard])[:8]: shard
            for shard in _shards(params)
        }

        # Each space with its raw files: none for one that is made from the corpus.
        self.spaces: dict[str, list[Path]] = {COUNT_SPACE: []} if self.shards else {}
        self.embedders: dict[str, str] = {}  # those that are opened by a name, not from a file
        for name, reference in study.vectors.items():
            key = f"{setting}.vectors.{name}"
            if name in (COUNT_SPACE, ENCODER, COMBINED, NO_VECTORS, WITH_ENGLISH, WORDING):
                raise QuantmapError(f"{key}: that name is reserved; choose another")
            if reference == TRAINED and not self.shards:
                raise QuantmapError(f"{key} is {TRAINED}, but there is no corpus; add one")
            if reference in EMBEDDERS:
                self.embedders[name], self.spaces[name] = reference, english_files()
            else:
                self.spaces[name] = (
                    [] if reference == TRAINED else with_word_list(locate_all(reference, key))
                )
        if encoder := study.encoder:
            if not encoder.startswith(PREFIX):
                encoder = str(locate(encoder, f"{setting}.encoder"))
            self.embedders[ENCODER], self.spaces[ENCODER] = encoder, list(Encoder(encoder).files)
        if not self.spaces:
            raise QuantmapError(f"{setting} has no space; give it a corpus, vectors or an encoder")
        self.word_spaces = [name for name in self.spaces if name != ENCODER]
        self.best_space = COMBINED if len(self.spaces) > 1 else next(iter(self.spaces))

        own = sorted(study.model_fields_set & Groups.model_fields.keys())
        self.notes = [f"{setting}.{g} takes precedence over the general {g}" for g in own]
        self.lacks_corpus = bool(study.corpora) and not self.shards
        if self.lacks_corpus:
            places = ", ".join(corpus.path for corpus in study.corpora)
            self.notes.append(f"no corpus in {places}: the count space will not be run")


def _shards(params: Params) -> Iterator[list[CorpusFile]]:
    """Groups of about SHARD_BYTES. Whether one ends at a file depends on that file alone, so
    adding or removing a file leaves the other shards as they were."""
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
        shard: list[CorpusFile] = []
        for file in files:
            size = file.path.stat().st_size
            if size >= SHARD_BYTES // 16:
                yield from ([piece] for piece in file.pieces(PLAIN_PIECE_BYTES, PACKED_PIECE_BYTES))
                continue
            shard.append(file)
            if draw(*file.path.parts[-2:]) < size / SHARD_BYTES:
                yield shard
                shard = []
        if shard:
            yield shard
