"""Reading a long sentence as a statement about a kind, from spaCy's dependency parse."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import Any

from quantmap.core.errors import QuantmapError
from quantmap.language import morphology
from quantmap.language.names import PREPOSITIONS
from quantmap.language.parsing import Parser, spelt_out
from quantmap.language.quantifying import ADVERBS, DETERMINERS, ParsedSentence

PIPELINE = "en_core_web_sm"
LONGEST_SENTENCE = 600  # characters
LONGEST_MODIFIER, LONGEST_PREDICATE = 5, 14  # words
INSTALL = f"pip install 'quantmap[parser]', and then python -m spacy download {PIPELINE}"
# Why a sentence is passed over.
PAST, PARTICULAR = "about an event or the past", "about a particular thing"
NO_STATEMENT, TOO_LONG = "not a statement with a subject", "too long to parse"
_OPENERS = (*DETERMINERS, "many", "several")
_POINTING = (
    "none other others such same following certain various both either these those next last"
)
_FAMILIAR_MARKS = str.maketrans("’„«»‹›", "'““”“”")  # those that spaCy was trained on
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
    """Each sentence's reading, or why it has none."""
    texts = [" ".join(text.translate(_FAMILIAR_MARKS).split()) for text in sentences]
    texts = [re.sub(",$", ".", text) for text in texts]  # speech that was cut from "he said"
    parses = _pipeline().pipe((t for t in texts if len(t) <= LONGEST_SENTENCE), batch_size=128)
    found = [
        _read(parser, next(parses)) if len(text) <= LONGEST_SENTENCE else TOO_LONG for text in texts
    ]
    return [each if isinstance(each, str) else [each] for each in found]


def _read(parser: Parser, parse: Any) -> ParsedSentence | str:
    if not len(parse) or re.search(r"\?\W*$", parse.text):
        return NO_STATEMENT
    subject = next(_main_subjects(parse), None)
    found = NO_STATEMENT if subject is None else _read_clause(parser, subject)
    return (_read_simply(parser, parse) or found) if isinstance(found, str) else found


def _read_simply(parser: Parser, parse: Any) -> ParsedSentence | None:
    """spaCy often takes a generic such as "Ducks quack" for one long noun."""
    words = [token for token in parse if not token.is_punct]
    if len(words) > 20:
        return None
    try:
        found = parser.read(
            "".join(t.whitespace_ if _is_quote(t) else t.text_with_ws for t in parse)
        )
    except QuantmapError:
        return None
    if not parse.text.endswith((".", "!")) and found.feature not in parser.features:
        return None  # a heading
    first, start = words[0].lower_, words[0].lower_ in _OPENERS
    size = len(found.concept.split("_"))
    subject, verb = words[start : start + size], words[min(start + size, len(words) - 1)]
    is_bare = first not in ("a", "an", "the", *_POINTING.split()) and not found.individual
    is_plural = bool(subject) and morphology.singulars(subject[-1].lower_)[0] != subject[-1].lower_
    is_present = verb.lower_ in (
        "are",
        "can",
        *ADVERBS,
        *morphology.lemmas(verb.lower_).get("VERB", ()),
    )
    has_name = verb.is_title or any(token.is_title for token in subject if token.i and not start)
    is_past = any(token.tag_ == "VBD" for token in parse if token != verb)
    is_past |= any(
        token.tag_ == "VBG" for token in parse[verb.i + 1 : verb.i + 2] if verb.lower_ == "are"
    )
    return found if is_bare and is_plural and is_present and not (has_name or is_past) else None


def _main_subjects(parse: Any) -> Iterator[Token]:
    """From the left, those of clauses that the sentence itself asserts."""
    for token in parse:
        verb = token.head
        if token.dep_ in ("nsubj", "nsubjpass") and token.i < verb.i:
            is_marked = any(t.dep_ == "mark" or t.tag_ == "WRB" for t in verb.children)
            is_first = verb.dep_ in ("ccomp", "advcl", "parataxis") and verb.i < verb.head.i
            if verb.dep_ == "ROOT" or (is_first and not is_marked):
                yield token


def _read_clause(parser: Parser, noun: Token) -> ParsedSentence | str:
    verb, parse, first = noun.head, noun.doc, noun.left_edge.i
    if noun.tag_ == "NN" and noun.conjuncts and noun.conjuncts[-1].tag_ == "NNS":
        last = noun.conjuncts[-1]  # "flea and tick collars" are collars
        noun = last if last.nbor(-1).dep_ == "compound" else noun
    before = [t for t in parse[first : noun.i] if t.text not in "'(•*" and not _is_quote(t)]
    words = [token.lower_ for token in before]
    denied = words[:1] == ["not"] or (verb.left_edge.lower_ == "not" and words[:1] == ["all"])
    start = next((i for i, word in enumerate(words[:3]) if word in _OPENERS), None)
    opener, before = ("", before) if start is None else (words[start], before[start + 1 :])
    if opener == "few" and words[0] == "a":  # "a few" counts particular ones
        return PARTICULAR
    if _is_episodic(verb, bool(opener)):
        return PAST
    if before and before[0].lower_ in ("a", "an") and _defines(verb):
        before = before[1:]
    if not _names_a_kind(noun, before, verb):
        return PARTICULAR

    narrowing = [t for t in noun.rights if t.dep_ in ("prep", "relcl", "acl", "amod", "conj")]
    narrowing = [t for t in narrowing if t.dep_ == "conj" or not _is_aside(t)]
    kept, left_out = [*before, noun], list(narrowing)
    if narrowing and narrowing[0].i == noun.i + 1 and narrowing[0].lower_ in PREPOSITIONS:
        phrase = list(narrowing[0].subtree)
        if len(phrase) <= LONGEST_MODIFIER and not any(
            t.is_punct and t.text != "-" for t in phrase
        ):
            kept, left_out = kept + phrase, narrowing[1:]
    predicate, is_cut = _predicate(noun, verb)
    found = parser.clause(_words(kept), _words(predicate), opener, denied)
    if found is None:
        return NO_STATEMENT
    notes = [
        f"the answer leaves out “{parse[t.left_edge.i : t.right_edge.i + 1]}”" for t in left_out
    ]
    notes += ["the feature is the start of a longer predicate"] * is_cut
    return replace(found, notes=(*found.notes, *notes))


def _is_quote(token: Token) -> bool:
    """A quotation mark, which the apostrophe of "birds' wings" is not."""
    if token.text == "'":
        return token.tag_ != "POS" or any(t.tag_ == "``" for t in token.doc[: token.i])
    return token.text in '"“”‘'


def _auxiliaries(verb: Token) -> list[Token]:
    return [token for token in verb.lefts if token.dep_ in ("aux", "auxpass")]


def _is_episodic(verb: Token, is_quantified: bool) -> bool:
    """The past; and with no quantifier, also the perfect and the progressive."""
    first = [*_auxiliaries(verb), verb][0]
    if first.tag_ in ("VBD", "VBN", "VBG") or first.lower_ in ("would", "'d"):
        return True
    is_perfect = any(token.lower_ in ("have", "has", "'ve") for token in _auxiliaries(verb))
    is_progressive = verb.tag_ == "VBG" and first.tag_ != "MD"
    is_quantified |= any(token.lower_ in ADVERBS for token in verb.children)
    return (is_perfect or is_progressive) and not is_quantified


def _defines(verb: Token) -> bool:
    """ "A spider has eight legs" is about the kind, and "A man walks in" is not."""
    cues = {verb.lower_, *(token.lower_ for token in verb.lefts)}
    is_definition = verb.lower_ == "is" and any(token.dep_ == "attr" for token in verb.rights)
    return is_definition or bool(cues & {"has", "can", *ADVERBS})


def _names_a_kind(noun: Token, before: list[Token], verb: Token) -> bool:
    """A common noun with no determiner, owner or number."""
    for token in before:
        is_own = token.head == noun
        if token.lower_ in _POINTING.split() or token.tag_ == "PRP$":
            return False
        if is_own and (token.dep_ in ("det", "predet", "nummod") or token.tag_ == "CD"):
            return False
        if token.tag_ == "DT" or (token.dep_ == "poss" and token.tag_ == "NNP"):
            return False
    if noun.lower_ in _POINTING.split() or not noun.text[0].isalpha():
        return False
    if any(t.lower_ in ("here", "there", "these", "those") for t in noun.subtree):
        return False
    if noun.tag_ in ("NNS", "NNPS"):
        return noun.tag_ == "NNS" or bool(morphology.lemmas(noun.lower_)) or not before
    # The tagger takes an unfamiliar plural for a name, but its verb gives it away.
    finite = [*_auxiliaries(verb), verb][0]
    if noun.tag_ in ("NN", "NNP") and finite.tag_ == "VBP" and not noun.conjuncts:
        return noun.lower_.endswith(("s", "ae", "a", "i")) or noun.tag_ == "NN"
    return noun.tag_ == "NN" and noun.pos_ == "NOUN"


def _is_aside(token: Token) -> bool:
    """ ", which are reptiles," and "such as cobras" do not narrow a kind."""
    first = token.left_edge
    return first.nbor(-1).text in ",(" or first.lower_ in ("such", "like", "including", ",")


def _predicate(noun: Token, verb: Token) -> tuple[list[Token], bool]:
    """From the first auxiliary to a comma or the next verb in a list; and whether it is cut short."""
    parse = verb.doc
    lefts = [t for t in verb.lefts if t.i > noun.i and t.dep_ in ("aux", "auxpass", "neg")]
    adverbs = [t for t in verb.lefts if t.lower_ in ADVERBS and t not in lefts]
    ends = [t.left_edge.i for t in verb.rights if t.dep_ in ("cc", "conj", "parataxis")]
    tokens = []
    for token in parse[verb.i + 1 : min([*ends, verb.right_edge.i + 1])]:
        if token.text in (",", ";", ":", "(", "—", "–", "--") or token.lower_ in (
            "because",
            "which",
        ):
            break
        if token.lower_ not in (".", "!", "also") and not _is_quote(token):
            tokens.append(token)
    start = sorted([*lefts, *adverbs[:1]], key=lambda token: token.i)
    return [*start, verb, *tokens[:LONGEST_PREDICATE]], len(tokens) > LONGEST_PREDICATE


def _words(tokens: list[Token]) -> list[str]:
    """Hyphens and clitics are joined again."""
    text = "".join(
        token.lower_ + " " * bool(token.whitespace_ or after is None or after.i != token.i + 1)
        for token, after in zip(tokens, [*tokens[1:], None], strict=True)
    )
    return spelt_out(text.replace(",", " ")).split()
