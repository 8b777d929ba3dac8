"""The tagger's entries for many tokens at once.

Those of the dictionary's words are worked out once, and kept in the cache. Of the other tokens,
names, numbers and most words are told by their shape, so that few are left to look up one by one.
"""

from functools import cache
from pathlib import Path
from threading import RLock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import feather

from quantmap.corpus import tagger
from quantmap.corpus.blocks import END
from quantmap.corpus.interning import Numbering
from quantmap.corpus.tagger import CUES, GUESSES, LONGEST_WORD, Cue, Entry, look_up
from quantmap.files import storage
from quantmap.files.building import built
from quantmap.language import morphology, noun_lists

MOST_REMEMBERED = 3_000_000  # distinct tokens, which keeps memory flat
_BOUNDARY = Entry((END,) * CUES, Cue.START, is_word=False)
_NAME = rf"^[A-Z][A-Za-z-]{{1,{LONGEST_WORD - 1}}}('s)?$"
_PLAIN = rf"^[a-z][a-z-]{{1,{LONGEST_WORD - 1}}}$"
_NUMBER = "^[A-Za-z0-9][A-Za-z-]*[0-9][A-Za-z0-9-]*$|^[0-9][A-Za-z-]*$"
_FILE, _LOCK = "entries.arrow", RLock()


def entries_for(tokens: pa.StringArray, proper_nouns: bool) -> tuple[np.ndarray, pa.StringArray]:
    """For each token: its word's number after each cue (or -1), its own cue, and whether it is a
    word. Also returns the words that those numbers stand for."""
    with _LOCK:
        if len(_known(proper_nouns).tokens) > MOST_REMEMBERED:
            _known.cache_clear()
        known = _known(proper_nouns)
        numbers = known.tokens.find(tokens)
    new = tokens.filter(is_new := numbers < 0)
    rows = known.rows_of_new(new)  # the slow step, which another thread need not wait for
    with _LOCK:
        numbers[is_new] = known.tokens.add(new)
        if len(known.tokens) > len(known.rows):
            known.rows = np.resize(known.rows, (2 * len(known.tokens), CUES + 2))
        known.rows[numbers[is_new]] = rows
        return known.rows.take(numbers, axis=0), known.words.strings


class _Known:
    def __init__(self, proper_nouns: bool) -> None:
        self.proper_nouns, self.tokens, self.words = proper_nouns, Numbering(), Numbering()
        table = _dictionary(proper_nouns)
        self.tokens.add(table["token"].combine_chunks())
        self.rows, self.listed = self._numbered(table), len(table)

    def rows_of_new(self, new: pa.StringArray) -> np.ndarray:
        rows = np.full((len(new), CUES + 2), (-1,) * CUES + (Cue.NONE, True), np.int32)

        def has_shape(pattern: str) -> np.ndarray:
            return np.asarray(pc.match_substring_regex(new, pattern))

        def read_as(chosen: np.ndarray, letter: str) -> None:
            words = pc.binary_join_element_wise(lower.filter(chosen), letter, "-")
            rows[chosen, :CUES] = self._numbers(words)[:, None]

        lower = pc.ascii_lower(pc.replace_substring_regex(new, "'s$", ""))
        with _LOCK:
            places = self.tokens.find(lower)
        is_unlisted = (places < 0) | (places >= self.listed)
        is_name = has_shape(_NAME) & is_unlisted
        if self.proper_nouns:
            read_as(is_name, "n")
            rows[is_name & has_shape("'s$"), CUES] = Cue.NOUN
        is_left = ~is_name & ~has_shape(_NUMBER)
        is_plain = has_shape(_PLAIN) & is_unlisted
        for letter, pattern in GUESSES.items():
            read_as(chosen := is_plain & is_left & has_shape(pattern), letter)
            rows[chosen, CUES] = Cue.NOUN if letter == "j" else Cue.NONE
            is_left &= ~chosen
        read_as(chosen := is_plain & is_left & ~has_shape(noun_lists.plural_endings()), "n")
        is_left &= ~chosen
        rows[is_left] = self._numbered(
            _looked_up(new.filter(is_left).to_pylist(), self.proper_nouns)
        )
        return rows

    def _numbers(self, words: pa.StringArray) -> np.ndarray:
        with _LOCK:
            return self.words.add(words)

    def _numbered(self, table: pa.Table) -> np.ndarray:
        rows = np.full((len(table), CUES + 2), -1, np.int32)
        for cue in range(CUES):
            words = table[str(cue)].combine_chunks()
            rows[np.asarray(words.is_valid()), cue] = self._numbers(words.drop_null())
        rows[:, CUES], rows[:, CUES + 1] = table["cue"], table["is_word"]
        return rows


_known = cache(_Known)


def _looked_up(tokens: list[str], proper_nouns: bool) -> pa.Table:
    entries = [look_up(token, proper_nouns) if token else _BOUNDARY for token in tokens]
    readings = {
        str(cue): pa.array([e.readings[cue] for e in entries], pa.string()) for cue in range(CUES)
    }
    others = {
        "cue": pa.array([e.cue for e in entries], pa.int8()),
        "is_word": pa.array([e.is_word for e in entries], pa.bool_()),
    }
    return pa.table({"token": pa.array(tokens, pa.string()), **readings, **others})


def _dictionary(proper_nouns: bool) -> pa.Table:
    def make() -> pa.Table:
        words = morphology.listed_words()
        return _looked_up(sorted({END, *words, *map(str.capitalize, words)}), proper_nouns)

    def save(folder: Path) -> None:
        with storage.writing(folder, "table", force=True) as draft:
            feather.write_feather(make(), draft.path / _FILE, "uncompressed")

    def load(folder: Path) -> pa.Table:
        storage.read_manifest(folder, "table")
        return feather.read_table(folder / _FILE)

    try:
        return built(
            "tokens" + "-and-names" * proper_nouns,
            [Path(__file__), Path(tagger.__file__)],
            save,
            load,
        )
    except OSError:  # a cache that cannot be written costs only a few seconds
        return make()
