"""Reading a sentence into claims: with several nouns, a relative clause, a proportion or a name."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from quantmap.language import grammar, morphology
from quantmap.language.clauses import INDIVIDUAL, is_subject, numbers
from quantmap.language.connectives import RELATIVES, PredicateReader, is_singular
from quantmap.language.grammar import ARTICLES, AUXILIARIES, BE, Unreadable, Words, joined, tag
from quantmap.language.inflection import is_mass
from quantmap.language.parsing import Parser, refusal, sentence_words
from quantmap.language.quantifying import (
    ParsedSentence,
    quantified,
    split_bound,
    split_determiner,
    step_of,
)
from quantmap.logic.forms import ANYTHING, EVERY, And, Claim, Formula, Not, atoms_of
from quantmap.quantifiers.scale import ALL

MOST_PROPERTIES, MOST_NOUNS, MOST_WORDS = 6, 6, 40  # in one sentence
_THINGS = {"everything": "every", "anything": "every", "something": "some", "nothing": "no"}
_OPENERS = {*AUXILIARIES, "never", "both", "either", "neither"}  # of a predicate
_NEVER_LAST = {*_OPENERS, *RELATIVES, *ARTICLES, *"not to , and or nor but".split()} - {"have"}
_NEEDS_SIZES = "with a comparison of two kinds, whose sizes are not known"
_TWO_WAYS = (
    "with a relative clause that may end in two places; start the main verb with “do” or “can”"
)


class Reading(NamedTuple):
    claims: tuple[Claim, ...]  # it says all of them: "most cats and dogs" is of each kind
    stated: str | None = None
    notes: tuple[str, ...] = ()
    pair: ParsedSentence | None = None  # where it says one thing of one kind


@dataclass(frozen=True)
class ClaimReader:
    parser: Parser
    names: Collection[str] | None = None  # of individuals already met; None where none may be named

    def read(self, sentence: str) -> Reading:
        try:
            words = sentence_words(sentence.rstrip("? "))
            if len(words) > MOST_WORDS:
                raise Unreadable(f"over the limit of {MOST_WORDS} words")
            found = self._read(words)
            self._check_size(*(f for c in found.claims for f in (c.restriction, *c.formulas[1:])))
            return found
        except Unreadable as error:
            raise refusal(sentence, error) from None

    def predicate(self, phrase: str) -> Formula | None:
        """None if it is one feature, or the denial of one."""
        words = grammar.words_of(phrase)
        if self.parser.predicate(phrase)[0] in self.parser.features.names or not (
            {"and", "or", "nor", "but", *RELATIVES} & set(words[1:])
        ):
            return None
        try:
            if len(words) > MOST_WORDS:
                raise Unreadable(f"over the limit of {MOST_WORDS} words")
            self._check_size(found := self._predicates.read(words))
            return found
        except Unreadable as error:
            raise refusal(phrase, error) from None

    @property
    def _predicates(self) -> PredicateReader:
        return PredicateReader(self.parser)

    def _check_size(self, *formulas: Formula) -> None:
        if len(atoms_of(*formulas)) > MOST_PROPERTIES:
            raise Unreadable(f"over the limit of {MOST_PROPERTIES} properties")

    def _read(self, words: Words) -> Reading:
        if self.names is None:
            return self._of_kinds(words)
        for size in range(1, min(4, len(words))):
            name, is_marked = " ".join(words[:size]), words[size] in ("is", "has", "does")
            if name in self.names or (is_marked and _may_be_name(words[:size])):
                return self._of_individual(words, size)
        # A singular with no determiner is a name: "Tweety can fly".
        is_singular_noun = _may_be_name(words[:1]) and numbers(words[0]) == (True, False)
        try:
            found = self._of_kinds(words)
        except Unreadable:
            if not (_may_be_name(words[:1]) and is_singular(words[1:])):
                raise
            return self._of_individual(words, 1)
        kinds = [claim.kinds for claim in found.claims if not (claim.name or found.stated)]
        if is_singular_noun and kinds == [(self.parser.concept(words[0]),)]:
            return self._of_individual(words, 1)
        return found

    def _of_individual(self, words: Words, size: int) -> Reading:
        predicate = self._predicates.read(words[size:])
        return Reading((Claim((), ANYTHING, predicate, name=" ".join(words[:size])),))

    def _of_kinds(self, words: Words) -> Reading:
        try:
            clause = self.parser.clause(words)
            found = self.parser.reading(clause)
        except Unreadable as error:
            return self._of_compound(words, error)
        atom: Formula = self._predicates.atom(found.feature)
        predicate = Not(atom) if found.negated and found.holds is None else atom
        name = " ".join((clause.article, *clause.subject)) * found.individual
        claim = Claim(*self._noun(found.concept), predicate, found.shares, found.holds, name=name)
        return Reading((claim,), found.stated, found.notes, found if claim.kinds else None)

    def _of_compound(self, words: Words, as_simple: Unreadable) -> Reading:
        if words[0] in _THINGS:
            words = (_THINGS[words[0]], "thing", *words[1:])
        try:
            if words[0] == "only":
                kinds, restriction, predicate, *_ = self._clause(words[1:])
                inside = Claim(kinds, restriction, ANYTHING).subject
                return Reading((Claim((), predicate, inside, EVERY, (ALL,)),), "only")
            if words[0] in ("more", "fewer", "less") and "than" in words[2:] and words[1] != "than":
                return self._of_comparison(words)
            return self._of_sets(words)
        except Unreadable as error:
            raise as_simple if error.reason == grammar.NO_STATEMENT else error from None

    def _of_sets(self, words: Words) -> Reading:
        phrase, shares, rest = split_bound(words)
        if words[0] == "neither":
            at = (*words, "nor").index("nor")
            phrase, rest = "no", (*words[1:at], "or", *words[at + 1 :])
        elif not phrase:
            phrase, rest = split_determiner(words[words[0] in ("both", "either") :])
        for filler in ("of", "all") if phrase else ():
            rest = rest[rest[:1] == (filler,) :]
        article = "".join(word for word in rest[:1] if word in (*ARTICLES, *INDIVIDUAL))
        kinds, restriction, predicate, is_each, _ = self._clause(rest[bool(article) :])
        if shares:  # an exact share is never met, so it stands for its step, as "half" does
            holds = (step_of(100 * shares.low),) if shares.low == shares.high else None
            said = ParsedSentence("", "", stated=phrase, holds=holds, shares=shares)
        else:
            said = quantified("", "", False, phrase, "", False)
        name = " ".join((article, *kinds)) * (article in INDIVIDUAL)
        if name and (phrase or kinds[1:]):
            raise Unreadable(grammar.PARTICULAR, article)
        groups = [(kind,) for kind in kinds] if is_each and said.stated != "not all" else [kinds]
        claims = (
            Claim(g, restriction, predicate, said.shares, said.holds, name=name) for g in groups
        )
        return Reading(tuple(claims), said.stated, said.notes)

    def _of_comparison(self, words: Words) -> Reading:
        for at in (at for at, word in enumerate(words[:-1]) if word == "than" and at > 2):
            try:
                kinds, restriction, first, _, said = self._clause(words[1:at])
                second = self._predicates.read(
                    self._predicates.completed(said, words[at + 1 :], "but")
                )
            except Unreadable:
                continue
            more, fewer = (first, second) if words[0] == "more" else (second, first)
            return Reading((Claim(kinds, restriction, more, rival=fewer),), words[0])
        raise Unreadable(_NEEDS_SIZES, "than")

    def _clause(self, words: Words) -> tuple[tuple[str, ...], Formula, Formula, bool, Words]:
        """The nouns, their restriction, the predicate, whether "and" joined them, and its words."""
        found, error = [], Unreadable(grammar.NO_STATEMENT)
        for subject, said in self._cuts(words):
            try:
                kinds, restriction, is_each = self._subject(subject)
                predicate = self._predicates.read(said)
            except Unreadable as cause:
                error = cause if error.reason == grammar.NO_STATEMENT else error
                continue
            known = self._predicates.familiarity(And((restriction, predicate)))
            is_verb = said[0] in AUXILIARIES or tag(said[0]).startswith("VB")
            known += sum(kind in self.parser.concepts.names for kind in kinds)
            found.append(
                (
                    (said[0] in AUXILIARIES, known, is_verb),
                    (kinds, restriction, predicate, is_each, said),
                )
            )
        if not found:
            raise error
        best = [reading for score, reading in found if score == max(score for score, _ in found)]
        if best[1:]:
            raise Unreadable(_TWO_WAYS)
        return best[0]

    def _cuts(self, words: Words) -> Iterator[tuple[Words, Words]]:
        """Each place where the main verb may start."""
        for cut in range(1, len(words)):
            verb, readings = words[cut], morphology.lemmas(words[cut])
            may_be_verb = "VERB" in readings or not (readings or grammar.is_function_word(verb))
            if words[cut - 1] not in _NEVER_LAST and (may_be_verb or verb in _OPENERS):
                yield words[:cut], words[cut:]
            if verb in BE and not set(words[:cut]) & set(RELATIVES):
                return

    def _subject(self, words: Words) -> tuple[tuple[str, ...], Formula, bool]:
        at = next((at for at, word in enumerate(words) if word in RELATIVES), len(words))
        restriction = self._predicates.read(words[at + 1 :]) if at < len(words) else ANYTHING
        nouns = [
            tuple(noun.split())
            for noun in re.split("(?: ,)? (?:and|or) | , ", " ".join(words[:at]))
        ]
        nouns = [noun[noun[:1] in (("a",), ("an",)) :] for noun in nouns]
        if "," in words[at - 1 : at]:  # such a clause is an aside, and restricts nothing
            raise Unreadable(grammar.LIST, ",")
        if len(nouns) > MOST_NOUNS:
            raise Unreadable(f"over the limit of {MOST_NOUNS} nouns")
        kinds = list[str]()
        for noun in nouns:
            concept = self.parser.concept(joined(noun))
            if not (noun and (concept in self.parser.concepts.names or is_subject(noun, False))):
                grammar.refuse_beyond(noun)
                raise Unreadable(grammar.NO_STATEMENT, " ".join(noun))
            own, further = self._noun(concept)
            if not own and nouns[1:]:
                raise Unreadable(grammar.COMPOUND, " ".join(noun))
            kinds += own
            restriction = restriction if further == ANYTHING else And((further, restriction))
        return tuple(dict.fromkeys(kinds)), restriction, "and" in words[:at]

    def _noun(self, concept: str) -> tuple[tuple[str, ...], Formula]:
        """ "Red things" and "non-birds" name no kind."""
        if found := re.fullmatch("non[-_](.+)", concept):
            return (), Not(self._predicates.atom(f"a_{found[1]}"))
        modifier, _, head = concept.rpartition("_")
        if head not in ("thing", "things"):
            return (concept,), ANYTHING
        return (), self._predicates.simple(("are", *modifier.split("_"))) if modifier else ANYTHING


def _may_be_name(words: Words) -> bool:
    """A stuff such as rice needs no determiner either."""
    is_bare = words[0] not in (*INDIVIDUAL, *_THINGS, "it") and not split_determiner(words)[0]
    is_plain = not any(map(grammar.is_function_word, words))
    return is_bare and is_plain and not is_mass(" ".join(words)) and not words[0][0].isdigit()
