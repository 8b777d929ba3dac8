"""Running text as people have it: with citations, from a PDF, in Markdown, quoted, or an e-book."""

import gzip
import logging
from itertools import count, islice

import pytest

from quantmap import QuantmapError
from quantmap.corpus import ebooks, markdown, sentences
from quantmap.corpus.omissions import Omissions
from quantmap.corpus.passages import passages
from quantmap.language import dependencies
from quantmap.language.claims import ClaimReader
from quantmap.language.parsing import Parser

needs_spacy = pytest.mark.skipif(
    not dependencies.is_installed(), reason="needs spaCy and its English model"
)


@pytest.fixture
def read(tmp_path):
    def run(text, name="text.txt"):
        data = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return list(sentences.read_sentences(tmp_path / name, "utf-8"))

    return run


@pytest.fixture
def said(caplog, monkeypatch):
    """The command line stops the log from propagating, so it is heard at its source."""
    monkeypatch.setattr(sentences.log, "handlers", [caplog.handler])
    monkeypatch.setattr(sentences.log, "propagate", False)
    caplog.set_level(logging.WARNING, sentences.log.name)
    return lambda: "\n".join(caplog.messages)


@pytest.mark.parametrize(
    "ending",
    [
        ".[7]",
        ".[7][8]",
        " [7, 9–11].",
        ".[b]",
        ".[note 2]",
        ".[citation needed]",
        ".[7]: 112",
        ".[^roots]",
        " [@lee2001, p. 3].",
        ".7",
        ".7,8",
        "7.",
        ".¹²",
        "³.",
        ".†",
        " (Lee 2001).",
        " (see Lee et al., 2001a; van Dam & Ng, 1998, p. 4).",
    ],
)
def test_citation_marks_are_left_out_and_counted(read, said, ending):
    found = read(f"Oaks are trees.\nGoats have horns{ending} Crabs have claws.")
    assert found == [(1, "Oaks are trees."), (2, "Goats have horns."), (2, "Crabs have claws.")]
    assert f"left out citation marks ({1 + ('][' in ending)}, from line 2)" in said()


@pytest.mark.parametrize(
    "sentence",
    [
        "Ponds cover 2.5 km² or 10³ acres.",
        "Eggs contain vitamin B12.",
        "Phones play mp3.",
        "Crabs (see Fig.3 Left) have 10 legs.",
        "Goats [and sheep] have horns (in 2001, two).",
        "Birds' wings aren't arms.",
        'Sailors call "killer" whales "orcas".',
        'Children shout "Stop!" when they play.',
        "Rooms measure 3 * 4 metres in plan_b.",
    ],
)
def test_what_only_looks_like_a_mark_stays(read, said, sentence):
    assert read(sentence) == [(1, sentence)] and not said()


def test_lines_are_right_after_a_citation_that_spans_them(read):
    text = "Goats (Lee et al.\n2001; Ng\n1999) climb.[1] Crabs\n[2] swim.[3]Oaks grow."
    assert read(text) == [(1, "Goats climb."), (3, "Crabs swim."), (4, "Oaks grow.")]


@pytest.mark.parametrize(
    ("typeset", "meant"),
    [
        ("whis-\nkers", "whiskers"),
        ("whis- \r\n  kers", "whiskers"),
        ("whis- kers", "whiskers"),
        ("whis\xad\nkers", "whiskers"),
        ("whis\u2010\nkers", "whiskers"),
        ("whis-\n\n\fkers", "whiskers"),
        ("WHIS-\nKERS", "WHISKERS"),
        ("car-\npets", "carpets"),
        ("biolumi-\nnescent", "bioluminescent"),
        ("well-\nknown", "well-known"),
        ("long-\nlegged", "long-legged"),
        ("black-\nand-white", "black-and-white"),
        ("sub-\nSaharan", "sub-Saharan"),
        ("8-\nlegged", "8-legged"),
        ("short-\nand long-haired", "short- and long-haired"),
        ("pens- some", "pens- some"),
        ("ﬂuﬀy ﬁns", "fluffy fins"),
        ("whis\xadkers\u200b\u200e", "whiskers"),
        ("long\xa0tails", "long tails"),
        ("cafe\u0301s &amp; bars", "cafés & bars"),
        ("\x1b[1;31mred\x1b(B\x1b[m\x1b[K", "red"),
        ("\x1b]8;;file.txt\x1b\\links\x1b]8;;\x1b\\", "links"),
        ("_very_ **long**", "very long"),
    ],
)
def test_words_are_whole(read, typeset, meant):
    last = 1 + typeset.count("\n")
    found = read(f"We saw {typeset} there. Oaks grow.")
    assert found == [(1, f"We saw {meant} there."), (last, "Oaks grow.")]


def test_a_sentence_runs_over_a_page_and_a_narrow_column(read, said):
    text = "Goats have\n\n14\n\fhorns. Crabs in\nNorway have\n10\nlegs."
    assert read(text) == [(1, "Goats have horns."), (4, "Crabs in Norway have 10 legs.")]
    assert "page numbers (1, from line 3)" in said()


def test_items_and_quoted_mail_in_plain_text(read):
    text = "• goats climb\n- crabs swim\n1. Oaks grow\n2. Bats fly\n\n> > Cows eat\n> > grass."
    expected = ["goats climb", "crabs swim", "Oaks grow", "Bats fly"]
    assert read(text) == [*enumerate(expected, 1), (6, "Cows eat grass.")]


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»", "„“", "()"])
def test_sentences_are_split_inside_quotation_marks(read, marks):
    found = read(f"{marks[0]}Goats climb. Crabs don't\nfly. Oaks grow.{marks[1]} Bats fly.")
    assert found == [
        (1, "Goats climb."),
        (1, "Crabs don't fly."),
        (2, "Oaks grow."),
        (2, "Bats fly."),
    ]


def test_speech_is_cut_from_its_frame(read):
    found = read('Ann said,\n"Goats climb. Crabs swim." "Do oaks fly?", he asked.')
    assert found[:3] == [(1, "Ann said,"), (2, "Goats climb."), (2, "Crabs swim.")]
    assert found[3:] == [(2, "Do oaks fly?"), (2, "he asked.")]
    found = read('"Goats climb,"\nsaid old Tom. "Most crabs," he said, "have claws."')
    assert found[:2] == [(1, "Goats climb,"), (2, "said old Tom.")]
    assert found[2:] == [(2, '"Most crabs," he said, "have claws."')]
    assert read('"Goats climb!" he cried.') == [(1, "Goats climb!"), (1, "he cried.")]


def test_a_line_longer_than_the_splitter_takes_loses_nothing(read):
    expected = [f"Goats have {number} horns." for number in range(1500)]
    assert [sentence for _, sentence in read(f'"{" ".join(expected)}"')] == expected


PAGE = """\
---
title: Pigs fly
---
## Farm *life*

[Goats](goats.md "a
title") have **horns**.<sup>3</sup> Crabs have `two
claws`. ![Pigs fly.](pig.png) Oaks
grow ~~wings and~~ [leaves][tree].[^1]

```python
Pigs fly.
```

> - Cows eat
>   grass.
> - hens lay eggs

| kind | fact |
|---|---|
| bat | Bats fly. |

<!-- Pigs fly. -->

[tree]: trees.md

[^1]: Pines have needles.
"""


@pytest.mark.parametrize("name", ["page.md", "page.Rmd", "page.markdown.gz"])
def test_markdown(read, said, name):
    assert read(PAGE, name) == [
        (4, "Farm life"),
        (6, "Goats have horns."),
        (7, "Crabs have two claws."),
        (8, "Oaks grow leaves."),
        (15, "Cows eat grass."),
        (17, "hens lay eggs"),
        (19, "kind"),
        (19, "fact"),
        (21, "bat"),
        (21, "Bats fly."),
        (27, "Pines have needles."),
    ]
    assert set(said().partition("left out ")[2].split("; ")) == {
        "lines of front matter (3, from line 1)",
        "citation marks (2, from line 7)",
        "images (1, from line 8)",
        "struck-out passages (1, from line 9)",
        "lines of code (3, from line 11)",
        "lines of HTML (1, from line 23)",
    }


def test_markdown_by_another_name_is_pointed_out(read, said):
    assert read("    Goats climb.\nSee [goats](goats.md).")[0] == (1, "Goats climb.")
    assert "if it is Markdown, name it .md" in said()


def test_markdown_has_a_limit(read, monkeypatch):
    monkeypatch.setattr(markdown, "LARGEST", 30)
    with pytest.raises(QuantmapError, match=r"line 3: .* at most 30 characters"):
        read("Goats climb.\n" * 5, "page.md")


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK FARMS ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK FARMS ***",
        ),
        ("***START OF THIS PROJECT GUTENBERG EBOOK FARMS***", "End of Project Gutenberg's Farms"),
        ("*END*THE SMALL PRINT! FOR ETEXTS*END*", "End of the Project Gutenberg Etext of Farms"),
    ],
)
def test_only_the_books_are_read(read, said, start, end):
    book = f"Readers pay nothing.\n\n{start}\nGoats climb.\n{end}\nDonors give money.\n"
    assert read(book * 2) == [(4, "Goats climb."), (10, "Goats climb.")]
    assert "header and licence (8, from line 1)" in said()


def test_a_book_whose_header_was_removed(read):
    text = "Goats climb.\n*** END OF THE PROJECT GUTENBERG EBOOK FARMS ***\nDonors give money."
    assert read(text) == [(1, "Goats climb.")]


def test_plain_text_is_a_stream():
    endless, omissions = ((number, "goats climb and") for number in count(1)), Omissions()
    first, second = islice(passages(ebooks.without_licence(endless, omissions), omissions), 2)
    assert second.numbers[0] == first.numbers[-1] + 1


@needs_spacy
def test_quotation_marks_are_no_part_of_a_pair(read):
    text = """
        "Goats have horns," she said. "Do crabs have wings?" he asked. Cats like "tuna".
        Cows eat ‘grass’. «Crabs have claws», he said. 'Oaks have leaves,' said Ann.
    """
    found = dependencies.read_long(Parser.of({}, {}), [sentence for _, sentence in read(text)])
    assert [
        (f.concept, f.feature) for rows in found if not isinstance(rows, str) for f in rows
    ] == [
        ("goat", "has_horns"),
        ("cat", "likes_tuna"),
        ("cow", "eats_grass"),
        ("crab", "has_claws"),
        ("oak", "has_leaves"),
    ]


def test_colours_do_not_hide_markdown(read):
    text = "\x1b[2m```\x1b[0m\nPigs fly.\n\x1b[2m```\x1b[0m\n\x1b[32mGoats\x1b[0m climb."
    assert read(text, "page.md") == [(4, "Goats climb.")]


def test_a_nul_is_named_with_its_line(read):
    with pytest.raises(QuantmapError, match="line 2: a NUL character"):
        read("Goats climb.\nCrabs swim.\0")


KNOWN = Parser.of(
    {}, {}, (), "flies swims has_wings has_legs has_a_tail is_black eats_plants eats_fish".split()
)


@needs_spacy
@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        ("Goats have horns and crabs have claws.", "Goats have horns|Crabs have claws"),
        ("Oaks are trees; pines have needles.", "Oaks are trees|Pines have needles"),
        ("Bats have fur, and they hunt at night.", "Bats have fur|Bats hunt at night"),
        ("Most geese have wings and are white.", "Most geese have wings|Most geese are white"),
        ("No pigs fly, but most bats do.", "No pigs fly|Most bats fly"),
        ("Cats and dogs have tails.", "Cats have tails|Dogs have tails"),
        ("Crabs have legs, claws and eyes.", "Crabs have legs|Crabs have claws|Crabs have eyes"),
        ("Worms have neither legs nor wings.", "Worms lack legs|Worms lack wings"),
        ("Neither pigs nor cows have wings.", "No pigs have wings|No cows have wings"),
        ("Unlike bats, pigs do not fly.", "Pigs do not fly"),
        ("Emus, which are birds, have wings.", "Emus have wings"),
        ("Goats hardly ever swim.", "Goats hardly ever swim"),
        ("Quite a few goats are black.", "Quite a few goats are black"),
        ("Ferns photosynthesize.", "Ferns photosynthesize"),
        ("Ducks will swim.", "Ducks swim"),
    ],
)
def test_running_text_is_read_as_its_simple_clauses_are(sentence, clauses):
    simple = [ClaimReader(KNOWN).read(clause).pair for clause in clauses.split("|")]
    assert dependencies.read_long(KNOWN, [sentence]) == [simple]


@needs_spacy
@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("It is a myth that pigs fly.", "reported"),
        ("Some people think pigs have wings.", "second clause"),
        ("Pigs fly, people say.", "second clause"),
        ("Pigs fly, but that is a myth.", "conjunction"),
        ("If pigs fly, cows swim.", "condition"),
        ("Pigs swim and cows fly if they are hungry.", "conjunction"),
        ("Do pigs have wings?", "not a statement"),
        ("Only male deer have antlers.", "restriction"),
        ("Pigs no longer swim.", "change over time"),
        ("Ducks must have wings.", "modal"),
        ("Zebras are black and white.", "conjunction"),
        ("Most crabs eat plants and fish.", "conjunction"),
        ("Cats and dogs are enemies.", "conjunction"),
        ("Few cats have wings and tails.", "conjunction"),
        ("Cats do not have wings and tails.", "conjunction"),
        ("Pigs do not eat meat and have wings.", "conjunction"),
        ("Bats eat moths and fruit flies.", "conjunction"),
        ("Cats eat birds and insects like moths.", "conjunction"),
        ("Plants absorb and release water.", "conjunction"),
        ("Dogs are barking.", "event"),
        ("So was the dog.", "past"),
        ("I'll go.", "particular"),
        ("Ann has a tail.", "particular"),
        ("Some of the guests are late.", "particular"),
    ],
)
def test_what_is_not_asserted_of_a_kind_is_passed_over(sentence, reason):
    (found,) = dependencies.read_long(KNOWN, [sentence])
    assert isinstance(found, str) and reason in found
