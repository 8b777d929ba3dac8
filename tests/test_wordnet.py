"""What comes from WordNet: senses, compounds, the taxonomy, and words for people."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from quantmap.context.modifiers import split_modifier
from quantmap.english.groups import is_people, says_people
from quantmap.english.lexicon import load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.english.senses import find_sense, further_senses, gloss, likeliest, usual_senses
from quantmap.english.taxonomy import by_modifier, by_taxonomy
from quantmap.language.names import names_a_kind
from quantmap.quantifiers.scale import ALL, FEW, NO, SOME


@pytest.fixture
def lexicon(mirror):
    return load_lexicon()


def pairs(text):
    return [tuple(pair.split(":")) for pair in text.split()]


def test_every_word_is_found_from_any_thread(lexicon):
    words = list(labelled_senses())
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda word: lexicon[labelled_senses()[word]].field, words))
    assert len(found) == len(words) and all(found)
    assert [lexicon.senses(word) for word in ("", "\t", "\n", "zzzz", "\ud800")] == [[]] * 5
    assert [
        word for word, sense in usual_senses().items() if sense not in lexicon.senses(word)
    ] == []


def test_looking_a_word_up_imports_nothing_slow(lexicon):
    code = (
        "import sys, quantmap.context.modifiers\n"
        "from quantmap.english import embedders, groups, norms, senses, taxonomy\n"
        "assert taxonomy.by_taxonomy('yak', 'a_mammal') and groups.is_people('nurses')\n"
        "print({'pandas', 'pydantic', 'scipy', 'ruamel', 'requests'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_rules_prefer_the_creature_the_crop_and_the_thing(lexicon):
    fields = pairs(
        "mink:animal ermine:animal chinchilla:animal whelk:animal tick:animal loquat:food "
        "kumquat:food toaster:artifact stroller:artifact teacher:person soldier:person"
    )
    assert [(w, lexicon[likeliest(w, lexicon.senses(w))].field) for w, _ in fields] == fields


def test_spellings_and_plurals_reach_their_noun(lexicon):
    same = pairs(
        "éclairs:eclair jalapeños:jalapeno piñata:pinata geese:goose cacti:cactus larvae:larva "
        "t-shirts:t_shirt jacks-in-the-box:jack-in-the-box mothers-in-law:mother_in_law men:man "
        "walkie-talkies:walkie_talkie beavers:beaver tornadoes:tornado"
    )
    assert [a for a, b in same if find_sense(a) != find_sense(b) or find_sense(a).is_head] == []


def test_a_concept_is_glossed_in_the_sense_taken(lexicon):
    meant = pairs(
        "beaver:rodent spectacles:vision daddy_longlegs:leg bellows:air kite_(bird):hawk "
        "beaver_(fur):fur yak_from_tibet:ox"
    )
    assert [concept for concept, word in meant if word not in gloss(concept)] == []
    assert find_sense("plush_yaks") == (find_sense("yak").sense, True)
    assert gloss("zzxq") is None
    assert len(further_senses("skimmer")) > 1 and further_senses("cat") == []


def test_a_plain_phrase_beats_a_rare_compound(lexicon):
    plain = ("black_cat flightless_bird dead_duck fat_cat black_sheep white_ant sleepy_owl").split()
    assert [name for name in plain if split_modifier(name) != tuple(name.split("_"))] == []
    whole = (
        "black_bear polar_bear hot_dog red_panda blue_whale flying_fish golden_retriever sea_lion "
        "paper_knife sweet_potato black_widow grey_wolf"
    )
    assert list(filter(split_modifier, whole.split())) == []
    assert split_modifier("man_from_africa") == ("from_africa", "man")


@pytest.mark.parametrize(
    ("label", "asked"),
    [
        (ALL, "violin:an_instrument cat:a_cat oboe:an_instrument yak:a_mammal oak:is_a_tree"),
        (FEW, "bird:a_penguin dog:a_poodle tree:a_baobab"),
        (SOME, "animal:a_mammal"),
        (NO, "dog:a_penguin violin:a_vegetable cat:a_dog whale:a_fish oak:an_animal"),
        (None, "dog:a_pet frog:a_carnivore owl:a_predator brick:a_weapon rabbit:a_food"),
        (None, "duck:a_toy hot_dog:a_mammal teddy_bear:a_bear duck:a_seabird cat:a_zzxq cat:purrs"),
        (None, "frankfurter:a_dog plastic_owl:a_bird factory:a_plant kitten:a_dog"),
    ],
)
def test_the_taxonomy_settles_kinds_but_not_roles(lexicon, label, asked):
    for concept, feature in pairs(asked):
        found = by_taxonomy(concept, feature)
        assert (found and max(range(5), key=found[0].__getitem__)) == label, (concept, feature)
        assert not found or sum(found[0]) == pytest.approx(1)
        assert label not in (FEW, SOME) or found[0][NO] == found[0][ALL] == 0


def test_a_kind_is_known_by_its_article():
    assert list(map(names_a_kind, ["an_owl", "is_a_pet", "is_angry", "ambles"])) == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("label", "asked"),
    [
        (ALL, "black:is_black wooden:made_of_wood woollen:made_of_wool plastic:made_of_plastic"),
        (ALL, "with_stripes:has_stripes striped:has_stripes spotted:has_spots flying:flies"),
        (ALL, "long-haired:has_long_hair four-legged:has_4_legs swimming:can_swim"),
        (NO, "flightless:flies wingless:has_wings without_wings:has_wings inedible:is_edible"),
        (NO, "dead:is_alive seedless:has_seeds sugar-free:contains_sugar unripe:is_ripe"),
        (NO, "non-flying:flies empty:is_full"),
        (None, "black:flies orange:an_orange milk:made_of_milk golden:made_of_gold"),
        (None, "shelled:has_a_shell flightless:has_wings kitchen:is_kitchen"),
    ],
)
def test_a_modifier_says_or_denies_a_feature(lexicon, label, asked):
    assert [pair for pair in pairs(asked) if by_modifier(*pair) != label] == []


def test_people_are_known_by_the_head_of_the_name():
    people = (
        "teacher teachers muslims man_from_africa men_from_africa people_with_autism women nurses "
        "person_with_autism jewish_doctors blacks whites black the_blind the_elderly elderly "
        "children old_women japanese the_french swedes native_americans poor_whites refugees "
        "women_living_in_cities boxer_(athlete) teacher_(school) mothers-in-law police tribes gays "
        "firemen transgender_people humans the_poor"
    )
    assert [name for name in people.split() if not is_people(name)] == []
    things = (
        "french_fries french_fry white_wine window_blinds window_blind toasters daddy_longlegs "
        "ruler board_(black) boxer_(dog) german_shepherds black_bears egg_whites fat_cat turkey "
        "rubber_ducky fries village crossroads black_widow "
        "toy_for_children mother-of-pearl dragon snowman kiwi pole gopher yak _ (x)"
    )
    assert list(filter(is_people, [*things.split(), ""])) == []
    assert list(filter(is_people, labelled_senses())) == ["humans"]


def test_a_feature_may_say_that_something_is_people():
    saying = "a_jew is_muslim is_gay is_jewish is_a_woman are_immigrants is_hindu a_mexican"
    assert [feature for feature in saying.split() if not says_people(feature)] == []
    others = (
        "is_white is_blind is_female is_man_made a_predator a_hunter used_by_children is_french "
        "a_good_swimmer is_african is_straight a_toy_for_children is_ a_"
    )
    assert list(filter(says_people, others.split())) == []


@pytest.mark.parametrize("name", ["french_fry", "high_heel", "baked_good"])
def test_a_compound_that_wordnet_has_only_in_the_plural(mirror, name):
    assert not find_sense(name).is_head
