"""Explaining a space whose words carry marks: `/c/en/otter`, `otter_NOUN`, `en_otter`, `▁otter`.

The marks are not taken off, since which of them is wanted is the user's choice: the same file may
hold `/c/fr/pain` beside `/c/en/pain`, or `bear_VERB` beside `bear_NOUN`.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from quantmap.language.names import some_names

_LETTERS = re.compile(r"[^\W\d_Ġ]+")  # byte-level tokenisers write Ġ for the space before a word


def on_decoration(words: Sequence[str], concepts: Collection[str], found: int) -> str | None:
    """The marks under which more concepts stand than were `found` without them, if there are any."""
    wanted = set(concepts)
    marked: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for word in words if found < len(wanted) else ():
        for run in _LETTERS.finditer(word):
            if run[0] != word and (concept := run[0].lower()) in wanted:
                marked[word[: run.start()], word[run.end() :]].setdefault(concept, word)
    (before, after), most = max(marked.items(), key=lambda m: len(m[1]), default=(("", ""), {}))
    if len(most) <= max(1, found):
        return None
    marks = [f"{before!r} before"] * bool(before) + [f"{after!r} after"] * bool(after)
    return (
        f"{len(most):,} concepts are there with {' and '.join(marks)} the word, as in "
        f"{next(iter(most.values()))!r}. Make a copy of the rows that are so marked, without the mark"
    )


def on_spelling(words: Sequence[str]) -> str:
    """For when no concept shows the marks, as where a cut has kept another language's words."""
    sample = some_names(words[:: 1 + len(words) // 5])
    return (
        f"Its words look like this: {sample}. They must be spelt as the concepts are, with no marks"
    )
