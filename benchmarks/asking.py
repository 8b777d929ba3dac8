"""How long questions take, each beside a peer in the same run. Linux only.

python benchmarks/asking.py SCRATCH_FOLDER
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from run import in_turn, process, show, timed

import quantmap
from quantmap.english.embedders import Definitions
from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.language.inflection import concept_forms, predicate_forms
from quantmap.model.builtin import english_table

QUANTMAP = Path(sys.executable).with_name("quantmap")
RANDOM = np.random.default_rng(0)


def seconds(*command: object) -> float:
    return process(list(command), cores=2)[0]


def unlabelled_nouns(number: int) -> list[str]:
    lexicon, labelled = load_lexicon(), {*labelled_senses(), *english_table().synonyms}
    words = [w for w in lexicon.nouns if w.isalpha() and w.islower() and w not in labelled]
    words = [w for w in words if lexicon[lexicon.nouns[w][0]].field in CONCRETE]
    return RANDOM.choice(words, number, replace=False).tolist()


def english(scratch: Path) -> None:
    ask, model = partial(seconds, QUANTMAP), quantmap.load("english")
    imports, *answers = in_turn(
        partial(seconds, sys.executable, "-c", "import numpy, pandas"),
        partial(ask, "describe", "cat", "--model", "english"),
        partial(ask, "quantify", "Birds fly", "--model", "english"),
        partial(ask, "describe", "gaur", "--model", "english"),
    )
    names = "describe a labelled word", "quantify a labelled pair", "describe a new word"
    for name, taken in zip(names, answers, strict=True):
        show(f"{name}; importing numpy and pandas", taken, imports)

    nouns = unlabelled_nouns(1000)
    pairs = [(noun, f) for noun in nouns for f in RANDOM.choice(model.features, 5).tolist()]
    said = [f"{concept_forms(c).plural} {predicate_forms(f).plural}" for c, f in pairs]
    pd.DataFrame(pairs, columns=["concept", "feature"]).to_csv(scratch / "pairs.csv", index=False)
    (scratch / "quantify.txt").write_text("\n".join(said))
    (scratch / "check.txt").write_text("\n".join(f"Most {sentence}" for sentence in said))
    # A few such sentences cannot be read, which makes the exit code 1.
    lenient = "sh", "-c", '"$@" || [ $? = 1 ]', "sh", QUANTMAP
    predict, *files = in_turn(
        partial(ask, "predict", scratch / "pairs.csv", "--model", "english"),
        *(
            partial(
                seconds, *lenient, name, "--file", scratch / f"{name}.txt", "--model", "english"
            )
            for name in ("quantify", "check")
        ),
    )
    for name, taken in zip(("quantify", "check"), files, strict=True):
        show(f"{name} --file, 5,000 sentences; predict", taken, predict)

    grid = pd.MultiIndex.from_product(
        [nouns, model.features], names=["concept", "feature"]
    ).to_frame(False)
    times = in_turn(
        partial(timed, lambda: model.predict(grid)),
        partial(timed, lambda: Definitions().embed_concepts(nouns)),
    )
    show("1,000 new words × every feature; encoding them", *times)


def reading(scratch: Path) -> None:
    names = [[f"{kind}_{n}" for n in range(size)] for kind, size in (("thing", 1000), ("has", 400))]
    table = pd.MultiIndex.from_product(names, names=["concept", "feature"]).to_frame(False)
    table["quantifier"] = RANDOM.choice(["no", "few", "some", "most", "all"], len(table))
    table.to_csv(path := scratch / "norms.csv", index=False)
    times = in_turn(
        *(partial(timed, partial(read, path)) for read in (quantmap.read_norms, pd.read_csv))
    )
    show("read 400,000 pairs; pandas.read_csv", *times)


if __name__ == "__main__":
    (scratch := Path(sys.argv[1]).resolve()).mkdir(parents=True, exist_ok=True)
    print("| step; peer | quantmap | peer | ratio |\n|---|---|---|---|")
    english(scratch)
    reading(scratch)
