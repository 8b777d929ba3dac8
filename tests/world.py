"""A small made-up world, with a corpus, vectors and norms that agree with one another."""

import numpy as np

KINDS = {
    "bird": "crow dove duck eagle goose hawk owl swan",
    "mammal": "bear cat cow dog fox goat mouse wolf",
    "vehicle": "bus car cart jeep taxi train truck van",
    "tool": "axe chisel drill hammer knife rake saw spade",
}
CONCEPTS = {concept: kind for kind, names in KINDS.items() for concept in names.split()}
LISTED = {
    "bird": {"a_bird": "all", "has_wings": "all", "flies": "most", "is_black": "some"},
    "mammal": {"a_mammal": "all", "has_fur": "all", "bites": "some", "is_black": "some"},
    "vehicle": {"a_vehicle": "all", "has_wheels": "all", "is_red": "few", "is_loud": "some"},
    "tool": {"a_tool": "all", "has_a_handle": "most", "is_sharp": "some", "is_red": "few"},
}
DENSE_FEATURES = ["a_bird", "a_mammal", "has_wings", "has_fur", "flies", "has_eyes", "is_blind"]


def sparse_rows():
    rows = [(c, f, q) for c, kind in CONCEPTS.items() for f, q in LISTED[kind].items()]
    return rows + [(c, f"likes_{c}s", "some") for c in CONCEPTS]


def dense_rows():
    general = {"has_eyes": "all", "is_blind": "few"}
    return [
        (concept, feature, (LISTED[kind] | general).get(feature, "no"))
        for concept, kind in CONCEPTS.items()
        if kind in ("bird", "mammal")
        for feature in DENSE_FEATURES
    ]


def write_norms(path, rows):
    path.write_text("concept\tfeature\tquantifier\n" + "".join("\t".join(r) + "\n" for r in rows))
    return path


def vectors(seed=0, dimensions=12, noise=0.4):
    """The concepts, a new word of each kind, and one that is like nothing."""
    random = np.random.default_rng(seed)
    centres = dict(zip([*KINDS, "abstract"], 3 * np.eye(dimensions), strict=False))
    words = CONCEPTS | {"raven": "bird", "yak": "mammal", "tram": "vehicle", "justice": "abstract"}
    return {
        word: centres[kind] + noise * random.normal(size=dimensions) for word, kind in words.items()
    }


def write_vectors(path, table):
    path.write_text("".join(f"{w} {' '.join(f'{x:.5f}' for x in v)}\n" for w, v in table.items()))
    return path


def ukwac(sentences):
    """Sentences of words such as `cat-n`, in ukWaC's layout, each opening with an article."""
    tags = {"n": "NN", "v": "VVZ", "j": "JJ", "r": "RB"}
    return "".join(
        "<s>\nThe\tDT\tthe\n"
        + "".join(f"{w[:-2]}s\t{tags[w[-1]]}\t{w[:-2]}\n" for w in s)
        + "</s>\n"
        for s in sentences
    )


def corpus(seed, size=600):
    random, names = np.random.default_rng(seed), list(CONCEPTS)
    sentences = []
    for concept in random.choice(names, size):
        topical = [f"{CONCEPTS[concept]}{n}-v" for n in random.integers(6, size=3)]
        sentences.append([f"{concept}-n", *topical, f"any{random.integers(20)}-j"])
    return ukwac(sentences)
