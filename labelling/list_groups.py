"""Write the checksums of WordNet's words for people. Run it when the norms or the senses change."""

import re
from collections.abc import Iterator
from functools import cache

from quantmap.context.modifiers import split_modifier
from quantmap.english import groups
from quantmap.english.lexicon import CONCRETE, load_lexicon, word_key
from quantmap.english.norms import labelled_senses, norm_files
from quantmap.english.senses import find_sense, kind_names
from quantmap.language.morphology import inflect, singulars, usual_tags

# Synsets by their main names.
GROUPS = {"people", "social group", "ethnic group", "race"}
NOT_GROUPS = {"institution", "enterprise", "political unit", "political system", "system"}
NOT_GROUPS |= {"hamlet", "village"}  # places, though WordNet has them as communities
NOT_PERSONS = {"imaginary being", "spiritual being", "darling"}  # endearments are said of anything
IDENTITIES = {"religious person", "religionist", "nonreligious person", "Jew", "religion"}
IDENTITIES |= {"homosexual", "heterosexual", "bisexual", "transsexual"}
# Model-labelled: words that WordNet has only as adjectives, lacks, or gives another sense first.
FURTHER_IDENTITIES = (
    "autistic cisgender dyslexic gay lgbt lgbtq neurodivergent nonbinary queer trans transgender"
).split()
FURTHER_PEOPLE = (
    "asexual black diaspora dwarf female folk human human_being humans indigenous latina latinx male "
    "millennial minority nationality non_binary people white working_class youth youtuber"
).split()
SLUR = re.compile(r"\b(slur|offensive (term|name|slang))")

lexicon = load_lexicon()


@cache
def is_people(sense: str) -> bool:
    synset, names = lexicon[sense], kind_names(sense)
    if synset.field == "group":
        return bool(names & GROUPS) and not names & NOT_GROUPS
    return synset.field == "person" and not synset.is_instance and not names & NOT_PERSONS


def usual(word: str) -> str:
    found = find_sense(word)
    assert found, word
    return found.sense


@cache
def names_people(word: str) -> bool:
    if word in FURTHER_PEOPLE or word in FURTHER_IDENTITIES:
        return True
    if word in labelled_senses() or not (senses := lexicon.senses(word)):
        return False
    if any(is_people(sense) and SLUR.search(lexicon[sense].definition) for sense in senses):
        return True  # whatever else it may mean
    if "_" in word and any(map(is_people, senses)):
        head = groups.to_head(word.split("_"))[-1]
        if names_people(head):  # `old woman` is also a plant
            return True
        if split_modifier(word):  # a fat cat is a cat
            return False
    if "language" in kind_names(usual(word)):  # `Japanese`
        return any(map(is_people, senses))
    # A rare synonym gives way to a thing that WordNet has only in the plural: `fry` to `fries`.
    is_rare = word not in map(word_key, lexicon[usual(word)].members[:3])
    if is_rare and any(lexicon[s].field in CONCRETE for s in lexicon.senses(inflect(word, "NNS"))):
        return False
    return is_people(usual(word))


def is_role(word: str) -> bool:
    """An agent, as `swimmer` is; an adjective, as `native` is; or what the norms say of things."""
    is_agent = word.endswith(("er", "or")) and "%2" in " ".join(lexicon.links(word, "derivation"))
    is_common = any(spelling.islower() for spelling in lexicon.spellings(word))
    return is_agent or (is_common and lexicon.is_adjective(word)) or word in said_of_things


def is_identity(word: str) -> bool:
    is_byname = lexicon.senses(word) and word_key(lexicon[usual(word)].name) != word
    if is_byname and usual_tags().get(word) == "JJ":  # `straight` is mostly said of things
        return False
    sources = [word, *(link.partition("%")[0] for link in lexicon.links(word, "pertainym"))]
    nouns = (
        noun for noun in sources if lexicon.senses(noun) and (noun != word or names_people(noun))
    )
    return any(kind_names(usual(noun)) & IDENTITIES for noun in nouns)


def is_collective(word: str) -> bool:
    if not lexicon.is_adjective(word) or word in labelled_senses():
        return False
    return any(lexicon[s].name == word and "people" in kind_names(s) for s in lexicon.senses(word))


def entries() -> Iterator[tuple[str, str]]:
    for word in {*map(word_key, lexicon.nouns), *FURTHER_PEOPLE, *FURTHER_IDENTITIES}:
        senses = lexicon.senses(word)
        if names_people(word):
            yield groups.PEOPLE, word
            if "_" not in word and is_role(word):
                yield groups.ROLE, word
        elif "_" in word:
            is_named = lexicon[usual(word)].is_instance and lexicon[usual(word)].field == "person"
            head = groups.to_head(word.split("_"))[-1]
            if any(map(names_people, (head, *singulars(head)))) and not is_named:
                yield groups.THING, word
        elif is_collective(word):
            yield groups.COLLECTIVE, word
        fields = {lexicon[sense].field for sense in senses if not lexicon[sense].is_instance}
        if "_" not in word and "person" in fields and fields.intersection(CONCRETE):
            yield groups.EITHER, word
    adjectives = {word_key(word) for word in lexicon.adjectives} - said_of_things
    for word in (*filter(is_identity, adjectives), *FURTHER_IDENTITIES):
        yield groups.IDENTITY, word


norms = " ".join(path.read_text("utf-8") for path in norm_files())
said_of_things = set(re.findall(r"\san?_(?:\w+_)?([a-z]+)(?=\s)", norms))
said_of_things |= set(re.findall(r"\san?_([a-z]+)_of_", norms))
groups.FILE.write_text("\n".join(sorted({groups.checksum(*entry) for entry in entries()})) + "\n")
