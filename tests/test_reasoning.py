"""Sets, inference and stimuli: against brute force, logic's own laws, and plain knowledge."""

import json
import random
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd
import pytest

import quantmap
from quantmap import QuantmapError
from quantmap.language.inflection import concept_forms, predicate_forms
from quantmap.language.rewording import wording_key
from quantmap.logic.venn import overlap_bounds

MOODS = {
    "All {} are {}": lambda part, whole: part == whole,
    "No {} are {}": lambda part, whole: part == 0,
    "Some {} are {}": lambda part, whole: part > 0,
    "Some {} are not {}": lambda part, whole: part < whole,
    "Most {} are {}": lambda part, whole: 2 * part > whole,
    "Few {} are {}": lambda part, whole: 2 * part < whole,
}
CLASSICAL = list(MOODS)[:4]


@pytest.fixture(scope="module")
def worlds():
    """Every world of up to nine things, as its count in each of the seven regions of A, B and C."""
    regions = np.array(list(product((0, 1), repeat=3)))[1:]
    counts = np.array(
        [np.bincount(each, minlength=8)[1:] for each in combinations_with_replacement(range(8), 9)]
    )
    counts, inside = (
        counts[(counts @ regions > 0).all(axis=1)],
        dict(zip("ABC", regions.T, strict=True)),
    )
    return lambda mood, x, y: MOODS[mood](counts @ (inside[x] * inside[y]), counts @ inside[x])


def relations(model, worlds, premises, conclusion):
    possible, holds = np.all([worlds(*each) for each in premises], axis=0), worlds(*conclusion)
    expected = (
        "follows" if holds[possible].all() else "open" if holds[possible].any() else "contradicts"
    )
    *given, asked = (mood.format(x, y) for mood, x, y in (*premises, conclusion))
    return model.infer(asked, given).relation, expected


def pairs_of(moods):
    firsts = [(mood, *terms) for mood in moods for terms in ("AB", "BA")]
    return list(product(firsts, [(mood, *terms) for mood in moods for terms in ("BC", "CB")]))


def test_all_64_pairs_of_syllogistic_premises(model, worlds):
    pairs, valid = pairs_of(CLASSICAL), 0
    for premises, mood in product(pairs, CLASSICAL):
        found, expected = relations(model, worlds, premises, (mood, "A", "C"))
        assert found == expected, (premises, mood)
        valid += found == "follows"
    assert (len(pairs), valid) == (64, 24)  # as logicians count them, where no term is empty


def test_a_letter_is_a_term_and_no_article_or_word_of_the_model(english):
    for letter in "ADEFGHIJKLMNOPQRSTUVWXYZ":
        premises = [f"All {letter} are B", "Some C are not B"]
        assert english.infer(f"Some C are not {letter}", premises).relation == "follows", letter
    for feature, other in (("is_a-line", "a_line"), ("has_vitamin_a", "has_vitamins")):
        assert wording_key(feature) != wording_key(other)


def test_a_noun_is_the_same_term_as_subject_and_as_predicate(english):
    for noun in ("humans", "bacteria", "stairs", "garments", "poleaxes", "fish", "Greeks"):
        premises = [f"Some zibs are {noun}", f"All {noun} are quons"]
        assert english.infer("Some zibs are quons", premises).relation == "follows", noun
    premises = ["Every bacterium is a quon", "Some bacteria are zibs"]
    assert english.infer("Some zibs are quons", premises).relation == "follows"


def test_most_and_few_agree_with_brute_force(model, worlds):
    draw = random.Random(0)
    for premises in draw.sample([p for p in pairs_of(MOODS) if p not in pairs_of(CLASSICAL)], 80):
        conclusion = draw.choice(list(MOODS)), *draw.choice(["AC", "CA"])
        found, expected = relations(model, worlds, premises, conclusion)
        assert found == expected, (premises, conclusion)
    assert (
        model.infer(
            "Some zibs are quons", ["Most fleps are zibs", "Most fleps are quons"]
        ).probability
        == 1
    )


def test_the_bounds_of_an_overlap_are_frechet_s():
    shares = np.random.default_rng(0).random((50, 2)).round(2)
    low, high = overlap_bounds(shares, np.array([0, 0, 0, 1]))
    assert np.allclose(low, (shares.sum(axis=1) - 1).clip(0)) and np.allclose(
        high, shares.min(axis=1)
    )


def test_a_contradiction_gets_0_and_a_tautology_1(english):
    draw = random.Random(0)
    said = ["swim", "have stripes", "eat grass", "live in trees", "have wheels", "make noise"]
    for _ in range(25):
        kind, (p, q) = (
            draw.choice(["mammals", "zebras", "vehicles", "gaurs"]),
            draw.sample(said, 2),
        )
        true = [
            f"All {kind} {p} or do not {p}",
            f"No {kind} {p} and do not {p}",
            f"All {kind} that {p} and {q} do {q}",
            f"No {kind} that neither {p} nor {q} do {p}",
        ]
        false = [f"Some {kind} {p} and do not {p}", f"Most {kind} that do not {q} do {q}"]
        assert list(english.check([*true, *false])["probability"]) == [1] * 4 + [0] * 2, (
            kind,
            p,
            q,
        )


@pytest.mark.parametrize(
    ("sentence", "is_true"),
    [
        ("Some mammals that swim have flippers", True),
        ("Some reptiles that swim have feathers", False),
        ("No insects that sting have wheels", True),
        ("All horses have hooves and have legs", True),
        ("Neither cows nor pigs lay eggs", True),
        ("Most lemons are blue or purple", False),
        ("More bananas are yellow than blue", True),
        ("Fewer swans are white than green", False),
        ("At least half of crows are black", True),
        ("Only fish swim", False),
        ("Only birds have feathers", True),
    ],
)
def test_sentences_about_sets(english, sentence, is_true):
    found = english.check(sentence)
    assert found.known and is_true == (found.probability > 0.5)
    assert not found.bounds or found.bounds[0] <= found.share <= found.bounds[1]


def test_an_answer_names_its_kinds(english):
    assert {"penguin", "ostrich"} <= set(english.check("Not all birds fly").counterexamples)
    found = english.check("Some mammals that fly have fur")
    assert "bat" in found.witnesses and not {"pet", "mammal"} & set(found.witnesses)
    assert any("same weight" in note for note in found.notes)
    assert "dodo" in english.check("Some birds are extinct and do not fly").witnesses
    assert "bat" in [each.concept for each in english.which("are mammals and fly", 5)]


def test_a_general_kind_agrees_with_the_kinds_under_it(english):
    """No sentence is affirmed beside a kind that refutes it, and a larva refutes nothing."""
    draw = random.Random(0)
    for kind in ("fish", "weapon", "vehicle", "bird", "vegetable"):
        features = [predicate_forms(f).plural for f in draw.sample(english.features, 20)]
        for word in ("No", "All"):
            for sentence in (f"{word} {concept_forms(kind).plural} {f}" for f in features):
                found = english.check(sentence)
                against = found.witnesses if word == "No" else found.counterexamples
                assert not against or found.probability < 0.5, sentence
    found = english.check("No weapons have strings")
    assert found.probability < 0.05 and "crossbow" in found.witnesses
    assert english.predict([("weapon", "has_strings")])["quantifier"][0] == "few"
    assert english.quantify("Weapons have strings").acceptable < 0.5
    assert english.check("All insects have antennae").probability > 0.9


def test_a_kind_is_not_taken_for_one_that_is_like_it(english):
    kinds = ["lemons", "watermelons", "vans", "bicycles", "clocks", "mirrors", "oaks", "plums"]
    found = english.quantify([f"{a} are {b}" for a, b in product(kinds, kinds) if a != b])
    assert not (found["known"] & (found["share"] > 0.5)).any()


@pytest.mark.parametrize(
    ("given", "conclusion", "low", "high"),
    [
        (["Mandie is a mosquito"], "Mandie is an insect", 0.95, 1),
        (["Mosquitoes carry malaria", "Mandie is a mosquito"], "Mandie carries malaria", 0, 0.2),
        (["Pip is a bird"], "Pip flies", 0.8, 1),
        (["Birds fly", "Pip is an ostrich", "Pip is a bird"], "Pip flies", 0, 0.1),
        (["Pip is a mammal", "Pip is a whale"], "Pip has legs", 0, 0.1),
        (["Zibs hum", "Fleps are zibs", "Pip is a flep"], "Pip hums", 0.8, 1),
        (["Zibs hum", "Fleps are zibs", "Fleps do not hum", "Pip is a flep"], "Pip hums", 0, 0.1),
        (["Few cats scratch", "Pip is a cat"], "Pip scratches", 0, 0.2),
        (["Zibs are fish", "Pip is a zib"], "Pip swims", 0.8, 1),
    ],
)
def test_individuals(english, given, conclusion, low, high):
    found = english.infer(conclusion, given)
    assert found.relation == "open" and found.known and low < found.probability < high


def test_a_new_property_spreads_by_likeness_and_variety(english):
    def strength(conclusion, *kinds):
        given = [f"{kind} secrete dalgin" for kind in kinds]
        return english.infer(f"{conclusion} secrete dalgin", given).probability

    near, far, unlike = (strength(kind, "Horses") for kind in ("Donkeys", "Dolphins", "Kettles"))
    assert near > far > unlike and near > 0.7 > 0.2 > unlike
    varied, alike = (strength("All mammals", "Horses", kind) for kind in ("Mice", "Donkeys"))
    assert varied > alike >= strength("All mammals", "Horses")


@pytest.mark.parametrize(
    ("given", "named"),
    [
        (
            ["All A are B", "All C are D", "Some A are not B"],
            "“All A are B” and “Some A are not B”",
        ),
        (["Pip is a zib", "No zibs hum", "Pip hums"], "inconsistent"),
        (["Zibs might hum"], "Zibs might hum"),
        (["All A are B"] * 21, "limit of 20"),
        ([f"All {x} are {y}" for x, y in zip("BCDEFGH", "JKLMNPQ", strict=True)], "limit of 12"),
        (["All A are " + " and ".join("BCDEFGH")], "limit of 6"),
    ],
)
def test_bad_premises_are_named(model, given, named):
    with pytest.raises(QuantmapError, match=named):
        model.infer("Some A are B", given)


def test_a_lettered_property_is_new_whatever_its_other_words(english):
    near, far = (
        english.infer(f"{kind} need vitamin X", "Horses need vitamin X").probability
        for kind in ("Donkeys", "Beetles")
    )
    assert near > 0.7 > 0.4 > far


def test_a_part_that_some_have_is_said_of_living_kinds_alone(english):
    said = [
        "Deer have antlers",
        "Grapes are made into wine",
        "Coats have belts",
        "Pies contain meat",
    ]
    assert list(english.quantify(said)["acceptable"] > 0.5) == [True, True, False, False]


def test_a_use_has_no_rival_but_a_filling_has(english):
    said = ["Oranges are squeezed for juice", "Doughnuts are filled with jam"]
    found = english.quantify(said)
    assert (found["share"] < 0.65).all() and list(found["acceptable"] > 0.5) == [True, False]


def test_what_is_not_known_has_no_figure(english):
    assert english.quantify("Pears are plums").acceptable is None
    found = english.infer("Some A are C", ["Some A are B", "Some B are C"])
    assert not found.known and "not known" in repr(found)


def test_stimuli_are_of_their_types_and_matched(english, cli, tmp_path):
    found = english.stimuli(number=4, kind="animal")
    assert set(found.groupby("type").size()) == {4} and found["sentence"].is_unique
    assert english.quantify(found["sentence"])["known"].all()
    is_accepted = found["type"].isin(["majority", "characteristic", "striking"])
    assert ((found["acceptable"] > 0.5) == is_accepted).all()
    assert ((found["share"] > 0.5) == (found["type"] == "majority")).all()
    types = ["--type", "characteristic", "--type", "rejected"]
    cli(
        "stimuli",
        *types,
        "--match",
        "-n",
        "5",
        "--share",
        "0.2",
        "0.4",
        "--out",
        tmp_path / "s.csv",
    )
    sets = pd.read_csv(tmp_path / "s.csv").groupby("set")["share"]
    assert list(sets.size()) == [2] * 5 and (sets.max() - sets.min()).max() <= 0.05
    with pytest.raises(QuantmapError, match="no shares in common"):
        english.stimuli(["majority", "false"], match=True)


def test_a_model_of_one_s_own_reasons_too(cli, files, tmp_path):
    rows = {
        "kestrel": "all all no",
        "heron": "all all no",
        "emu": "all no all",
        "moose": "no no all",
    }
    table = pd.DataFrame.from_dict({k: v.split() for k, v in rows.items()}, "index")
    table.set_axis(["a_bird", "flies", "runs"], axis=1).rename_axis("concept").to_csv(
        tmp_path / "n.csv"
    )
    quantmap.train(tmp_path / "n.csv").save(tmp_path / "model")
    own = quantmap.load(tmp_path / "model")
    found = own.check("Some birds that do not fly do run")
    assert found.probability > 0.9 and found.witnesses == ("emu",)
    given = ["--given", "Pip is a bird", "Pip is an emu"]
    said = json.loads(
        cli("infer", *given, "Pip flies", "--model", tmp_path / "model", "--json").stdout
    )
    assert said["relation"] == "open" and said["probability"] < 0.1 and said["steps"]
    assert set(own.stimuli("false")["concept"]) <= set(rows)
