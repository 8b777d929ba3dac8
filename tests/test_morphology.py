"""Lemmas, number and the wording of statements."""

import shutil
import subprocess
import sys

import pytest

from quantmap.corpus.tagger import Cue, look_up
from quantmap.files import fingerprints
from quantmap.language import lookup, morphology, noun_lists
from quantmap.language.inflection import article, concept_forms, noun_forms, predicate_forms
from quantmap.language.names import fold_accents, with_modifier
from quantmap.language.statements import how_many, statement
from quantmap.language.word_table import SEARCHES_BEFORE_PARSING, WordTable
from quantmap.quantifiers.scale import QUANTIFIERS


@pytest.mark.parametrize(
    ("concept", "feature", "sentence"),
    [
        ("kouprey", "a_mammal", "All koupreys are mammals"),
        ("bear", "is_brown", "Some bears are brown"),
        ("snail", "flies", "No snail flies"),
        ("ox", "an_animal", "No ox is an animal"),
        ("mouse_(computer)", "has_buttons", "Most mice (computer) have buttons"),
        ("scissors", "made_of_wood", "No scissors are made of wood"),
        ("rice", "a_food", "All rice is food"),
        ("onions", "eg_-_spanish", "Some onions are of the “spanish” kind"),
        ("shirt", "clothing", "All shirts are clothing"),
        ("lion", "lives_in_Africa", "Most lions live in Africa"),
        ("fork", "a_utensil", "No fork is a utensil"),
        ("toad", "a_relative_of_frogs", "All toads are relatives of frogs"),
        ("willow", "branches_droop_down", "Most willows have branches that droop down"),
        ("sheep", "a_baby_is_a_lamb", "All sheep are called lambs when young"),
        ("car", "different_colours", "All cars come in different colours"),
        ("aircraft", "flies", "All aircraft fly"),
        ("cat", "grooms_itself", "All cats groom themselves"),
        ("snake", "sheds_its_skin", "All snakes shed their skin"),
        ("emu", "cannot_fly", "All emus cannot fly"),
        ("equipment", "is_heavy", "Some equipment is heavy"),
        ("hand_luggage", "is_heavy", "Little hand luggage is heavy"),
        ("stoneware", "breaks", "Most stoneware breaks"),
        ("bravery", "is_rare", "All bravery is rare"),
        ("measles", "spreads", "Most measles spreads"),
        ("cheeses", "is_blue", "Some cheeses are blue"),
        ("ketchup", "a_sauce", "All ketchup is a sauce"),
        ("dip", "a_sauce", "Some dips are sauces"),
        ("junk_(boat)", "floats", "Most junks (boat) float"),
        ("drawers_(underwear)", "flies", "No drawers (underwear) fly"),
        ("jacks-in-the-box", "a_toy", "No jack-in-the-box is a toy"),
        ("spectacles", "has_lenses", "No spectacles have lenses"),
        ("cattle", "flies", "No cattle fly"),
        ("daddy_longlegs", "has_legs", "No daddy longlegs has legs"),
        ("daddy_longlegs", "has_legs", "All daddy longlegs have legs"),
        ("species", "is_immortal", "No species is immortal"),
        ("goldfish", "has_fins", "All goldfish have fins"),
        ("dove", "symbol_of_peace", "Some doves are symbols of peace"),
        ("eagle", "emblem_of_power", "No eagle is an emblem of power"),
        ("lion", "king_of_the_jungle", "No lion is king of the jungle"),
        ("rock", "an_inanimate", "All rocks are inanimate"),
        ("fern", "photosynthesises", "All ferns photosynthesise"),
        ("mushroom", "photosynthesize", "No mushroom photosynthesizes"),
    ],
)
def test_statements(concept, feature, sentence):
    word = sentence.split()[0].lower()
    quantifier = QUANTIFIERS.index("few" if word == "little" else word)
    assert statement(quantifier, concept_forms(concept), predicate_forms(feature)) == sentence


def test_a_mass_noun_is_asked_about_with_much():
    shiny = predicate_forms("is_shiny")
    assert how_many(concept_forms("silverware"), shiny) == "how much silverware is shiny"
    assert how_many(concept_forms("tongs"), shiny) == "how many tongs are shiny"


@pytest.mark.parametrize(
    "pair",
    """cactus/cacti, larva/larvae, ox/oxen, person/people, child/children, leaf/leaves, lens/lenses,
    bus/buses, tuba/tubas, human/humans, caiman/caimans, snowman/snowmen, aardwolf/aardwolves,
    woodlouse/woodlice, blouse/blouses, mongoose/mongooses, emu/emus, kiwi/kiwis, quiche/quiches,
    smoothie/smoothies, axolotl/axolotls, platypus/platypuses, participant/participants,
    movie/movies, opera/operas, volcano/volcanoes, wug/wugs, blicky/blickies, éclair/éclairs,
    T-shirt/T-shirts, walkie-talkie/walkie-talkies, yo-yo/yo-yos, jack-in-the-box/jacks-in-the-box,
    mother-in-law/mothers-in-law, man-of-war/men-of-war, runner-up/runners-up, pin-up/pin-ups,
    passer-by/passers-by, forget-me-not/forget-me-nots, good-for-nothing/good-for-nothings,
    wine glass/wine glasses, bird of prey/birds of prey, bay leaf/bay leaves, DVD/DVDs,
    Iraqi/Iraqis, Zulu/Zulus""".split(","),
)
def test_either_form_of_a_noun_gives_both(pair):
    forms = tuple(pair.strip().split("/"))
    assert noun_forms(forms[0]) == noun_forms(forms[1]) == forms


@pytest.mark.parametrize(
    "noun",
    """scissors pliers spectacles jeans tweezers sunglasses species series sheep reindeer lionfish
    aircraft molasses genetics cookware""".split(),
)
def test_some_nouns_have_one_form(noun):
    assert noun_forms(noun) == (noun, noun)


def test_a_plural_may_be_marked_at_the_end_of_a_compound():
    assert noun_forms("sister-in-laws").singular == "sister-in-law"


@pytest.mark.parametrize("text", ["", " ", "-", "--", "s", "a-", "-s", "4", "a\tb", "\udc80", "猫"])
def test_what_is_no_word_is_passed_through(text):
    assert noun_forms(text).singular == text


def test_no_noun_is_listed_as_two_kinds():
    assert not noun_lists.invariants().keys() & {*noun_lists.plurals(), *noun_lists.singulars()}


@pytest.mark.parametrize(
    "phrase",
    ["a honeybee", "an hour", "a ewe", "a ukulele", "an udder", "an unmanned craft", "an éclair"],
)
def test_the_article_goes_by_sound(phrase):
    assert article(phrase.partition(" ")[2]) == phrase


def test_lemmas_and_tags():
    assert morphology.lemmas("leaves") == {"NOUN": ("leaf", "leave"), "VERB": ("leave",)}
    assert morphology.lemmas("went") == {"VERB": ("go",)} and not morphology.lemmas("wug")
    verbs = [morphology.inflect(verb, "VBZ") for verb in ("be", "have", "go", "fly", "buzz", "lay")]
    assert verbs == ["is", "has", "goes", "flies", "buzzes", "lays"]
    tags = morphology.usual_tags()
    assert (tags.get("the"), tags.get("wug", "?"), "Paris" in tags) == ("DT", "?", True)


def test_the_tagger_joins_plurals_to_singulars_but_spares_nouns_that_have_none():
    words = ("games", "cacti", "pliers", "glasses")
    found = [look_up(word, False).readings[Cue.NOUN] for word in words]
    assert found == ["game-n", "cactus-n", "pliers-n", "glasses-n"]


@pytest.mark.parametrize("path", sorted(morphology.FOLDER.glob("*.tsv")), ids=lambda p: p.name)
def test_searching_a_table_finds_what_parsing_it_does(path):
    rows = dict(line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    words = list(rows)
    assert words == sorted(words)
    sample = [*words[:: len(words) // 300 + 1], words[-1]]
    sample += [*(f"{word}q" for word in sample), "", "\U0010ffff"]
    table = WordTable(path)
    for _ in range(SEARCHES_BEFORE_PARSING // len(sample) + 2):
        assert [table.get(word) for word in sample] == [rows.get(word) for word in sample]


def test_a_look_up_loads_no_library():
    code = (
        "import sys; before = set(sys.modules);"
        "from quantmap.language.inflection import noun_forms; noun_forms('geese');"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"quantmap"}
    assert "importlib.metadata" not in loaded


def test_names():
    assert fold_accents("crème brûlée, jalapeño, 한글") == "creme brulee, jalapeno, 한글"
    assert with_modifier("dead", "owl") == "dead_owl"
    assert with_modifier("in_new_york", "taxi") == "taxi_in_new_york"


def test_a_name_reaches_a_word_without_its_accents():
    assert lookup.match("soufflés", {"souffle-n": 0}, None, 0).word == "souffle-n"
    assert lookup.match("pâté", {"pate": 0, "pâté": 1}, None, 0).word == "pâté"


@pytest.mark.parametrize(
    ("module", "data", "matters"),
    [
        ("corpus/tagger.py", "morphology/tags.tsv", True),
        ("language/inflection.py", "morphology/nouns.txt", True),
        ("language/rewording.py", "synonyms.txt", True),
        ("corpus/tagger.py", "morphology/NOTICE.md", False),
        ("corpus/tagger.py", "synonyms.txt", False),
    ],
)
def test_a_key_covers_the_data_that_the_code_reads(tmp_path, monkeypatch, module, data, matters):
    copy, skipped = tmp_path / "quantmap", shutil.ignore_patterns("english", "__pycache__")
    shutil.copytree(fingerprints.PACKAGE, copy, ignore=skipped)
    monkeypatch.setattr(fingerprints, "PACKAGE", copy)
    monkeypatch.setattr(fingerprints, "_own_module", fingerprints._own_module.__wrapped__)
    prints = fingerprints.Fingerprints(tmp_path / "memo")
    before = prints.of_code(copy / module)[0]
    with (copy / "data" / data).open("a") as file:
        file.write("zzz\tNN\n")
    assert (prints.of_code(copy / module)[0] != before) == matters
