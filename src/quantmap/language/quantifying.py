"""What a sentence's determiner, adverb and negation say of how many."""

from dataclasses import dataclass

from quantmap.quantifiers.scale import ALL, FEW, MOST, NO, QUANTIFIERS, SOME

DETERMINERS = {"all": ALL, "every": ALL, "each": ALL, "most": MOST, "some": SOME}
DETERMINERS |= {"few": FEW, "little": FEW, "no": NO}
ADVERBS = {"always": ALL, "invariably": ALL, "never": NO, "rarely": FEW, "seldom": FEW}
ADVERBS |= dict.fromkeys("usually typically generally normally mostly commonly".split(), MOST)
ADVERBS |= dict.fromkeys("sometimes occasionally often frequently".split(), SOME)
# These say more than "some" and less than "most", and the scale has no step between.
VAGUE = ("often", "frequently", "many", "several")
_AUXILIARIES = ("is", "are", "do", "does", "can", "cannot", "will", "may", "must", "should")


@dataclass(frozen=True)
class ParsedSentence:
    concept: str
    feature: str
    negated: bool = False  # the predicate: "do not fly"
    quantifier: int | None = None  # "never" is "all", negated
    denied: bool = False  # the quantifier: "not all"
    individual: bool = False
    stated: str | None = None  # the quantifier as it is reported: "no" for "never"
    notes: tuple[str, ...] = ()

    @property
    def holds(self) -> tuple[int, ...] | None:
        """The quantifiers of the un-negated feature under which the sentence is true."""
        if self.quantifier is None:
            return None
        true = [{NO}, {NO, FEW}, {FEW, SOME, MOST, ALL}, {MOST, ALL}, {ALL}][self.quantifier]
        return tuple(
            q for q in range(5) if ((ALL - q if self.negated else q) in true) != self.denied
        )


def quantified(opener: str, denied: bool, predicate: list[str]) -> tuple[ParsedSentence, list[str]]:
    """The reading, as yet with no concept or feature, and the predicate's remaining words."""
    word = opener if opener in (*DETERMINERS, *VAGUE) else ""
    adverb, follows_not, predicate = _without_adverb(predicate)
    predicate, negated = _affirm(predicate)
    quantifier = DETERMINERS.get(word, SOME) if word else None
    if adverb and word:  # the determiner counts the kind, so the adverb can only deny
        negated ^= ADVERBS[adverb] < SOME
    elif adverb:
        word, quantifier = adverb, ADVERBS[adverb]
        if follows_not and quantifier == ALL:
            denied, negated = True, False
        elif follows_not and quantifier == SOME:  # "do not often"
            quantifier, negated = FEW, False
    stated = None if quantifier is None else "not " * denied + QUANTIFIERS[quantifier]
    if word == "never":
        quantifier, negated = ALL, not negated
    notes = (f"“{word}” is read as “{stated}”",) * (word in VAGUE)
    return ParsedSentence("", "", negated, quantifier, denied, False, stated, notes), predicate


def _without_adverb(predicate: list[str]) -> tuple[str, bool, list[str]]:
    """An adverb before the main verb, whether a negation stands before it, and the rest."""
    for place, word in enumerate(predicate[:-1]):
        if word in ADVERBS:
            before = predicate[:place]
            return word, bool({"not", "cannot"} & set(before)), before + predicate[place + 1 :]
        if word not in (*_AUXILIARIES, "not"):
            break
    return "", False, predicate


def _affirm(predicate: list[str]) -> tuple[list[str], bool]:
    """The predicate without its negation, and whether it had one."""
    match predicate:
        case ["cannot", "be", *rest]:
            return ["can", "be", *rest], True
        case ["cannot", *rest] | ["do" | "does" | "will", "not", *rest]:
            return rest, True
        case ["has" | "have" as verb, "no", *rest]:
            return [verb, *rest], True
        case [verb, "not", *rest] if verb in (*_AUXILIARIES, "might", "could", "would"):
            return [verb, *rest], True
    return predicate, False
