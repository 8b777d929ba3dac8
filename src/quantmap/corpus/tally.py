"""What a scan read, and what it left out."""

from dataclasses import dataclass, fields
from pathlib import Path

from quantmap.files import storage

# In content words. Pairs grow with the square of the length, and such "sentences" are lists.
LONGEST_SENTENCE = 1000


@dataclass(frozen=True)
class Tally:
    files: int = 0
    tokens: int = 0
    sentences: int = 0
    content_words: int = 0
    skipped_lines: int = 0
    long_sentences: int = 0
    without_lemmas: int = 0
    first_skipped: str = ""

    def __add__(self, other: "Tally") -> "Tally":
        sums = (getattr(self, f.name) + getattr(other, f.name) for f in fields(self)[:-1])
        return Tally(*sums, first_skipped=self.first_skipped or other.first_skipped)  # type: ignore[misc]

    def summary(self) -> list[str]:
        skipped = f"{self.skipped_lines:,} malformed lines skipped"
        unlemmatised = f"{self.without_lemmas:,} content words with no lemma counted as written"
        return [
            f"{self.tokens:,} tokens in {self.files:,} file{'s' * (self.files != 1)}",
            f"{self.sentences:,} sentences, with {self.content_words:,} content words",
            skipped + (f" (first: {self.first_skipped})" if self.skipped_lines else ""),
            f"{self.long_sentences:,} sentences of over {LONGEST_SENTENCE:,} content words left out",
            *[unlemmatised] * bool(self.without_lemmas),
        ]


def read_tally(folder: Path) -> Tally:
    return Tally(**storage.read_json(folder / storage.MANIFEST)["tally"])
