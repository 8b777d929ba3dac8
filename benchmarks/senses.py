"""How often an everyday noun without labels is taken in its usual sense.

    python benchmarks/senses.py develop [--misses]

The lists are in labelling/usual/. Choose rules on `develop`, and keep `test` for reporting.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

from scipy.stats import binomtest

from quantmap.english.lexicon import load_lexicon
from quantmap.english.senses import find_sense, likeliest, usual_senses
from quantmap.norms.folder import read_rows

LISTS = Path(__file__).parents[1] / "labelling" / "usual"


def share(right: list[bool]) -> str:
    """With Wilson's 95% interval."""
    low, high = binomtest(sum(right), len(right)).proportion_ci(method="wilson")
    return f"{sum(right)}/{len(right)} = {sum(right) / len(right):.1%} ({low:.1%} to {high:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", choices=["develop", "test"])
    parser.add_argument("--misses", action="store_true", help="show the words that go wrong")
    arguments, lexicon = parser.parse_args(), load_lexicon()
    rows = read_rows(LISTS / f"{arguments.list}.tsv")
    acceptable = {row["word"]: row["acceptable"].split() for row in rows}
    print(f"WordNet lacks the usual sense of {sum(s == ['none'] for s in acceptable.values())}")
    ambiguous = [word for word in acceptable if lexicon.senses(word)[1:]]
    methods: dict[str, Callable[[str], str | None]] = {
        "WordNet's first sense": lambda word: lexicon.senses(word)[0],
        "the rules alone": lambda word: likeliest(word, lexicon.senses(word)),
        "the rules, usual.tsv and the labels": lambda word: (
            (found := find_sense(word)) and found.sense
        ),
    }
    print(f"usual.tsv has {len(acceptable.keys() & usual_senses())} of these nouns")
    for name, choose in methods.items():
        right = {word: choose(word) in senses for word, senses in acceptable.items()}
        print(
            f"{name}: {share([*right.values()])}; ambiguous {share([right[w] for w in ambiguous])}"
        )
        if arguments.misses:
            print("   ", *(word for word in right if not right[word]))


if __name__ == "__main__":
    main()
