"""Tables, vectors and corpora as R, pandas, Excel and taggers write them."""

import io
import json
import pickle
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
import world

import quantmap
from quantmap import QuantmapError
from quantmap.language.inflection import concept_forms
from quantmap.vectors.encoder import Encoder

GRID = {("crab", "digs"): 1, ("crab", "sings"): 0, ("lark", "digs"): 0, ("lark", "sings"): 1}
SETTINGS = [
    ("cls_token", "", [0.2722, 0.7932, 0.1805]),
    ("max_tokens", "", [0.6282, 1.5677, 0.1805]),
    ("mean_tokens", "query: ", [0.521, 1.1102, 0.1558]),
]


def shares(*files, **settings):
    table = quantmap.read_norms(*files, **settings).pairs
    return table.set_index(["concept", "feature"])["share"].to_dict()


@pytest.fixture
def file(tmp_path):
    def write(content, name="file.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("no,concept,digs,sings\n1,crab,1,0\n2,lark,0,1\n", {}),
        ('"concept"\t"digs"\t"sings"\n"1"\t"crab"\t1\t0\n"2"\t"lark"\t0\t1\n', {}),
        (",concept,digs,sings\n0,crab,1,0\n1,lark,0,1\n", {}),
        (
            "trait,crab,lark,All\ndigs,1,0,0.5\nsings,0,1,0.5\nAll,0.5,0.5,0.5\n",
            {"transpose": True},
        ),
        ('concept,digs,sings,remarks\ncrab,all,no,"at low tide,\nmostly"\nlark,no,all,\n', {}),
        ("concept,digs,sings\ncrab,TRUE,FALSE\nlark,FALSE,TRUE\n", {}),
        ("concept,digs,sings\ncrab,7,1\nlark,1,7\n", {"minimum": 1, "maximum": 7}),
        ("concept,digs,sings,hums\ncrab,1,0,-99\nlark,0,1,-99\n", {"missing": [-99]}),
        (
            "cue,said,n\ncrab,digs,9\ncrab,sings,0\nlark,digs,0\nlark,sings,9\n",
            {"concept_column": "cue", "feature_column": "said", "value_column": "n", "maximum": 9},
        ),
    ],
)
def test_each_gives_the_clean_grid(file, text, settings):
    assert shares(file(text), **settings) == GRID


def test_a_workbook_with_a_stale_size_and_a_second_sheet(file):
    grid, buffer = pd.Series(GRID).unstack().rename_axis("concept"), io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        grid.to_excel(writer, sheet_name="final")
        (1 - grid).to_excel(writer, sheet_name="pilot")
    with zipfile.ZipFile(buffer) as old, zipfile.ZipFile(path := file("", "a.xlsx"), "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(b'(?<=<dimension ref=")[^"]*', b"A1:B2", old.read(name)))
    assert shares(path, sheet="final") == GRID
    with pytest.raises(QuantmapError, match="pilot"):
        shares(path)


def test_each_file_has_its_own_scale(file, cli):
    counts = file("concept,feature,count\ncrab,digs,5\nlark,digs,20\n", "counts.csv")
    plain = file("concept,feature,share\nlark,sings,1\n")
    expected = {("crab", "digs"): 0.25, ("lark", "digs"): 1, ("lark", "sings"): 1}
    assert shares({"file": counts, "maximum": 20}, plain) == expected
    assert "0.25" in cli("norms", counts, plain, "--for", counts, "maximum=20", "--tsv").stdout


def test_participants_are_averaged_and_unlisted_pairs_can_be_no(file):
    path = file("concept,feature,rating\ncrab,digs,7\ncrab,digs,4\nlark,sings,7\n")
    assert shares(path, minimum=1, maximum=7, unlisted="no") == GRID | {("crab", "digs"): 0.75}


def test_what_is_ambiguous_is_named(file):
    with pytest.raises(QuantmapError, match=r"(?s)cue.*--concept-column"):
        shares(file("cue,translated,normalized\ncrab,digs,80\nlark,sings,45\n"), maximum=100)
    typed = "concept,feature,quantifier\ncrab,digs,all\ncrab.,sings,no\n"
    norms = quantmap.read_norms(file(typed))
    assert norms.concepts == ["crab"] or "crab." in " ".join(norms.notes())


def test_individuals_may_be_numbered_within_each_kind(file):
    text = "concept,individual,digs,sings\ncrab,1,yes,\ncrab,2,yes,\nlark,1,,yes\nlark,2,,no\n"
    found = shares(file(text))
    assert {pair: s for pair, s in found.items() if s} == {
        ("crab", "digs"): 1,
        ("lark", "sings"): 0.5,
    }


def test_too_many_pairs_are_refused_before_they_are_read(file):
    header = "concept," + ",".join(f"f{n}" for n in range(3000)) + "\n"
    with pytest.raises(QuantmapError, match="limit"):
        shares(file(header + "".join(f"c{n}{',1' * 3000}\n" for n in range(3000))))


def test_frames_and_vectors_in_memory_give_the_files_model(files, tmp_path):
    frame, table = pd.read_csv(files / "sparse.tsv", sep="\t"), world.vectors()
    words, array = list(table), np.array(list(table.values()))
    np.save(tmp_path / "rows.npy", array)
    (tmp_path / "rows.vocab").write_text("\n".join(words))
    answers = [
        quantmap.train(frame, given, "plsr", components=3).predict([("raven", "flies")])["share"][0]
        for given in (files / "vectors.txt", table, (words, array), tmp_path / "rows.npy")
    ]
    assert answers[0] > 0.5 and answers == pytest.approx([answers[0]] * 4, abs=1e-4)
    with pytest.raises(QuantmapError, match="KeyedVectors"):
        quantmap.train(frame, 3)


def test_a_researchers_table(cli, model, model_folder, file):
    typed = pd.DataFrame({"item": [7, 8, 9], "concept": ["Owls", "owl", None]})
    table = model.predict(typed.assign(feature=["have wings", "has_wings", "flies"]))
    assert list(table["item"]) == [7, 8, 9] and list(table["quantifier"]) == ["all", "all", ""]
    assert table["share"][0] == table["share"][1]
    # As joblib sends it to a worker.
    assert (
        pickle.loads(pickle.dumps(model)).predict([("owl", "has_wings")])["share"][0]
        == table["share"][1]
    )

    grid = file("noun,has_wings,has_wheels\nraven,,\ntram,0.5,\n")
    filled = pd.read_csv(
        io.StringIO(cli("predict", grid, "--model", model_folder).stdout), sep="\t"
    )
    assert filled["has_wings"][1] == 0.5 and list(filled["has_wheels"] > 0.2) == [False, True]
    labelled = model.predict([("owl", "flies"), ("raven", "flies")], prefer_labels=True)
    assert list(labelled["source"]) == ["annotated", "predicted"] and labelled["share"][0] == 0.95


def test_files_of_vectors_are_named_for_what_they_are(cli, file):
    assert (
        "2 words, 2 dim"
        in cli("vectors", file("2 2\ncrab 1.0 2.0\nlark 3.0 4.0\n", "a.bin")).stdout
    )
    fasttext = (793712314).to_bytes(4, "little") + bytes(60)
    for content, word in (
        (fasttext, ".vec"),
        (pickle.dumps({}, 4), "gensim"),
        (b"PK\3\4" + bytes(60), "zip"),
    ):
        assert word in cli("vectors", file(content, "a.bin"), code=1).stderr


def test_cutting_an_alphabetical_file_is_reported(cli, files, tmp_path):
    path = world.write_vectors(tmp_path / "sorted.txt", dict(sorted(world.vectors().items())))
    options = "--vocabulary", 5, "--method", "plsr", "--out", tmp_path / "model"
    assert (
        "alphabetical"
        in cli("train", "--norms", files / "sparse.tsv", "--vectors", path, *options).stderr
    )


@pytest.fixture
def counted(cli, file, tmp_path):
    def count(text, format):
        cli("count", file(text, "corpus"), "--format", format, "--out", tmp_path / "counts")
        lines = cli("export", tmp_path / "counts", "--format", "sm").stdout.splitlines()
        return {tuple(line.split()[:2]) for line in lines}

    return count


@pytest.mark.parametrize("tags", ["NNS VBP JJ", "NN2 VVB AJ0"], ids=["Penn", "CLAWS"])
def test_other_tag_sets(counted, tags):
    tokens = zip(("crabs", "dig", "deep"), tags.split(), ("crab", "dig", "deep"), strict=True)
    text = "<s>\n" + "".join("\t".join(token) + "\n" for token in tokens) + "</s>\n"
    assert counted(text, "ukwac") >= {("crab-n", "dig-v"), ("crab-n", "deep-j")}


def test_sentence_ends_and_encodings(counted, cli, file, tmp_path):
    text = "Crabs\tNNS\tcrab\ndig\tVVP\tdig\n.\tSENT\t.\nLarks\tNNS\tlark\nsing\tVVP\tsing\n"
    found = counted(text, "ukwac")
    assert ("lark-n", "sing-v") in found and ("crab-n", "sing-v") not in found
    path = file("<s>\npâté\tNN\tpâté\n</s>\n")
    assert (
        "UTF-8" in cli("count", path, "--format", "ukwac", "--out", tmp_path / "b", code=1).stderr
    )


def test_markup_ligatures_and_inflection(counted):
    body = "Eggs weigh &lt; 9 grams. The lark eats seeds. Cats weigh &gt; 2 kilos."
    body += "\n&lt;gallery&gt;\nFile:dry field.jpg|A hill\n&lt;/gallery&gt;"
    dump = f"<mediawiki><page><ns>0</ns><revision><text>{body}</text></revision></page></mediawiki>"
    found = counted(dump, "mediawiki")
    assert ("lark-n", "seed-n") in found and not {"jpg-n", "field-n"} & {word for word, _ in found}
    found = counted(
        "Ducks lay eggs.\nThe ﬂag isn‘t red.\nWe sell nuts, figs, etc. The lark eats seeds.", "text"
    )
    assert {("duck-n", "lay-v"), ("flag-n", "red-j")} <= found
    assert not {("nut-n", "seed-n"), ("flag-n", "isn-n")} & found
    assert [concept_forms(noun).plural for noun in ("lens", "aardwolf")] == ["lenses", "aardwolves"]


@pytest.mark.slow
def test_an_encoder_follows_its_own_settings(tmp_path, mirror):
    """The numbers are sentence-transformers' for all-MiniLM-L6-v2 with the same settings."""
    try:
        tokenizer, network = Encoder("hf:Xenova/all-MiniLM-L6-v2").files[:2]
    except QuantmapError as error:
        pytest.skip(f"needs the encoder: {error}")
    for number, (pooling, prompt, expected) in enumerate(SETTINGS):
        (folder := tmp_path / str(number) / "pooling").mkdir(parents=True)
        (folder / "config.json").write_text(json.dumps({f"pooling_mode_{pooling}": True}))
        modules = [{"type": "Transformer", "path": ""}, {"type": "Pooling", "path": "pooling"}]
        prompts = {"prompts": {"query": prompt}, "default_prompt_name": "query"}
        (folder.parent / "modules.json").write_text(json.dumps(modules))
        (folder.parent / "config_sentence_transformers.json").write_text(json.dumps(prompts))
        for path in (tokenizer, network):
            (folder.parent / path.name).symlink_to(path)
        assert Encoder(str(folder.parent)).embed(["a small crab"])[0, :3] == pytest.approx(
            expected, abs=1e-3
        )
