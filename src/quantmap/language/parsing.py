"""Reading a simple generic or quantified sentence as a concept and a feature."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from quantmap.core.errors import QuantmapError
from quantmap.language import morphology
from quantmap.language.inflection import Forms, article, is_mass, noun_forms
from quantmap.language.names import PREPOSITIONS, normalise
from quantmap.language.quantifying import ADVERBS, DETERMINERS, ParsedSentence, quantified
from quantmap.language.rewording import affirmed, by_wording, reworded

LONGEST_SENTENCE, LONGEST_SUBJECT = 30, 7  # words
LONGEST_WORD = 60
_INDIVIDUAL = ("this", "that", "my", "your", "his", "her", "our", "their")
_CONTRACTIONS = {r"can't|can not": "cannot", "won't": "will not", "n't": " not"}
_BE, _DO, _MODALS = ("is", "are"), ("do", "does"), ("can", "cannot", "will")
# What these mean cannot be had from a share, so a sentence with one is refused, not misread.
_BEYOND = frozenset(
    """
    although because but either hardly if many neither nor only scarcely several unless was were
    when which who
    """.split()
)


@dataclass(frozen=True)
class Names:
    """Known names, found by any of their wordings."""

    wordings: Mapping[str, str]  # normalised
    base_forms: Callable[[str], Iterable[str]]  # of a wording that is not listed

    def get(self, wording: str) -> str | None:
        if wording in self.wordings:
            return self.wordings[wording]
        return next(filter(None, map(self.wordings.get, self.base_forms(wording))), None)

    def __contains__(self, wording: object) -> bool:
        return self.get(str(wording)) is not None


def _singulars(concept: str) -> Iterable[str]:
    name, joint, sense = concept.partition("_(")
    modifiers, space, head = name.rpartition("_")
    if len(head) < LONGEST_WORD:
        yield from (modifiers + space + form + joint + sense for form in morphology.singulars(head))


def _third_person(feature: str) -> Iterable[str]:
    verb, space, rest = feature.partition("_")
    if verb in morphology.lemmas(verb).get("VERB", ()):
        yield morphology.inflect(verb, "VBZ") + space + rest


@dataclass(frozen=True)
class Parser:
    concepts: Names
    features: Names

    @classmethod
    def of(
        cls,
        concepts: Mapping[str, Forms],
        features: Mapping[str, Forms],
        more_concepts: Iterable[str] = (),
        more_features: Iterable[str] = (),
    ) -> "Parser":
        """The first two have their wordings already. Those of the others are found when needed."""

        def index(forms: Mapping[str, Forms], more: Iterable[str]) -> dict[str, str]:
            inflected = {normalise(form): name for name, pair in forms.items() for form in pair}
            return inflected | {name: name for name in (*forms, *more)}

        return cls(
            Names(index(concepts, more_concepts), _singulars),
            Names(index(features, more_features), _third_person),
        )

    def read(self, sentence: str) -> ParsedSentence:
        text = sentence.lower().replace("’", "'").strip().rstrip(".!")
        words = spelt_out(text).split()
        if len(words) > LONGEST_SENTENCE or re.search(r"[?;]|\. ", text):
            raise _unreadable(sentence, "it is not one short statement")
        denied = words[:1] == ["not"] and "".join(words[1:2]) in DETERMINERS
        words = words[denied:]
        opener = words[0] if words else ""
        if opener in (*DETERMINERS, *_INDIVIDUAL, "a", "an", "the"):
            words = words[1:]
            while opener in DETERMINERS and words[:1] in (["of"], ["the"]):
                words = words[1:]
        cut = self._find_verb(words)
        if cut is None:
            raise _unreadable(sentence, "no subject and present-tense verb were found")
        subject, predicate = words[:cut], words[cut:]
        if beyond := _BEYOND.intersection(subject if self._is_known(predicate) else words):
            raise _unreadable(sentence, f"{min(beyond)!r} is beyond a simple generic")
        found = self.clause(subject, predicate, opener, denied)
        if found is None or "not" in subject:
            raise _unreadable(sentence, "it says nothing simple of its subject")
        return replace(found, individual=opener in _INDIVIDUAL)

    def clause(
        self, subject: list[str], predicate: list[str], opener: str, denied: bool
    ) -> ParsedSentence | None:
        """`opener` is the word before the subject, and `denied` whether "not" stands before that."""
        found, predicate = quantified(opener, denied, predicate)
        if not predicate or predicate in (["is"], ["are"]) or "not" in predicate[:3]:
            return None
        concept, feature = self.concept(" ".join(subject)), self.predicate(" ".join(predicate))[0]
        return replace(found, concept=concept, feature=feature)

    def concept(self, phrase: str) -> str:
        """A known concept by any of its forms; otherwise the singular: `taxi_in_new_york`."""
        if known := self.concepts.get(name := normalise(phrase)):
            return known
        if found := re.fullmatch(rf"([^(]+?(?:_\(.*\))?)(_(?:{'|'.join(PREPOSITIONS)})_.+)", name):
            return self.concept(found[1]) + found[2]
        noun, joint, sense = name.partition("_(")
        modifiers, space, head = noun.rpartition("_")
        if modifiers and (known := self.concepts.get(head + joint + sense)):
            return modifiers + space + known
        if noun.endswith(("s", "ice", "eese", "en", "i", "eeth", "eet")):
            noun = normalise(noun_forms(noun.replace("_", " ")).singular)
        return noun + joint + sense

    @cached_property
    def _by_wording(self) -> dict[str, list[str]]:
        return by_wording(dict.fromkeys(self.features.wordings.values()))

    def predicate(self, phrase: str) -> tuple[str, bool]:
        """A feature in any wording, and whether it is denied."""
        if not (name := normalise(phrase)) or name in self.features.wordings:
            return self.features.wordings.get(name, ""), False
        plain = affirmed(name)
        feature = self.feature(plain or name)
        return reworded(feature, self._by_wording) or feature, plain is not None

    def feature(self, phrase: str) -> str:
        """A known feature by any of its wordings; otherwise a name in the style of the norms."""
        if known := self.features.get(name := normalise(phrase)):
            return known
        verb, *rest = name.split("_")
        if verb == "can" and rest:
            return self.feature(" ".join(rest))
        if verb in _BE and rest:
            tag = morphology.usual_tags().get(rest[-1], "NNS" if rest[-1].endswith("s") else "")
            is_plural = tag in ("NNS", "VBZ") or rest[-1] in ("fish", "deer", "sheep")
            if morphology.usual_tags().get(rest[0]) in ("VBN", "VBD") and rest[1:]:
                guesses = [rest, ["is", *rest]]
            elif rest[0] in ("a", "an"):
                guesses = [rest]
            elif verb == "are" and is_plural and len(rest) <= 2:
                guesses = [[*article(noun_forms(" ".join(rest)).singular).split()]]
            else:
                guesses = [["is", *rest]]
        elif verb in morphology.lemmas(verb).get("VERB", ()):
            guesses = [[morphology.inflect(verb, "VBZ"), *rest]]
        else:
            guesses = [[verb, *rest]]
        if verb in ("have", "has") and rest:  # cats have tails: has_a_tail
            one = article(noun_forms(" ".join(rest)).singular)
            guesses.append(["has", *one.split()])
        names = ["_".join(guess) for guess in guesses]
        return next(filter(None, map(self.features.get, names)), names[0])

    def _find_verb(self, words: list[str]) -> int | None:
        """Where the predicate starts. Known wordings are trusted over the dictionary."""
        cuts = range(1, min(len(words), LONGEST_SUBJECT + 1))
        auxiliaries = (*_BE, *_DO, *_MODALS, "has", "have", *ADVERBS)
        marked = next((cut for cut in cuts if words[cut] in auxiliaries), None)
        cuts = range(1, marked + 1) if marked else cuts
        for cut in cuts:
            if _joined(words[:cut]) in self.concepts and (
                cut == marked or self._is_known(words[cut:])
            ):
                return cut
        if marked and _is_subject(words[:marked], self.concepts):
            return marked
        verbs = [
            cut
            for cut in cuts
            if self._is_known(words[cut:]) or _is_present(words[cut], morphology.lemmas(words[cut]))
            if _is_subject(words[:cut], self.concepts)
            if words[cut - 1] in self.concepts
            or morphology.usual_tags().get(words[cut - 1]) != "JJ"
        ]
        # A subject and its verb have one plural or -s between them: `geese swim`, `a bear swims`.
        agreeing = [cut for cut in verbs if _is_plural(words[:cut]) != words[cut].endswith("s")]
        known = [cut for cut in agreeing if self._is_known(words[cut:])]
        # `sheep eat plants`: what is usually a verb beats what can be one.
        usual = [c for c in verbs if morphology.usual_tags().get(words[c]) in ("VB", "VBP", "VBZ")]
        usual = [c for c in usual if c in agreeing or _joined(words[:c]) in self.concepts]
        return next(iter(known or usual or agreeing or verbs), None)

    def _is_known(self, predicate: list[str]) -> bool:
        return _joined(predicate) in self.features


def _joined(words: list[str]) -> str:
    return "_".join(words)


def _is_present(word: str, lemmas: Mapping[str, tuple[str, ...]]) -> bool:
    return "VERB" in lemmas and (word in lemmas["VERB"] or word.endswith("s"))


def spelt_out(text: str) -> str:
    for short, long in _CONTRACTIONS.items():
        text = re.sub(rf"(?:{short})\b", long, text)
    return text


def _head(subject: list[str]) -> list[str]:
    """Without what follows a preposition."""
    return subject[: next((i for i, w in enumerate(subject) if i and w in PREPOSITIONS), None)]


def _is_plural(subject: list[str]) -> bool:
    noun = next((word for word in reversed(_head(subject)) if not word.endswith(")")), "")
    one, many = noun_forms(noun)
    return many == noun and (one != noun or noun.endswith("s") or not is_mass(noun))


def _is_subject(words: list[str], concepts: Names) -> bool:
    """Whether the words could be a bare noun phrase, with at most a prepositional phrase after."""
    if _joined(words) in concepts:
        return True
    head = _head(words)
    rest = [word for word in words[len(head) + 1 :] if word not in ("a", "an", "the")]
    tags = [morphology.usual_tags().get(word, "NN")[:2] for word in head + rest]
    named = all(re.fullmatch(r"\(?[^\W\d][\w'-]*\)?", word) for word in words)
    # After a plural, a word that is usually a verb is the sentence's own: `dogs like to have`.
    has_verb = any(
        morphology.usual_tags().get(word) in ("VB", "VBP") and _is_plural([before])
        for before, word in pairwise(words)
    )
    is_whole = bool(rest) or head == words
    return named and is_whole and not has_verb and set(tags) <= {"NN", "JJ", "VB", "CD"}


def _unreadable(sentence: str, why: str) -> QuantmapError:
    return QuantmapError(
        f"cannot read {sentence[:200]!r}: {why}. "
        'Try the form "Cats have whiskers" or "A cat does not fly"'
    )
