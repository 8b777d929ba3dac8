"""Features to English, and back."""

from dataclasses import replace

import pytest

from quantmap import QuantmapError
from quantmap.language.inflection import concept_forms, predicate_forms
from quantmap.language.parsing import Parser
from quantmap.language.quantifying import ParsedSentence
from quantmap.language.statements import statement
from quantmap.quantifiers.scale import ALL, NO, QUANTIFIERS, SOME

READER = Parser.of(
    {name: concept_forms(name) for name in ("cat", "mouse", "bat_(animal)", "scissors")},
    {name: predicate_forms(name) for name in ("flies", "a_mammal", "has_a_tail", "made_of_metal")},
)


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
    ],
)
def test_statements(concept, feature, sentence):
    quantifier = QUANTIFIERS.index(sentence.split()[0].lower())
    assert statement(quantifier, concept_forms(concept), predicate_forms(feature)) == sentence


@pytest.mark.parametrize(
    ("sentence", "reading"),
    [
        ("Mosquitoes carry malaria.", ParsedSentence("mosquito", "carries_malaria")),
        ("Mosquitoes are insects", ParsedSentence("mosquito", "an_insect")),
        ("The kouprey is a mammal", ParsedSentence("kouprey", "a_mammal")),
        ("A cat doesn’t fly", ParsedSentence("cat", "flies", negated=True)),
        ("MICE CAN'T FLY!", ParsedSentence("mouse", "flies", negated=True)),
        ("Cats have no tails", ParsedSentence("cat", "has_a_tail", negated=True)),
        ("Polar bears eat fish", ParsedSentence("polar_bear", "eats_fish")),
        ("Geese are not black", ParsedSentence("goose", "is_black", negated=True)),
        ("Scissors are made of metal", ParsedSentence("scissors", "made_of_metal")),
        ("Bats (animal) fly", ParsedSentence("bat_(animal)", "flies")),
        ("No snail flies", ParsedSentence("snail", "flies", quantifier=NO)),
        ("Not all cats fly", ParsedSentence("cat", "flies", quantifier=ALL, denied=True)),
        ("Some of the cats do not fly", ParsedSentence("cat", "flies", True, SOME)),
        ("This kouprey is a mammal", ParsedSentence("kouprey", "a_mammal", individual=True)),
    ],
)
def test_reading(sentence, reading):
    assert replace(READER.read(sentence), stated=None, notes=()) == reading


@pytest.mark.parametrize(
    ("sentence", "stated", "negated"),
    [
        ("Cats usually fly", "most", False),
        ("Cats rarely fly", "few", False),
        ("Cats never fly", "no", True),
        ("Cats sometimes do not fly", "some", True),
        ("Cats always fly", "all", False),
    ],
)
def test_adverbs_are_quantifiers(sentence, stated, negated):
    found = READER.read(sentence)
    assert (found.feature, found.stated, found.negated) == ("flies", stated, negated)


@pytest.mark.parametrize(
    "sentence",
    ["", "cats", "It rains", "Do cats fly?", "Cats and dogs fly", "Only cats fly",
     "Cats chased mice", "Cats are", "Many cats fly", "Cats fly. Dogs bark."],
)  # fmt: skip
def test_what_cannot_be_read_is_refused(sentence):
    with pytest.raises(QuantmapError, match="cannot read"):
        READER.read(sentence)
