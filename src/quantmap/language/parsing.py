"""Reading a simple generic or quantified sentence as a concept and a feature."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from quantmap.core.errors import QuantmapError
from quantmap.language import morphology
from quantmap.language.inflection import Forms, article, noun_forms
from quantmap.language.names import normalise
from quantmap.quantifiers.scale import ALL, FEW, MOST, NO, SOME

LONGEST_SENTENCE, LONGEST_SUBJECT = 30, 4  # words
LONGEST_WORD = 60
_QUANTIFIERS = {"all": ALL, "every": ALL, "each": ALL, "most": MOST, "some": SOME}
_QUANTIFIERS |= {"few": FEW, "little": FEW, "no": NO}
_INDIVIDUAL = ("this", "that", "my", "your", "his", "her", "our", "their")
_CONTRACTIONS = {r"can't|can not": "cannot", "won't": "will not", "n't": " not"}
_BE, _DO, _MODALS = ("is", "are"), ("do", "does"), ("can", "cannot", "will")
# What these mean cannot be had from a share, so a sentence with one is refused, not misread.
_BEYOND = frozenset(
    """
    although because but either hardly if many neither nor only rarely scarcely seldom several
    sometimes often usually always unless was were when which who
    """.split()
)


@dataclass(frozen=True)
class ParsedSentence:
    concept: str
    feature: str
    negated: bool = False  # the predicate: "do not fly"
    quantifier: int | None = None
    denied: bool = False  # the quantifier: "not all"
    individual: bool = False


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
        for short, long in _CONTRACTIONS.items():
            text = re.sub(rf"(?:{short})\b", long, text)
        words = text.split()
        if len(words) > LONGEST_SENTENCE or re.search(r"[?;]|\. ", text):
            raise _unreadable(sentence, "it is not one short statement")
        denied = words[:1] == ["not"] and "".join(words[1:2]) in _QUANTIFIERS
        words = words[denied:]
        opener = words[0] if words else ""
        if opener in (*_QUANTIFIERS, *_INDIVIDUAL, "a", "an", "the"):
            words = words[1:]
            while opener in _QUANTIFIERS and words[:1] in (["of"], ["the"]):
                words = words[1:]
        cut = self._find_verb(words)
        if cut is None:
            raise _unreadable(sentence, "no subject and present-tense verb were found")
        subject, predicate = words[:cut], words[cut:]
        is_known = "_".join(predicate) in self.features
        if beyond := _BEYOND.intersection(subject if is_known else words):
            raise _unreadable(sentence, f"{min(beyond)!r} is beyond a simple generic")
        predicate, negated = _affirm(predicate)
        if not predicate or predicate in (["is"], ["are"]) or "not" in predicate + subject:
            raise _unreadable(sentence, "it says nothing simple of its subject")
        concept, feature = self.concept(" ".join(subject)), self.feature(" ".join(predicate))
        quantifier = _QUANTIFIERS.get(opener)
        return ParsedSentence(concept, feature, negated, quantifier, denied, opener in _INDIVIDUAL)

    def concept(self, phrase: str) -> str:
        """A known concept by any of its forms; otherwise the singular."""
        if known := self.concepts.get(name := normalise(phrase)):
            return known
        noun, joint, sense = name.partition("_(")
        if noun.endswith(("s", "ice", "eese", "en", "i")):
            noun = normalise(noun_forms(noun.replace("_", " ")).singular)
        return noun + joint + sense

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
        auxiliaries = (*_BE, *_DO, *_MODALS, "has", "have", "never")
        marked = next((cut for cut in cuts if words[cut] in auxiliaries), None)
        cuts = range(1, marked + 1) if marked else cuts
        for cut in cuts:
            if _joined(words[:cut]) in self.concepts and (
                cut == marked or self._is_known(words[cut:])
            ):
                return cut
        if marked:
            return marked if _is_subject(words[:marked], self.concepts) else None
        verbs = [
            cut
            for cut in cuts
            if self._is_known(words[cut:]) or _is_present(words[cut], morphology.lemmas(words[cut]))
            if _is_subject(words[:cut], self.concepts)
            if words[cut - 1] in self.concepts
            or morphology.usual_tags().get(words[cut - 1]) != "JJ"
        ]
        # A subject and its verb have one -s between them: `polar bears swim`, `a bear swims`.
        agreeing = [
            cut for cut in verbs if words[cut - 1].endswith("s") != words[cut].endswith("s")
        ]
        known = [cut for cut in agreeing if self._is_known(words[cut:])]
        return next(iter(known or agreeing or verbs), None)

    def _is_known(self, predicate: list[str]) -> bool:
        return _joined(predicate) in self.features


def _joined(words: list[str]) -> str:
    return "_".join(words)


def _is_present(word: str, lemmas: Mapping[str, tuple[str, ...]]) -> bool:
    return "VERB" in lemmas and (word in lemmas["VERB"] or word.endswith("s"))


def _is_subject(words: list[str], concepts: Names) -> bool:
    """Whether the words could be a bare noun phrase: no pronoun, conjunction or preposition."""
    if _joined(words) in concepts:
        return True
    tags = [morphology.usual_tags().get(word, "NN")[:2] for word in words]
    named = all(re.fullmatch(r"\(?[^\W\d][\w'-]*\)?", word) for word in words)
    return named and set(tags) <= {"NN", "JJ", "VB"}


def _affirm(predicate: list[str]) -> tuple[list[str], bool]:
    """The predicate without its negation, and whether it had one."""
    match predicate:
        case ["cannot" | "never", *rest] | ["do" | "does" | "will", "not", *rest]:
            return rest, True
        case ["is" | "are" as verb, "not" | "never", *rest] | ["has" | "have" as verb, "no", *rest]:
            return [verb, *rest], True
    return predicate, False


def _unreadable(sentence: str, why: str) -> QuantmapError:
    return QuantmapError(
        f"cannot read {sentence[:200]!r}: {why}. "
        'Try the form "Cats have whiskers" or "A cat does not fly"'
    )
