"""Open English WordNet's nouns: downloaded once, and converted to a form that loads quickly."""

import csv
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from zlib_ng import zlib_ng

from quantmap.datasets.pinned import github
from quantmap.datasets.sources import BUILTIN, downloads_folder, fetch
from quantmap.files import storage
from quantmap.files.cache import cache_folder
from quantmap.language.names import normalise

CHECKSUMS = BUILTIN / "english" / "wordnet.tsv"
EDITION = "3c511bbd021c9d11093918f062b956245820eb19"  # 2024
LAYOUT = 1  # of the converted file
CONCRETE = ("animal", "artifact", "body", "food", "object", "plant", "substance")


class Synset(NamedTuple):
    field: str  # the lexicographers' file, such as animal or person
    definition: str
    hypernyms: list[str]
    name: str  # the first of its words
    is_instance: bool  # one named thing, not a kind


@dataclass(frozen=True)
class Lexicon:
    synsets: dict[str, list[Any]]
    nouns: dict[str, list[str]]  # each word as it is spelt, with its senses, the commonest first
    adjectives: list[str]

    def __getitem__(self, sense: str) -> Synset:
        return Synset(*self.synsets[sense])

    def senses(self, word: str) -> list[str]:
        """Of a normalised name: those in lower case, and then those with capitals."""
        found = self.nouns.get(word.replace("_", " "), []) + self._other_spellings.get(word, [])
        return list(dict.fromkeys(found))

    def ancestors(self, sense: str) -> set[str]:
        """The sense and all that it is a kind of."""
        return {sense}.union(*map(self.ancestors, self[sense].hypernyms))

    @cached_property
    def _other_spellings(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word, senses in self.nouns.items():
            if not word.islower() or "-" in word:
                found.setdefault(normalise(word.replace("-", " ")), []).extend(senses)
        return found


def lexicon_file() -> Path:
    """Converted again whenever it does not match the checksum that lies beside it."""
    path = cache_folder() / f"wordnet-{EDITION[:8]}-{LAYOUT}.json"
    checksum = path.with_suffix(".crc32")
    with suppress(OSError, ValueError):
        if zlib_ng.crc32(path.read_bytes()) == int(checksum.read_bytes()):
            return path
    converted = json.dumps(_convert(list(_downloads()))).encode()
    for file, content in ((path, converted), (checksum, b"%d" % zlib_ng.crc32(converted))):
        with storage.writing_file(file) as draft:
            draft.write_bytes(content)
    return path


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(*storage.read_json(lexicon_file()))


def _downloads() -> Iterator[Path]:
    from tqdm import tqdm

    rows = list(csv.reader(CHECKSUMS.read_text("utf-8").splitlines(), delimiter="\t"))[1:]
    files = github("globalwordnet/english-wordnet", EDITION, "src/yaml/", dict(rows))
    for file in tqdm(files, "fetching WordNet (50 MB)", unit=" files", disable=None):
        yield fetch(file, downloads_folder() / "wordnet", progress=False)


def _convert(files: list[Path]) -> list[Any]:
    import ryml  # twenty times as fast as PyYAML

    synsets: dict[str, Synset] = {}
    nouns: dict[str, list[str]] = {}
    adjectives = []
    for path in files:
        entries = json.loads(ryml.emit_json(ryml.parse_in_arena(path.read_bytes())))
        for key, entry in entries.items():
            if path.name.startswith("noun."):
                kinds = entry.get("hypernym", []) + entry.get("instance_hypernym", [])
                definition, name = str(entry["definition"][0]), str(entry["members"][0])
                field = path.stem.removeprefix("noun.")
                if field == "Tops" and name in ("animal", "food", "plant"):
                    field = name
                synsets[key] = Synset(field, definition, kinds, name, "instance_hypernym" in entry)
                continue
            senses = [s["synset"] for pos in entry if pos[0] == "n" for s in entry[pos]["sense"]]
            nouns |= {key: senses} if senses else {}
            adjectives += [key] * any(pos[0] in "as" for pos in entry)
    return [synsets, nouns, adjectives]
