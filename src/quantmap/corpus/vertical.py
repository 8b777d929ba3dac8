"""Tagged corpora with one token a line: ukWaC, PukWaC and CoNLL-U."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from quantmap.core.errors import QuantmapError
from quantmap.corpus.blocks import NEWLINE, PADDING, Block, Parsed
from quantmap.corpus.formats import FORMATS
from quantmap.corpus.interning import Spans, intern
from quantmap.corpus.simd import WIDTH, eight_bytes, matches, trailing_zeros, unsigned

TAB, RETURN, SPACE = b"\t\r "
HASH, HYPHEN, DOT, ANGLE, AT, UNDERSCORE, LOWER_A, LOWER_Z = b"#-.<@_az"
_UNKNOWN, _URL, _OPEN, _CLOSE, _OPEN_TEXT, _CLOSE_TEXT = (
    np.frombuffer(literal, np.uint8)
    for literal in (b"<unknown>", b"CURRENT URL", b"<s", b"</s", b"<text", b"</text")
)
# What may stand at the start of a lemma that is missing, or is no word.
_UNUSUAL = np.array([byte in b"\t\n\r <@_" for byte in range(256)])
# A tag's bytes have codes of five bits: A to Z are 1 to 26, others 31. They are read two at a time.
_CODES = np.minimum((np.arange(256) - AT) & 255, 31)
_PAIRS = (_CODES[None, :] << 5 | _CODES[:, None]).astype(np.uint16).ravel()


class Columns(NamedTuple):
    total: int
    form: int
    lemma: int
    tag: int
    conllu: bool


COLUMNS = {
    "ukwac": Columns(3, form=0, lemma=2, tag=1, conllu=False),
    "pukwac": Columns(6, form=0, lemma=1, tag=2, conllu=False),
    "conllu": Columns(10, form=1, lemma=2, tag=3, conllu=True),
}
# Word classes by the start of the tag, in TreeTagger's, Penn's, CLAWS's, the German WaCky corpus's
# and the universal tags. A question mark stands for anything but a capital.
_CLASSES = {"NN": "n", "VV": "v", "JJ": "j", "RB": "r"}
_CLASSES |= {"NOUN": "n", "VERB": "v", "ADJ": "j", "ADV": "r"}
_CLASSES |= {"AJ": "j", "AV?": "r", "RR": "r", "RG": "r", "RL": "r", "RT": "r"}
_PROPER = ("NP", "NE", "NNP", "PROP")
# VB is any verb to Penn, and `be` to the others. So it is a verb unless its lemma is an auxiliary.
ANY_VERB, VERB, STOP = b"Vv."
_CLASSES |= {"VB": chr(ANY_VERB)}
_BE, _DO, _HAVE = (int.from_bytes(word, "little") for word in (b"be", b"do", b"have"))


def parse_vertical(block: Block, proper_nouns: bool) -> Parsed:
    data = np.frombuffer(block.padded, np.uint8)
    # A token takes 4 bytes or more, and gives at most a word and a sentence's end.
    spans = Spans.with_room(len(data) // 2)
    columns, tags = COLUMNS[block.file.format], _tag_table(proper_nouns, block.file.ends_at_stops)
    words, tokens, skipped, first, without_lemmas = _scan(
        data, len(data) - PADDING, columns, tags, block.file.ends_at_stops, *spans
    )
    place = block.place(first) if skipped else ""
    if skipped > 10 + tokens // 10 or (block.line == 1 and skipped > tokens):
        example = block.data[first : first + 80].partition(b"\n")[0].decode(errors="replace")
        raise QuantmapError(
            f"{place}: {example!r} is the first of {skipped:,} malformed lines among "
            f"{skipped + tokens:,}. {block.file.format} has {FORMATS[block.file.format].layout}, "
            "between tabs: are the columns swapped, or is the file in another format?"
        )
    return Parsed(
        _decode(intern(data, spans, words), block), tokens, skipped, place, without_lemmas
    )


def _decode(words: pa.DictionaryArray, block: Block) -> pa.DictionaryArray:
    """Decoding the few distinct words outside ASCII costs far less than decoding the block."""
    foreign = pc.invert(pc.string_is_ascii(words.dictionary))
    raw = words.dictionary.view(pa.binary()).filter(foreign).to_pylist()
    if not raw:
        return words
    # Real Latin-1 corpora hold stray UTF-8, but never nothing else.
    # A replacement character has lost its letter, and reads no better in either encoding.
    lettered = [word for word in raw if not word.replace("\ufffd".encode(), b"").isascii()]
    is_telling = block.file.is_assumed and len(lettered) >= (1 if block.line == 1 else 20)
    if is_telling and block.file.encoding != "utf-8" and all(map(_is_utf8, raw)):
        raise QuantmapError(
            f"{block.file.path} looks like UTF-8 ({lettered[0].decode()[:-2]}), but {block.file.format} "
            "is Latin-1 by default. Set the encoding, as in --encoding utf-8"
        )
    decoded = pa.array([block.decode(word) for word in raw], pa.string())
    dictionary = pc.replace_with_mask(words.dictionary, foreign, decoded)
    return pa.DictionaryArray.from_arrays(words.indices, dictionary, safe=False)


def _is_utf8(word: bytes) -> bool:
    return word.decode(errors="ignore").encode() == word


@cache
def _tag_table(proper_nouns: bool, ends_at_stops: bool) -> np.ndarray:
    """Class letters, indexed by the codes of a tag's first four bytes."""
    table = np.zeros((32,) * 4, np.uint8)
    classes = _CLASSES | dict.fromkeys(_PROPER, "n" if proper_nouns else "\0")
    for tag, letter in (classes | ({"SENT": "."} if ends_at_stops else {})).items():
        table[tuple(_CODES[list(tag.encode())])] = ord(letter)
    return table.ravel()


@njit(inline="always")
def _starts_with(data: np.ndarray, start: int, end: int, prefix: np.ndarray) -> bool:
    if end - start < len(prefix):
        return False
    matched = 0
    while matched < len(prefix) and data[start + matched] == prefix[matched]:
        matched += 1
    return matched == len(prefix)


@njit(inline="always")
def _is_element(data: np.ndarray, start: int, end: int, name: np.ndarray) -> bool:
    return _starts_with(data, start, end, name) and data[start + len(name)] < LOWER_A


@njit(nogil=True, cache=True)
def _scan(
    data: np.ndarray,
    length: int,
    columns: Columns,
    tags: np.ndarray,
    ends_at_stops: bool,
    starts: np.ndarray,
    stops: np.ndarray,
    letters: np.ndarray,
) -> tuple[int, int, int, int, int]:
    """Find the span and class of each content word, and an empty span after each sentence.

    `data` is padded with newlines past `length`. Returns the numbers of words, tokens and
    malformed lines, the offset of the first malformed line, and the number of words with no lemma.
    """
    edges = np.zeros(17, np.int64)  # field k lies between edges[k] and edges[k + 1]
    words = tokens = tokens_before = skipped = first_skipped = without_lemmas = position = 0
    while position < length:
        start, tabs, newlines = position, 0, 0
        while not newlines:
            newlines = matches(data, position, NEWLINE)
            found = matches(data, position, TAB) & (newlines ^ (newlines - 1))
            while found:
                edges[unsigned((tabs & 15) + 1)] = position + trailing_zeros(found)
                tabs, found = tabs + 1, found & (found - 1)
            position += trailing_zeros(newlines | 1 << WIDTH)
        end = position
        position += 1
        while end > start and (data[end - 1] == RETURN or data[end - 1] == SPACE):
            end -= 1
        edges[0], edges[(tabs & 15) + 1] = start - 1, end

        if columns.conllu and data[start] == HASH:
            continue
        well_formed = tabs + 1 == columns.total
        if well_formed:
            tag_start, tag_end = edges[columns.tag] + 1, edges[columns.tag + 1]
            # A lower-case "tag" is a word, so the columns are out of order.
            well_formed = tag_end > tag_start and not LOWER_A <= data[tag_start] <= LOWER_Z
        if not well_formed:
            if end == start:
                closes = columns.conllu or ends_at_stops
            elif tabs == 0 and data[start] == ANGLE:
                closes = (
                    _is_element(data, start, end, _OPEN)
                    or _is_element(data, start, end, _CLOSE)
                    or _is_element(data, start, end, _OPEN_TEXT)
                    or _is_element(data, start, end, _CLOSE_TEXT)
                )
            else:
                closes = _starts_with(data, start, end, _URL)
                if not closes:
                    first_skipped = first_skipped if skipped else start
                    skipped += 1
            if closes and tokens > tokens_before:
                starts[words] = stops[words] = letters[words] = 0
                words, tokens_before = words + 1, tokens
            continue
        if columns.conllu:
            derived = False  # a multiword range (1-2) or an empty node (8.1)
            for i in range(start, edges[1]):
                derived |= data[i] == HYPHEN or data[i] == DOT
            if derived:
                continue

        tokens += 1
        tag = np.int64(eight_bytes(data, tag_start))
        code = _PAIRS[unsigned(tag & 0xFFFF)] << 10 | _PAIRS[unsigned(tag >> 16 & 0xFFFF)]
        letter = tags[unsigned(code)]
        if ends_at_stops and (letter == STOP or data[tag_start] == DOT):
            starts[words] = stops[words] = letters[words] = 0
            words, tokens_before = words + 1, tokens
            continue
        first, last = edges[columns.lemma] + 1, edges[columns.lemma + 1]
        if letter == ANY_VERB:
            lemma = np.int64(eight_bytes(data, first)) & (1 << 8 * min(last - first, 7)) - 1
            letter = 0 if lemma == _BE or lemma == _DO or lemma == _HAVE else VERB  # noqa: SIM109
        if _UNUSUAL[data[unsigned(first)]]:
            if (
                last == first
                or (last == first + 1 and data[first] == UNDERSCORE)
                or (last - first == len(_UNKNOWN) and _starts_with(data, first, last, _UNKNOWN))
            ):
                first, last = edges[columns.form] + 1, edges[columns.form + 1]
                without_lemmas += letter != 0
            if last == first or (data[first] == AT and data[last - 1] == AT):  # @card@, @ord@
                continue
        # Written for every token and kept for content words, since a branch would be a coin toss.
        word = unsigned(words)
        starts[word], stops[word], letters[word] = first, last, letter
        words += letter != 0
    if tokens > tokens_before:
        starts[words] = stops[words] = letters[words] = 0
        words += 1
    return words, tokens, skipped, first_skipped, without_lemmas
