"""Finding the statements about kinds in a sentence of running text.

The simple parser reads every clause, so a clause means here what it means to `quantify`. spaCy
checks what a dictionary cannot: the tense, the main verb, and whether the subject is a name.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from quantmap.core.errors import QuantmapError
from quantmap.language import grammar
from quantmap.language.clauses import Clause, from_verb, head_of, numbers
from quantmap.language.coordination import simple_clauses
from quantmap.language.grammar import AUXILIARIES, NO_STATEMENT, PARTICULAR, PAST, Unreadable
from quantmap.language.inflection import is_mass
from quantmap.language.parsing import LONGEST_SENTENCE, Parser, sentence_words
from quantmap.language.quantifying import ParsedSentence

PIPELINE = "en_core_web_sm"
INSTALL = f"pip install 'quantmap[parser]', and then python -m spacy download {PIPELINE}"
SHORT = 4  # words. spaCy often takes a generic as short as "Ducks quack" for one long noun.
_FAMILIAR_MARKS = str.maketrans("’„«»‹›", "'““”“”")  # those that spaCy was trained on
_POINTING = frozenset("this these those here there my me him his her today tonight now".split())
_PRESENT = ("VBP", "VBZ", "MD")
Token = Any


def is_installed() -> bool:
    return bool(find_spec("spacy") and find_spec(PIPELINE))


@cache
def _pipeline() -> Any:
    if not is_installed():
        raise QuantmapError(f"running text needs spaCy and its English model: {INSTALL}")
    import spacy

    return spacy.load(PIPELINE, exclude=["ner", "lemmatizer", "senter"])


def read_long(parser: Parser, sentences: Sequence[str]) -> list[list[ParsedSentence] | str]:
    """Each sentence's rows, or why it has none. A sentence is read whole or not at all."""
    texts = [" ".join(text.translate(_FAMILIAR_MARKS).split()) for text in sentences]
    texts = [re.sub(",$", ".", text) for text in texts]  # speech that was cut from "he said"
    parses = _pipeline().pipe((t for t in texts if len(t) <= LONGEST_SENTENCE), batch_size=128)
    return [
        _read(parser, next(parses)) if len(text) <= LONGEST_SENTENCE else grammar.TOO_LONG
        for text in texts
    ]


def _read(parser: Parser, parse: Any) -> list[ParsedSentence] | str:
    tokens = {token.lower_: token for token in reversed(parse)}
    finite = {token.lower_ for token in parse if token.tag_ in _PRESENT}
    try:
        rows = []
        for clause in simple_clauses(parser, sentence_words(parse.text), finite):
            rows.append(parser.reading(clause))
            _check_subject(clause, rows[-1], tokens)
            _check_predicate(clause, rows[-1], tokens, rows[-1].feature in parser.features.names)
        return rows
    except Unreadable as error:
        root = next((token for token in parse if token.dep_ == "ROOT"), None)
        if root is None or error.words == "?":
            return error.reason
        if any(token.tag_ == "VBD" for token in (root, *root.lefts) if token.dep_ != "ccomp"):
            return PAST
        is_personal = any(token.tag_ == "PRP" and token.lower_ != "it" for token in root.lefts)
        return PARTICULAR if is_personal else error.reason


def _check_subject(clause: Clause, row: ParsedSentence, tokens: dict[str, Token]) -> None:
    """It must be a common noun with no definite article or owner."""
    verb, *rest = from_verb(clause.predicate)
    # "A spider has eight legs" is about the kind, and "A man walks in" is not.
    defines = verb in ("has", "can") or row.stated or (verb == "is" and rest[0] in ("a", "an"))
    if clause.article and not (clause.article in ("a", "an") and defines):
        raise Unreadable(PARTICULAR)
    head = head_of(clause.subject)
    is_singular = numbers(head)[0] and verb.endswith("s") and not is_mass(head)
    for word in clause.subject[: clause.subject.index(head) + 1]:
        token = tokens.get(word.removesuffix("'s"))
        is_name = token is not None and token.tag_ == "NNP"
        if is_name and (word.endswith("'s") or (word == head and is_singular and not row.stated)):
            raise Unreadable(PARTICULAR)
    if _POINTING.intersection(clause.predicate):
        raise Unreadable(PARTICULAR)


def _check_predicate(
    clause: Clause, row: ParsedSentence, tokens: dict[str, Token], is_known: bool
) -> None:
    """It must be timeless, and its verb the only one that has a subject."""
    if is_known:
        return
    verb, *rest = from_verb(clause.predicate)
    later = [tokens[word] for word in rest if word in tokens]
    if verb in AUXILIARIES:
        main = next((token for token in later if token.pos_ not in ("ADV", "PART")), None)
        aspect = "VBN" if verb in ("has", "have") else "VBG"
        is_passing = main is not None and main.tag_ == aspect and main.dep_ != "amod"
        if verb == "will" or (is_passing and not row.stated):
            raise Unreadable(PAST)
        later = [token for token in later if token != main or verb in ("has", "have")]
    elif verb not in tokens or tokens[verb].tag_ not in (*_PRESENT, "VB"):
        text = next(iter(tokens.values())).doc.text
        is_short = text.endswith((".", "!")) and len(text.split()) <= SHORT  # and no heading
        if not is_short or numbers(head_of(clause.subject))[0]:
            raise Unreadable(NO_STATEMENT)
        return
    for token in later:
        has_subject = any(child.dep_.startswith("nsubj") for child in token.lefts)
        if has_subject and token.pos_ in ("VERB", "AUX") and token.dep_ != "ROOT":
            raise Unreadable(grammar.SECOND_CLAUSE)
        if token.tag_ in _PRESENT:
            raise Unreadable(grammar.SECOND_CLAUSE)
