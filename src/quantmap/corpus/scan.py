"""Scanning: read a corpus once, and store its content words as ids, sentence by sentence."""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count, groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from joblib import Parallel, delayed
from tqdm import tqdm

from quantmap.core.errors import QuantmapError
from quantmap.corpus.blocks import BLOCK_BYTES, END, Block, Parsed, read_blocks
from quantmap.corpus.checks import warn_of_empty_classes, warn_of_missing_lemmas
from quantmap.corpus.formats import FORMATS, CorpusFile
from quantmap.corpus.frequencies import Frequencies, occurrences
from quantmap.corpus.parts import FREQUENCIES, write_part
from quantmap.corpus.tally import LONGEST_SENTENCE, Tally
from quantmap.corpus.vertical import parse_vertical
from quantmap.files import storage


def scan(
    files: Sequence[CorpusFile], out: Path, proper_nouns: bool = False, cores: int = 1
) -> None:
    """Store the files' sentences in numbered parts under `out`, with word frequencies."""
    tally, frequencies, numbers = (
        Tally(files=sum(not file.start for file in files)),
        Frequencies(),
        count(),
    )
    # The size of a compressed file's text is not known, so there is then no time left to show.
    is_packed = any(file.path.suffix in (".gz", ".bz2", ".xz", ".zst") for file in files)
    size = None if is_packed else sum(file.size for file in files)
    progress = tqdm(desc="reading", total=size, unit="B", unit_scale=True, delay=2, disable=None)
    with storage.writing(out, "scan") as draft, progress, _taking_quick_turns():
        for compiled, group in groupby(
            _parts(files, cores), lambda blocks: _is_compiled(blocks[0].file)
        ):
            tasks = (
                delayed(_scan_part)(blocks, draft.path / f"{next(numbers):06}.arrow", proper_nouns)
                for blocks in group
            )
            # Compiled parsers release the GIL. The others need processes, which are slow to start.
            prefer = "threads" if compiled else "processes"
            ahead = 2 * cores + 4  # blocks, so that unpacking goes on while parsers wait their turn
            parallel = Parallel(
                cores, prefer=prefer, return_as="generator", batch_size=1, pre_dispatch=ahead
            )
            for part_tally, table, read in parallel(tasks):
                tally += part_tally
                progress.update(read)
                frequencies.add(table)
        if not tally.content_words and not (files and files[0].start):
            raise QuantmapError(
                f"{files[0].path if files else 'the corpus'}: no content words in "
                f"{tally.tokens:,} tokens of {len(files)} file(s). "
                "Is the text empty, untagged, or tagged with another tag set?"
            )
        pq.write_table(total := frequencies.table(), draft.path / FREQUENCIES)
        warn_of_empty_classes(files[0], total["word"])
        if tagged := next(filter(_is_tagged, files), None):
            warn_of_missing_lemmas(tagged, tally, total)
        draft.facts["tally"] = asdict(tally)


@contextmanager
def _taking_quick_turns() -> Iterator[None]:
    """A decompressor needs the GIL between its short reads, and would wait 5 ms for it each time
    while another thread looks up words."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-3)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def _is_compiled(file: CorpusFile) -> bool:
    return _is_tagged(file) or file.format in ("text", "wikiextractor")


def _is_tagged(file: CorpusFile) -> bool:
    return file.format in FORMATS and FORMATS[file.format].tagged_lines


def _parts(files: Iterable[CorpusFile], cores: int) -> Iterator[list[Block]]:
    """Blocks, with those of small files gathered until they are worth a task."""
    part, size = [], 0
    for file in files:
        for block in read_blocks(file, cores):
            part.append(block)
            size += len(block.padded)
            if size > BLOCK_BYTES // 2:
                yield part
                part, size = [], 0
    if part:
        yield part


def _parser(file: CorpusFile) -> Callable[[Block, bool], Parsed]:
    if _is_tagged(file):
        return parse_vertical
    from quantmap.corpus import documents  # loads dictionaries that tagged text has no use for

    return {
        "text": documents.parse_text,
        "wikiextractor": documents.parse_wikiextractor,
        "mediawiki": documents.parse_mediawiki,
        "bnc": documents.parse_bnc,
    }[file.format]


def _normalise(words: pa.StringArray) -> pa.StringArray:
    """Lower case, accents composed, and `ad_hoc` for `ad hoc`, as exports part words by spaces."""
    words = pc.utf8_lower(words)
    unusual = pc.or_(pc.invert(pc.ascii_is_printable(words)), pc.match_substring(words, " "))
    mended = pc.replace_substring_regex(words.filter(unusual), r"[\t-\r\x1c-\x1f\x85\pZ]", "_")
    composed = [unicodedata.normalize("NFC", word) for word in mended.to_pylist()]
    return pc.replace_with_mask(words, unusual, pa.array(composed, words.type))


def _sentences(block: Block, proper_nouns: bool) -> tuple[Tally, pa.DictionaryArray]:
    """A block's words, bar those of sentences that are too long."""
    parsed = _parser(block.file)(block, proper_nouns)
    words, end = parsed.words, parsed.words.dictionary.index(END).as_py()
    lengths = np.diff(np.flatnonzero(words.indices.to_numpy() == end), prepend=-1) - 1
    long = lengths > LONGEST_SENTENCE
    if long.any():
        words = words.filter(np.repeat(~long, lengths + 1))
        if block.line == 1 and long.all():
            raise QuantmapError(
                f"{block.place()}: every sentence has over {LONGEST_SENTENCE:,} content "
                "words. Are the sentence marks missing?"
            )
    tally = Tally(
        tokens=parsed.tokens,
        sentences=int((~long).sum()),
        content_words=int(lengths[~long].sum()),
        skipped_lines=parsed.skipped,
        long_sentences=int(long.sum()),
        without_lemmas=parsed.without_lemmas,
        first_skipped=parsed.first_skipped,
    )
    return tally, words


def _scan_part(blocks: list[Block], path: Path, proper_nouns: bool) -> tuple[Tally, pa.Table, int]:
    tallies, texts = zip(*(_sentences(block, proper_nouns) for block in blocks), strict=True)
    text = pa.concat_arrays(texts) if len(texts) > 1 else texts[0]
    words, ids = _normalise(text.dictionary), text.indices.to_numpy()
    write_part(path, words, ids)
    frequencies = occurrences(ids, len(words))
    counted = (frequencies > 0) & np.asarray(pc.not_equal(words, END))
    table = pa.table({"word": words, "frequency": frequencies}).filter(counted)
    return sum(tallies, Tally()), table, sum(len(block.padded) for block in blocks)
