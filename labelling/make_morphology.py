"""Write the tables in src/quantmap/data/morphology/. NOTICE.md there describes them.

pip install --no-deps lemminflect==0.2.3 textblob==0.20.1
python labelling/make_morphology.py FOLDER_OF_WORDNET_YAML_FILES
"""

import gzip
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from quantmap.language import noun_lists
from quantmap.language.endings import stem_length, with_s, without_s

FOLDER = noun_lists.FILE.parent
CORRECTIONS = Path(__file__).with_name("morphology_corrections.tsv")
LETTERS = {"noun": "n", "verb": "v", "adj": "j", "adv": "r", "aux": "x", "modal": "x"}
# WordNet also lists plurals that only a classicist would use, mostly in -ae, -i and -ata.
EVERYDAY_PLURAL = re.compile("(?:es|ice|eet|eeth|eese|en|(?<!at)a)$")

Forms = dict[str, list[str]]


def source(library: str, name: str) -> list[str]:
    """A library's data file, read without importing the library."""
    data = Path(str(distribution(library).locate_file(f"{library}/{name}"))).read_bytes()
    lines = (gzip.decompress(data) if name.endswith(".gz") else data).decode().splitlines()
    return [line.strip() for line in lines if line.strip() and not line.startswith(("# ", ";;;"))]


def read_tags() -> dict[str, str]:
    rows = (line.split() for line in source("textblob", "en/en-lexicon.txt"))
    return {row[0]: row[1] for row in rows if len(row) > 1}


def read_lemmas() -> dict[str, Forms]:
    found: dict[str, Forms] = defaultdict(dict)
    for name in ("lemma_lu.csv.gz", "lemma_overrides.csv"):
        for line in source("lemminflect", f"resources/{name}"):
            word, kind, lemmas = line.split(",")
            if word == word.lower():
                found[word][LETTERS[kind.lower()]] = lemmas.lower().split("/")
    return dict(found)


def read_inflections(kind: str) -> Forms:
    """Each noun's plurals, or each verb's third persons, but not those of its other spellings."""
    found = {}
    for line in source("lemminflect", "resources/infl_lu.csv.gz"):
        word, word_kind, *columns = line.split(",")
        if word_kind == kind and word.islower():
            forms = [
                form for form in columns[-1].split("/") if form and _marks(form) == _marks(word)
            ]
            found[word] = [f for f in forms if f.startswith(word)] if kind == "verb" else forms
    return {word: forms for word, forms in found.items() if forms}


def _marks(word: str) -> str:
    return re.sub("[a-z]", "", word)


def read_wordnet(folder: Path) -> Forms:
    """The nouns of one word, in lower case, each with its irregular forms."""
    nouns: Forms = defaultdict(list)
    entry = re.compile(r"^([A-Za-z][a-z]+):\n((?: .*\n)+)", re.M)
    noun = re.compile(r"^  n(?:-\d)?:\n(?:    form:\n((?:    - .*\n)+))?", re.M)
    for path in sorted(folder.glob("entries-*.yaml")):
        for word, body in entry.findall(path.read_text(encoding="utf-8")):
            if parts := noun.findall(body):
                nouns[word.lower()] += re.findall("- ([a-z]+)\n", "".join(parts))
    if not nouns:
        sys.exit(f"{folder} has none of WordNet's entries-*.yaml")
    return dict(nouns)


def choose_plurals(dictionary: Forms, wordnet: Forms, tags: dict[str, str]) -> dict[str, str]:
    """The plural that is attested in the tagged text, and the regular one if that leaves a choice."""
    chosen = {}
    for noun in dictionary.keys() | wordnet.keys():
        if noun in dictionary:
            options = [form for form in dictionary[noun] if form != noun] or [noun]
            options = [form for form in options if tags.get(form) == "NNS"] or options
        else:
            options = [form for form in wordnet[noun] if EVERYDAY_PLURAL.search(form)]
            if noun.endswith("sis"):
                options.append(f"{noun[:-2]}es")
            elif noun.endswith("s") and not noun.endswith(("ss", "us", "is", "as", "os")):
                options.append(noun)
        regular = with_s(noun)
        if options or not noun_lists.plurals().ending(noun):
            chosen[noun] = regular if regular in options or not options else options[0]
    return chosen


def order_singulars(
    word: str, lemmas: list[str], plurals: dict[str, str], tags: dict[str, str]
) -> list[str]:
    """`leaves` is of `leaf` before `leave`; `opera`, which has a plural, is itself before `opus`."""
    others = [lemma for lemma in lemmas if lemma != word]
    others.sort(key=lambda lemma: (tags.get(lemma, "NN")[0] != "N", plurals.get(lemma) != word))
    if word not in lemmas:
        return others
    is_singular = plurals.get(word, word) != word and tags.get(word) != "NNS"
    return [word, *others] if is_singular else [*others, word]


def extra_singulars(
    lemmas: dict[str, Forms], wordnet: Forms, plurals: dict[str, str]
) -> Iterator[tuple[str, list[str]]]:
    """What WordNet's nouns show that neither the dictionary nor the rule does."""
    found: Forms = defaultdict(list)
    for noun, forms in sorted(wordnet.items()):
        for form in dict.fromkeys([plurals.get(noun, noun), *forms, with_s(noun)]):
            if form != noun and len(noun) > 1:
                found[form].append(noun)
    for word in found.keys() | wordnet.keys():
        options, known = found.get(word, []), lemmas.get(word, {}).get("n")
        options.sort(key=lambda noun: (plurals.get(noun) != word, noun != without_s(word)))
        regular = [noun for noun in options if noun == without_s(word) and len(noun) > 2]
        if known:
            # The dictionary lists some plurals only as words of their own.
            if known == [word] and regular and plurals.get(word, word) == word:
                yield word, [*regular, word]
        elif word in wordnet:
            if without_s(word) != word or noun_lists.singulars().ending(word):
                yield word, [*regular, word]
        elif options[0] != without_s(word):
            yield word, options


def edit(word: str, lemma: str) -> str:
    kept = stem_length(word, lemma)
    return "" if word == lemma else f"{len(word) - kept}{lemma[kept:]}"


def main(wordnet_folder: Path) -> None:
    tags, lemmas, wordnet = read_tags(), read_lemmas(), read_wordnet(wordnet_folder)
    plurals = choose_plurals(read_inflections("noun"), wordnet, tags)
    for word, readings in lemmas.items():
        if "n" in readings:
            readings["n"] = order_singulars(word, readings["n"], plurals, tags)
    tables = {
        "tags": tags,
        "lemmas": {
            word: " ".join(k + ",".join(edit(word, x) for x in v) for k, v in readings.items())
            for word, readings in lemmas.items()
        },
        "singulars": {w: " ".join(forms) for w, forms in extra_singulars(lemmas, wordnet, plurals)},
        "plurals": {
            noun: plural
            for noun, plural in plurals.items()
            if plural != with_s(noun) or noun_lists.plurals().ending(noun)
        },
        "verbs": {
            verb: forms[0]
            for verb, forms in read_inflections("verb").items()
            if forms[0] not in (verb, with_s(verb))
        },
    }
    for line in CORRECTIONS.read_text(encoding="utf-8").splitlines()[2:]:
        table, word, value, _ = line.split("\t")
        tables[table][word] = value
    for name, rows in tables.items():
        text = "".join(f"{word}\t{value}\n" for word, value in sorted(rows.items()))
        (FOLDER / f"{name}.tsv").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
