"""Reading concepts, features and sentences: the whole of each, or not at all."""

import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import quantmap
from quantmap import QuantmapError
from quantmap.language.grammar import Unreadable
from quantmap.language.inflection import concept_forms, predicate_forms, takes_singular
from quantmap.language.parsing import Parser, refusal, sentence_words
from quantmap.language.rewording import wording_key
from quantmap.quantifiers.scale import ALL, FEW, MOST, NO, SOME

DATA = Path(quantmap.__file__).parent / "data" / "english"
SHARED = [
    line.split("\t")[0].lower()
    for line in (DATA / "features.tsv").read_text("utf-8").splitlines()[1:]
]
CONCEPTS = "cat mouse bat_(animal) scissors eclair t_shirt beanie fruit_fly cleaner cleaners onions"
PARSER = Parser.of({}, {}, CONCEPTS.split(), SHARED)


def read(sentence, parser=PARSER):
    """As one thing that is said of one kind."""
    try:
        return parser.reading(parser.clause(sentence_words(sentence.rstrip("? "))))
    except Unreadable as error:
        raise refusal(sentence, error) from None


@pytest.mark.parametrize(
    ("typed", "concept"),
    [
        ("Mice", "mouse"), ("the cats", "cat"), ("an Éclair", "eclair"), ("T-shirts", "t_shirt"),
        ("bats (animal)", "bat_(animal)"), ("beanies", "beanie"), ("jalapeños", "jalapeño"),
        ("dead_owls", "dead_owl"), ("taxis in New York", "taxi_in_new_york"), ("wugs", "wug"),
        ("air cleaners", "air_cleaner"), ("red onions", "red_onions"), ("cleaners", "cleaners"),
        ("spectacles", "spectacles"), ("daddy longlegs", "daddy_longlegs"), ("luggage", "luggage"),
        ("jacks-in-the-box", "jack-in-the-box"), ("", ""),
    ],
)  # fmt: skip
def test_concepts(typed, concept):
    assert PARSER.concept(typed) == concept == PARSER.concept(concept)


@pytest.mark.parametrize(
    ("typed", "feature", "negated"),
    [
        ("have four legs", "has_4_legs", False), ("are not black", "is_black", True),
        ("cannot_fly", "flies", True), ("has no legs", "has_legs", True),
        ("lack tails", "has_a_tail", True), ("can swim", "swims", False),
        ("is unable to swim", "swims", True), ("doesn’t have any fur", "has_fur", True),
        ("carry malaria", "carries_malaria", False), ("are violins", "a_violin", False),
        ("is a bird of prey", "a_bird_of_prey", False), ("are birds of prey", "a_bird_of_prey", False),
        ("are sheep", "a_sheep", False), ("are fun", "is_fun", False), ("beh_-_flies", "flies", False),
        ("wooden", "made_of_wood", False), ("flightless", "is_flightless", False),
        ("photosynthesize", "photosynthesizes", False), ("shed their skin", "sheds_its_skin", False),
        ("will eat fish", "eats_fish", False), ("can have spots", "can_have_spots", False),
        ("was_black", "was_black", False), ("does not lack legs", "does_not_lack_legs", False),
        ("f1", "f1", False), ("dim_3", "dim_3", False), ("", "", False),
    ],
)  # fmt: skip
def test_predicates(typed, feature, negated):
    assert PARSER.predicate(typed) == (feature, negated)
    assert PARSER.predicate(feature) == (feature, False)


@pytest.mark.parametrize(
    "typed",
    ["is healthy", "is spherical", "walks on four legs", "lives in herds", "runs on batteries",
     "is a metal", "is metallic", "made from wood", "has a skeleton", "has a motor", "makes music",
     "is breakable", "is gold", "has 2.4 legs"],
)  # fmt: skip
def test_a_near_meaning_is_no_rewording(typed):
    assert PARSER.predicate(typed)[0] not in SHARED


def test_a_known_feature_is_itself_however_it_is_worded():
    features = ("cannot_fly", "is_black_and_white", "eg_-_tabby")
    parser = Parser.of({}, {name: predicate_forms(name) for name in features})
    for feature in features:
        found = read(f"Cats {predicate_forms(feature).plural}", parser)
        assert (found.feature, found.negated) == parser.predicate(feature) == (feature, False)


@pytest.mark.parametrize(
    ("sentence", "concept", "feature", "negated"),
    [
        ("Mosquitoes carry malaria.", "mosquito", "carries_malaria", False),
        ("The kouprey is a mammal", "kouprey", "a_mammal", False),
        ("A cat doesn’t fly", "cat", "flies", True),
        ("MICE CAN'T FLY!", "mouse", "flies", True),
        ("Cats eat no plants", "cat", "eats_plants", True),
        ("Bats (animal) fly", "bat_(animal)", "flies", False),
        ("Mushrooms photosynthesize", "mushroom", "photosynthesizes", False),
        ("Goldfish have fins", "goldfish", "has_fins", False),
        ("A wug blicks", "wug", "blicks", False),
        ("Doors open and close", "door", "opens_and_closes", False),
        ("Tin cans rust", "tin_can", "rusts", False),
        ("Can openers have blades", "can_opener", "has_a_blade", False),
        ("Fruit flies like bananas", "fruit_fly", "likes_bananas", False),
        ("Heat pumps use electricity", "heat_pump", "uses_electricity", False),
        ("Rice needs water", "rice", "needs_water", False),
        ("Little owls hunt", "little_owl", "hunts", False),
        ("Dogs like to have toys", "dog", "likes_to_have_toys", False),
        ("Cats quickly eat fish", "cat", "eats_fish_quickly", False),
        ("Melons are mostly water", "melon", "is_mostly_water", False),
        ("Otters will eat fish", "otter", "eats_fish", False),
        ("Equipment is heavy", "equipment", "is_heavy", False),
    ],
)
def test_generics(sentence, concept, feature, negated):
    found = read(sentence)
    assert (found.concept, found.feature, found.negated) == (concept, feature, negated)
    assert found.stated is found.holds is None and not found.individual


@pytest.mark.parametrize(
    ("sentence", "stated", "least", "most"),
    [
        ("Every cat swims", "all", ALL, ALL), ("Nearly all cats swim", "most", MOST, ALL),
        ("Many cats swim", "some", SOME, ALL), ("Quite a few cats swim", "some", SOME, ALL),
        ("A few cats swim", "some", FEW, ALL), ("Very few cats swim", "few", NO, FEW),
        ("Hardly any cats swim", "few", NO, FEW), ("Not many cats swim", "few", NO, FEW),
        ("Little rice swims", "few", NO, FEW), ("None of the cats swim", "no", NO, NO),
        ("Not a single cat swims", "no", NO, NO), ("Not all cats swim", "not all", NO, MOST),
        ("Half of all cats swim", "some", SOME, SOME), ("Ten percent of cats swim", "few", FEW, FEW),
        ("100% of cats swim", "all", ALL, ALL), ("30% of cats do not swim", "some", MOST, MOST),
        ("Some cats never swim", "some", NO, MOST), ("All cats cannot swim", "all", NO, NO),
        ("Cats never swim", "no", NO, NO), ("Cats hardly ever swim", "few", NO, FEW),
        ("Cats don't usually swim", "most", NO, FEW), ("Cats do not always swim", "not all", NO, MOST),
        ("Cats don't often swim", "few", NO, FEW), ("Cats swim sometimes", "some", FEW, ALL),
        ("Cats do not necessarily swim", "not all", NO, MOST),
        ("Usually, cats swim", "most", MOST, ALL), ("No cats do not swim", "no", ALL, ALL),
    ],
)  # fmt: skip
def test_quantifiers(sentence, stated, least, most):
    found = read(sentence)
    assert found.concept in ("cat", "rice") and (found.feature, found.stated) == ("swims", stated)
    assert found.holds == tuple(range(least, most + 1))


def test_a_closing_question_mark_asks_about_the_statement():
    assert read("Most cats swim?") == read("Most cats swim")


@pytest.mark.parametrize("feature", ["hatches_in_may", "sings_from_may_to_july", "made_from_must"])
def test_a_modal_after_a_preposition_is_a_noun(feature):
    verb = "is " * feature.startswith("made")
    assert read(f"A wren {verb}{feature.replace('_', ' ')}").feature == feature


def test_an_individual_has_no_quantifier():
    found = read("This cat never swims")
    assert (found.individual, found.negated, found.holds) == (True, True, None)


@pytest.mark.parametrize(
    ("sentence", "named"),
    [
        ("All owls have feathers and are made of metal", "'and'"), ("Cats or dogs fly", "'or'"),
        ("Most birds that cannot fly can fly", "'that'"), ("Only cats purr", "'only'"),
        ("Birds (except emus) fly", "'except'"), ("Dogs no longer hunt", "'no longer'"),
        ("More cats are black than green", "comparison"), ("Ants have more legs than cats", "comparison"),
        ("At least half of ducks swim", "'at least'"), ("Dogs bark when hungry", "'when'"),
        ("Dogs do not lack legs", "negation"), ("No dogs never bark", "negation"),
        ("Cats eat nothing", "'nothing'"), ("Most dogs rarely bark", "'rarely'"),
        ("No dogs always bark", "'always'"), ("Dogs are all black", "'all'"),
        ("Herons may eat frogs", "'may'"), ("Herons fly off may die", "'may'"),
        ("Dogs supposedly fly", "'supposedly'"),
        ("The cat was black", "'was'"), ("Scientists believe bats fly", "second clause"),
        ("Animals cats eat are small", "second clause"), ("Cats fly. Dogs bark.", "second clause"),
        ("Animals like dogs bark", "second clause"),
        ("Cats have " + "very " * 20 + "long tails", "too long"),
        ("Do cats fly?", "not a statement"), ("Cats fly? No", "not a statement"),
        *((text, "not a statement") for text in (
            "", "cats", "It rains", "Cats are", "Cats chased mice", "Polar bears", "Even dogs swim",
            "A third of dogs bark", "Two dogs bark", "Birds eating seeds are small", "Dogs almost fly",
            "Suppose cats swim", "Dogs do not even fly", "Dogs do too",
        )),
    ],
)  # fmt: skip
def test_what_cannot_be_read_whole_is_refused_by_name(sentence, named):
    with pytest.raises(QuantmapError) as refused:
        read(sentence)
    assert named in str(refused.value).removeprefix(f"cannot read {sentence!r}")


def sentences_of(concept, feature):
    """In the plural, in the singular and negated."""
    noun, predicate = concept_forms(concept), predicate_forms(feature)
    is_mass = takes_singular(noun, True)
    verb, _, rest = predicate[not is_mass].partition(" ")
    denial = f"{'does' if is_mass else 'do'} not {predicate.plural}"
    denial = f"{verb} not {rest}" if verb in ("is", "are", "can") else denial
    yield f"{noun.plural} {predicate[not is_mass]}", False
    yield f"No {noun.singular} {predicate[not takes_singular(noun, False)]}", False
    yield f"Most {noun.plural} {denial}", True


def test_a_sentence_and_its_pair_agree():
    lines = (DATA / "labels" / "03.tsv").read_text("utf-8").lower().splitlines()
    rows = [line.split("\t") for line in lines if "-n\t" in line]
    # The singular of a name such as `rings` is another word.
    rows = [row for row in rows if concept_forms(row[0]).singular == row[0].replace("_", " ")]
    concepts, draw = sorted({row[0] for row in rows}), random.Random(0)
    parser = Parser.of({}, {}, concepts, SHARED)

    def agrees(concept, feature, key):
        texts, denials = zip(*sentences_of(concept, feature), strict=True)
        pair = parser.concept(concept), key(parser.predicate(feature)[0])
        with suppress(QuantmapError):
            return all(
                (found.concept, key(found.feature), found.negated) == (*pair, negated)
                for found, negated in zip(
                    (read(text, parser) for text in texts), denials, strict=True
                )
            )
        return False

    unlabelled = ["quokka", "wug", "dead_owl", "taxi_in_new_york", "spectacles", "luggage"]
    shared = [(c, f) for f in SHARED for c in (*draw.sample(concepts, 3), draw.choice(unlabelled))]
    assert [pair for pair in shared if not agrees(*pair, str)] == []
    own = draw.sample(
        [(row[0], f) for row in rows for f in " ".join(row[2:]).split() if f not in SHARED], 400
    )
    assert sum(agrees(*pair, wording_key) for pair in own) >= 0.97 * len(own)


def test_reading_imports_nothing_heavy():
    code = """
import sys
from quantmap.language.claims import ClaimReader
from quantmap.language.parsing import Parser
ClaimReader(Parser.of({}, {})).read("Most quokkas in the wild eat the leaves of small shrubs")
print(*{"pandas", "pydantic", "scipy", "spacy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
