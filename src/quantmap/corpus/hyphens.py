"""Joining the words that a typesetter broke, and keeping the hyphens that belong to a word."""

import re

from quantmap.corpus.passages import SOFT_HYPHEN, Passage, Span
from quantmap.language import morphology

# Copying from a PDF may turn the line break into a space.
_BREAK = re.compile(rf"\b(\w+)([-{SOFT_HYPHEN}])(\s)(?=([^\W\d]+|\d))")
_SUSPENDED = re.compile(r"(?:and|or|to)\s")  # short- and long-legged


def with_whole_words(passage: Passage) -> Passage:
    spans: list[Span] = []
    for found in _BREAK.finditer(passage.text):
        left, hyphen, space, right = found.groups()
        whole, is_word = (found.start(2), found.end(3)), _is_word(left + right)
        if hyphen == SOFT_HYPHEN:
            spans.append(whole)
        elif space == " ":  # which may also be a dash
            if is_word and not (_is_word(left) and _is_word(right)) and right.islower():
                spans.append(whole)
        elif is_word or not _SUSPENDED.match(passage.text, found.end()):
            spans.append(found.span(3) if _has_own_hyphen(left, right) else whole)
    return passage.without(spans)


def _has_own_hyphen(left: str, right: str) -> bool:
    if not (left + right).isalpha() or (right[0].isupper() and not left.isupper()):
        return True  # 4-legged, sub-Saharan
    joined = (left + right).lower()
    if morphology.lemmas(joined):
        return False
    if _is_word(f"{left}-{right}"):
        return True
    return not _is_word(left + right) and _is_word(left) and _is_word(right)


def _is_word(word: str) -> bool:
    """The lexicon has many nouns only in the singular."""
    forms = {word, word.lower(), word.lower().removesuffix("s") if len(word) > 4 else word}
    return any(form in morphology.usual_tags() or morphology.lemmas(form.lower()) for form in forms)
