"""Fetching Open English WordNet's source files, and picking out what the lexicon keeps."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import ryml  # twenty times as fast as PyYAML
from tqdm import tqdm

from quantmap.datasets.pinned import github
from quantmap.datasets.sources import BUILTIN, downloads_folder, fetch
from quantmap.english import lexicon
from quantmap.english.lexicon import Synset, word_key

CHECKSUMS = BUILTIN / "english" / "wordnet.tsv"


def records() -> dict[str, Any]:
    """The lexicon's lines, by their keys."""
    found: dict[str, Any] = {}
    synsets: dict[str, Synset] = {}
    taxa: set[str] = set()
    for path in list(_downloads()):
        entries = json.loads(ryml.emit_json(ryml.parse_in_arena(path.read_bytes())))
        if path.name.startswith("noun."):
            field = path.stem.removeprefix("noun.")
            synsets |= {sense: _synset(entry, field) for sense, entry in entries.items()}
            if field in ("animal", "plant"):
                taxa.update(*(entry.get("mero_member", ()) for entry in entries.values()))
            continue
        for word in sorted(entries, key=lambda word: (not word.islower(), "-" in word)):
            _add_word(found, word, entries[word])
    sizes = _sizes(synsets)
    return found | {
        lexicon.SYNSETS + s: synsets[s]._replace(size=sizes[s], is_taxon=s in taxa) for s in synsets
    }


def _downloads() -> Iterator[Path]:
    rows = list(csv.reader(CHECKSUMS.read_text("utf-8").splitlines(), delimiter="\t"))[1:]
    files = github("globalwordnet/english-wordnet", lexicon.EDITION, "src/yaml/", dict(rows))
    for file in tqdm(files, "fetching WordNet (50 MB)", unit=" files", disable=None):
        yield fetch(file, downloads_folder() / "wordnet", progress=False)


def _synset(entry: dict[str, Any], field: str) -> Synset:
    members = list(map(str, entry["members"]))
    if field == "Tops" and members[0] in ("animal", "food", "person", "plant"):
        field = members[0]
    kinds = entry.get("hypernym", []) + entry.get("instance_hypernym", [])
    return Synset(field, str(entry["definition"][0]), kinds, members, "instance_hypernym" in entry)


def _add_word(found: dict[str, Any], word: str, entry: dict[str, Any]) -> None:
    key = word_key(word)
    for part_of_speech, details in entry.items():
        senses = details["sense"]
        links = {"derivation": [link for sense in senses for link in sense.get("derivation", ())]}
        if part_of_speech[0] == "n":
            spellings = found.setdefault(lexicon.NOUNS + key, {})
            spellings.setdefault(word, []).extend(sense["synset"] for sense in senses)
            for form in details.get("form", ()):
                found.setdefault(lexicon.FORMS + word_key(str(form)), []).append(key)
        elif part_of_speech[0] in "as":
            found.setdefault(lexicon.ADJECTIVES + key, []).append(word)
            links |= {name: senses[0].get(name) for name in ("antonym", "pertainym")}
        else:
            continue
        for name, targets in links.items():
            if targets:
                known = found.setdefault(lexicon.LINKS + key, {})
                known[name] = list(dict.fromkeys(known.get(name, []) + targets))


def _sizes(synsets: dict[str, Synset]) -> Counter[str]:
    @cache
    def ancestors(sense: str) -> frozenset[str]:
        return frozenset([sense]).union(*map(ancestors, synsets[sense].hypernyms))

    return Counter(
        a for s, synset in synsets.items() if not synset.is_instance for a in ancestors(s)
    )
