"""Reading a typed concept, a typed feature, or a sentence that says one thing of one kind."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import pairwise

from quantmap.core.errors import QuantmapError
from quantmap.language import grammar, morphology
from quantmap.language.clauses import EMPHATIC, INDIVIDUAL, Clause, from_verb, split_clause
from quantmap.language.grammar import AUXILIARIES, Unreadable, Words, joined, words_of
from quantmap.language.inflection import Forms, noun_forms
from quantmap.language.names import (
    PREPOSITIONS,
    as_phrase,
    fold_accents,
    normalise,
    split_sense,
    without_mcrae_prefix,
)
from quantmap.language.predicates import affirmed, feature_name
from quantmap.language.quantifying import ADVERBS, ParsedSentence, quantified, split_adverb
from quantmap.language.rewording import by_wording, reworded

Wordings = dict[str, list[str]]  # as `by_wording` gives them
LONGEST_SENTENCE = 600  # characters
LONGEST_PREDICATE = 14  # words
LONGEST_WORD = 60
_BEFORE_VERB = AUXILIARIES | {"not", *EMPHATIC}
_RESTRICTED = re.compile(rf"([^(]+?(?:_\(.*\))?)(_(?:{'|'.join(PREPOSITIONS)})_.+)")
# Words and numbers between single underscores, and not a code such as `dim_3`.
_ENGLISH = re.compile(r"(?![^_]+_\d+$)[^\W\d_](?:[^\W_]|['’,.%-]|_(?=[^\W_]))*")
_QUOTES = re.compile(r"""["“”«»„‹›]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)""")


class Names:
    """Known names, found by any listed wording, with or without accents and hyphens."""

    def __init__(self, forms: Mapping[str, Forms], more: Iterable[str]) -> None:
        self._forms, self.names = forms, dict.fromkeys((*forms, *more))

    @cached_property
    def _wordings(self) -> dict[str, str]:
        inflected = {_spelling(form): name for name, pair in self._forms.items() for form in pair}
        return inflected | {_spelling(name): name for name in self.names}

    def get(self, wording: str) -> str | None:
        return wording if wording in self.names else self._wordings.get(_spelling(wording))

    def __contains__(self, wording: object) -> bool:
        return self.get(str(wording)) is not None


def _spelling(name: str) -> str:
    name = fold_accents(name).lower().replace("cannot", "can_not")
    return name.replace(" ", "_").replace("-", "_").replace("“", "").replace("”", "")


class Parser:
    def __init__(self, concepts: Names, features: Names, wordings: Wordings | None = None) -> None:
        self.concepts, self.features, self._wordings = concepts, features, wordings
        # A batch repeats its subjects and predicates.
        remember = lru_cache(maxsize=50_000)
        self._concept = remember(self._find_concept)
        self._feature = remember(self._find_feature)
        self._said = remember(self._read_predicate)

    @classmethod
    def of(
        cls,
        concept_forms: Mapping[str, Forms],
        feature_forms: Mapping[str, Forms],
        concepts: Iterable[str] = (),
        features: Iterable[str] = (),
        wordings: Wordings | None = None,
    ) -> "Parser":
        """The first two have their wordings already. Those of the others are found when needed."""
        return cls(Names(concept_forms, concepts), Names(feature_forms, features), wordings)

    def concept(self, phrase: str) -> str:
        """A known concept by any of its forms; otherwise the singular: `taxi_in_new_york`."""
        return phrase if phrase in self.concepts.names else self._concept(normalise(phrase))

    def predicate(self, phrase: str) -> tuple[str, bool]:
        """A known feature by any of its wordings, or else a name in the style of the norms; and
        whether the phrase denies it."""
        if known := self.features.get(phrase) or self.features.get(normalise(phrase)):
            return known, False
        name = without_mcrae_prefix(normalise(phrase))
        if not _ENGLISH.fullmatch(name):
            return self._reworded(name) or name, False
        feature, negations = self._feature(words_of(name), False)
        return (name, False) if negations > 1 else (feature, negations == 1)

    def clause(self, words: Words) -> Clause:
        if words[0] in ("more", "fewer", "less") and "than" in words:
            raise Unreadable(grammar.COMPARISON, words[0])
        # An adverb at the start counts as it does before the verb: "Usually, cats purr".
        adverb = words[:1] if words[0] in ADVERBS and "all" not in words[1:2] else ()
        rest = words[len(adverb) :]
        found = split_clause(
            rest[bool(adverb) and rest[:1] == (",",) :],
            lambda subject: (
                subject[0] not in grammar.ARTICLES
                and self._concept(joined(subject)) in self.concepts.names
            ),
            lambda predicate: self._feature(predicate, True)[0] in self.features.names,
        )
        return found._replace(predicate=adverb + found.predicate) if adverb else found

    def reading(self, clause: Clause) -> ParsedSentence:
        feature, negated, adverb = self._said(clause.predicate)
        concept, individual = self._concept(joined(clause.subject)), clause.article in INDIVIDUAL
        return quantified(concept, feature, negated, clause.determiner, adverb, individual)

    def _find_concept(self, name: str) -> str:
        if known := self.concepts.get(name):
            return known
        if found := re.fullmatch(r"(?:an?|the)_([^(].*)", name):
            return self._concept(found[1])
        noun, sense = split_sense(name)
        if not noun.strip("_") or len(noun.rpartition("_")[2]) > LONGEST_WORD:
            return name
        tag = f"_({sense})" if sense else ""
        if not sense and (found := _RESTRICTED.fullmatch(name)):
            restricted = self._concept(found[1]) + found[2]
            return self.concepts.get(restricted) or restricted
        modifiers, space, head = noun.rpartition("_")
        singulars = [normalise(noun_forms(as_phrase(noun)).singular)]
        if known := self.concepts.get(singulars[0] + tag):
            return known
        if singulars != [noun] or sense:  # "axes" has two, and "-ies" may be from "-ie" or "-i"
            cut = [one for one in (head[:-1], head[:-2]) if noun_forms(one).plural == head]
            singulars += [modifiers + space + one for one in (*morphology.singulars(head), *cut)]
        if known := next(filter(None, (self.concepts.get(one + tag) for one in singulars)), None):
            return known
        heads = (*(one.rpartition("_")[2] for one in singulars), head) if modifiers else ()
        if known := next(filter(None, (self.concepts.get(one + tag) for one in heads)), None):
            return modifiers + space + known
        return singulars[0] + tag

    def _find_feature(self, words: Words, is_verb: bool) -> tuple[str, int]:
        """With the number of negations that were taken out of it."""
        if known := self.features.get(joined(words)):
            return known, 0
        words, negations, had_auxiliary = affirmed(words)
        if known := self.features.get(joined(words)):
            return known, negations
        name = feature_name(words, is_verb or had_auxiliary).replace("_,", ",")
        return self.features.get(name) or self._reworded(name) or name, negations

    def _reworded(self, name: str) -> str | None:
        return reworded(name, self._by_wording) if name else None

    @cached_property
    def _by_wording(self) -> dict[str, list[str]]:
        return self._wordings or by_wording(self.features.names)

    def _read_predicate(self, words: Words) -> tuple[str, bool, str]:
        """The feature, whether it is denied, and any adverb of frequency."""
        if known := self.features.get(joined(words)):
            return known, False, ""
        verb = next((i for i, word in enumerate(words) if word not in _BEFORE_VERB), 0)
        words = (*(word for word in words[:verb] if word not in EMPHATIC), *words[verb:])
        adverb, words = split_adverb(words)
        if _BEFORE_VERB.issuperset(word for word in words if word not in ("so", "too")):
            raise Unreadable(grammar.NO_STATEMENT)
        feature, negations = self._feature(words, True)
        if negations > 1:
            raise Unreadable(grammar.SECOND_NEGATION, "not")
        if feature not in self.features.names:
            _refuse_compound(affirmed(words)[0])
        return feature, negations == 1, adverb


class Verbatim(Parser):
    """For a model of another language."""

    def concept(self, phrase: str) -> str:
        return normalise(phrase)

    def predicate(self, phrase: str) -> tuple[str, bool]:
        return normalise(phrase), False

    def clause(self, words: Words) -> Clause:
        raise QuantmapError(
            "only English sentences are read, and this model is of another language. "
            "Give the concept and the feature to `predict`"
        )


def refusal(sentence: str, error: Unreadable) -> QuantmapError:
    shown = f" ({error.words!r})" if error.words else ""
    return QuantmapError(
        f"cannot read {sentence[:200]!r}: {error}{shown}. "
        'Try one statement in the present, as in "Cats have whiskers" or "Few cats swim"'
    )


def sentence_words(sentence: str) -> Words:
    """Without quotation marks and the final stop."""
    if len(sentence) > LONGEST_SENTENCE:
        raise Unreadable(grammar.TOO_LONG)
    text = _QUOTES.sub(r"\1", sentence).strip().rstrip(".!, ")
    if "?" in text or not (words := words_of(text)):
        raise Unreadable(grammar.NO_STATEMENT, "?" * ("?" in text))
    if found := re.search(r"(?:[a-z]{2}|\w{3})([.!]) ", text):
        raise Unreadable(grammar.SECOND_CLAUSE, found[1])
    return words


def _refuse_compound(predicate: Words) -> None:
    """Refuses a predicate, with its negation taken out, that is more than one feature."""
    grammar.refuse_beyond(predicate)
    for before, word in pairwise(predicate):
        if word in ADVERBS and word not in ("mostly", "normally", "commonly"):
            raise Unreadable(grammar.SECOND_QUANTIFIER, word)
        if word in ("all", "each") and before in grammar.BE:
            raise Unreadable(grammar.SECOND_QUANTIFIER, word)
        is_finite = word in AUXILIARIES and before not in ("to", "can", *grammar.ARTICLES)
        if is_finite and (word not in ("can", "will") or word != predicate[-1]):
            raise Unreadable(grammar.SECOND_CLAUSE, word)
    for before, word in pairwise(predicate[1:]):  # "think bats fly"
        is_verb = grammar.tag(word) in ("VB", "VBP") and "ADJ" not in morphology.lemmas(word)
        is_verb |= predicate[0] in grammar.LINKS and grammar.is_base_verb(word)  # "like dogs bark"
        if is_verb and grammar.tag(before) == "NNS":
            raise Unreadable(grammar.SECOND_CLAUSE, word)
    if from_verb(predicate) != predicate or grammar.tag(predicate[0]) == "RB":
        raise Unreadable(grammar.NO_STATEMENT, predicate[0])
    if len(predicate) > LONGEST_PREDICATE:
        raise Unreadable(grammar.TOO_LONG)
