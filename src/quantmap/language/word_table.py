"""A table of words that answers at once, without being parsed first."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

# By then, searching has cost about as much as parsing the largest table would have.
SEARCHES_BEFORE_PARSING = 2_000


class WordTable(Mapping[str, str]):
    """A UTF-8 file of sorted lines, each a word, a tab and a value."""

    def __init__(self, path: Path) -> None:
        self._path, self._searches = path, 0

    def get(self, word: str, default: Any = None) -> Any:
        if self._searches >= SEARCHES_BEFORE_PARSING:
            return self._rows.get(word, default)
        self._searches += 1
        key, offsets = word.encode(errors="surrogatepass"), range(len(self._text))
        found, value = self._row_at(bisect_left(offsets, key, key=lambda at: self._row_at(at)[0]))
        return value.decode().rstrip() if found == key and value else default

    def __getitem__(self, word: str) -> str:
        if (value := self.get(word)) is None:
            raise KeyError(word)
        return value

    def __contains__(self, word: Any) -> bool:
        return self.get(word) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def _row_at(self, offset: int) -> tuple[bytes, bytes]:
        start, end = self._text.rfind(b"\n", 0, offset) + 1, self._text.find(b"\n", offset)
        word, _, value = self._text[start:end].partition(b"\t")
        return word, value

    @cached_property
    def _text(self) -> bytes:
        return self._path.read_bytes()

    @cached_property
    def _rows(self) -> dict[str, str]:
        return dict(line.split("\t") for line in self._text.decode().splitlines())
