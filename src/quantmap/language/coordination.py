"""Splitting a sentence into simple clauses, where it asserts each of them."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress

from quantmap.language.clauses import Clause, from_verb
from quantmap.language.grammar import AUXILIARIES, BE, COMPOUND, LINKS, Unreadable, Words, tag
from quantmap.language.parsing import Parser
from quantmap.language.quantifying import DETERMINERS, split_adverb
from quantmap.quantifiers.scale import ALL

MOST_CLAUSES = 4
# These link a sentence to its neighbours or add to it, and leave its claim as it is.
_ASIDES = re.compile(
    r"^(?:(?:and|but|yet|however|moreover|furthermore|also|indeed|thus|therefore|in fact"
    r"|in addition|for example|for instance|of course) (?:, )?|(?:un)?like (?:[\w-]+ ){1,3}, )"
    r"|, (?:however|for example|for instance|which (?:is|are|has|have) [^,]+) , "
)
_JOINT = re.compile(r" (?:[,;] )?(?:and|but) | ; ")


def simple_clauses(parser: Parser, words: Words, finite: Container[str]) -> list[Clause]:
    """`finite` has the words that are verbs in the present tense."""
    text = _ASIDES.sub("", " ".join(words)) or " ".join(words)
    return _split(parser, text, finite, None, MOST_CLAUSES)


def _split(
    parser: Parser, text: str, finite: Container[str], last: Clause | None, most: int
) -> list[Clause]:
    try:
        return _distributed(parser, _continued(parser, tuple(text.split()), finite, last))
    except Unreadable:
        for joint in list(_JOINT.finditer(text))[:MOST_CLAUSES] if most > 1 else ():
            with suppress(Unreadable):
                first = _split(parser, text[: joint.start()], finite, last, 1)
                if _is_complete(parser, first[-1]):
                    return first + _split(parser, text[joint.end() :], finite, first[-1], most - 1)
        raise


def _is_complete(parser: Parser, clause: Clause) -> bool:
    """A bare verb may share the object of the next: "absorb and release water"."""
    is_open = len(from_verb(clause.predicate)) == 1 or clause.predicate[-1] in LINKS
    return not is_open or _is_known(parser, clause)


def _is_known(parser: Parser, clause: Clause) -> bool:
    return parser.reading(clause).feature in parser.features.names


def _continued(parser: Parser, words: Words, finite: Container[str], last: Clause | None) -> Words:
    """A clause with the subject or predicate that it takes over from the last one."""
    if last is None:
        return words
    verb, before = "".join(from_verb(words)[:1]), parser.reading(last)
    if words[-1] == "do" and words[:1] != ("they",):  # "but most birds do"
        if before.negated or last.predicate[0] in AUXILIARIES or split_adverb(last.predicate)[0]:
            raise Unreadable(COMPOUND)
        return words[:-1] + last.predicate
    if words[0] != "they" and verb not in AUXILIARIES - {"has", "have"}:
        if verb not in finite and len(words) + len(last.predicate) > 2:
            own = parser.clause(words)
            verb = from_verb(own.predicate)[0]  # "eat moths and fruit flies" has no second clause
            if verb in AUXILIARIES or (verb in finite and not verb.endswith("s")):
                return words
            raise Unreadable(COMPOUND)
        if verb.endswith("s") != from_verb(last.predicate)[0].endswith("s"):
            raise Unreadable(COMPOUND)
        # A negation or an adverb may reach over both verbs, unless it follows "are".
        if (before.negated or split_adverb(last.predicate)[0]) and last.predicate[0] not in BE:
            raise Unreadable(COMPOUND)
    if not _distributes(last.determiner) or (words[0] == "they" and not words[1:]):
        raise Unreadable(COMPOUND)
    subject = (*last.determiner.split(), *last.article.split(), *last.subject)
    return subject + words[words[0] == "they" :]


def _distributes(determiner: str) -> bool:
    """If most do both then most do each, which is not so of few, none or half."""
    return not determiner or (determiner in DETERMINERS and DETERMINERS[determiner].most == ALL)


def _distributed(parser: Parser, words: Words) -> list[Clause]:
    """One clause, or one for each of two subjects or of several objects."""
    try:
        clause = parser.clause(words)
        parser.reading(clause)
    except Unreadable:
        for parts in _parts(" ".join(words)):
            with suppress(Unreadable):
                clauses = [parser.clause(tuple(part.split())) for part in parts]
                is_subject = clauses[0].subject != clauses[1].subject
                if all(_is_separable(parser, clause, is_subject) for clause in clauses):
                    return clauses
        raise
    return [clause]


def _parts(text: str) -> Iterator[list[str]]:
    """Only single nouns are parted, since a modifier may belong to one or to all."""
    if found := re.fullmatch(r"(?:both )?(\w+s) and (\w+s) (.+)", text):
        yield [f"{noun} {found[3]}" for noun in found.groups()[:2]]
    if found := re.fullmatch(r"neither (\w+) nor (\w+) (.+)", text):
        yield [f"no {noun} {found[3]}" for noun in found.groups()[:2]]
    if found := re.fullmatch(r"(.+) neither (\w+) nor (\w+)", text):
        yield [f"{found[1]} no {noun}" for noun in found.groups()[1:]]
    noun = r"(?:an? )?\w+"
    if found := re.fullmatch(rf"(.+?) ((?:{noun} , )*{noun}(?: ,)? and {noun})", text):
        nouns = re.split(" (?:, and|,|and) ", found[2])
        is_plain = not re.search(r"\b(?:not|no|never|lacks?|rarely|seldom|hardly)\b", found[1])
        if is_plain and all(tag(noun.split()[-1])[:2] in ("NN", "") for noun in nouns):
            yield [f"{found[1]} {noun}" for noun in nouns]


def _is_separable(parser: Parser, clause: Clause, is_subject: bool) -> bool:
    """Two things may be enemies, or be mixed, only together; but each has a known feature by itself,
    and each is had. If most live in forests and deserts, most need not live in either."""
    verb, *rest = from_verb(clause.predicate)
    if verb in ("has", "have") and len([w for w in rest if w not in ("a", "an", "no")]) == 1:
        return is_subject or _distributes(clause.determiner)
    return _is_known(parser, clause) and (is_subject or parser.reading(clause).stated is None)
