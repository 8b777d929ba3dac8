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
from quantmap.sheets.questions import read_questions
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


def notes(*files, **settings):
    return "\n".join(quantmap.read_norms(*files, **settings).notes())


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("{},rating\n{}1\n{}0\n{}0\n{}1\n{}None\n", {}),
        ("{},said\n{}yes\n{}no\n{}no\n{}yes\n{}None\n", {}),
        ("{},rating,keys\n{}1,None\n{}0,None\n{}0,None\n{}1,None\n{}None,None\n", {}),
        (
            "{},slid,rt\n{}7,2\n{}1,2\n{}1,2\n{}7,2\n{}None,None\n",
            {"value_column": "slid", "minimum": 1, "maximum": 7},
        ),
    ],
)
def test_none_among_numbers_is_a_skipped_trial(file, text, settings):
    path = file(
        text.format("concept,feature", *(f"{c},{f}," for c, f in [*GRID, ("lark", "hums")]))
    )
    assert shares(path, **settings) == GRID
    assert "(first: line 6), is read as no answer" in notes(path, **settings)


def test_none_among_quantifiers_is_no(file):
    path = file("concept,digs,sings\ncrab,all,none\nlark,None,all\n")
    assert shares(path) == GRID and "None" not in notes(path)
    path = file("concept,digs,sings\ncrab,all,no\nlark,None,all\n")
    assert shares(path) == GRID and "--missing none" in notes(path)
    assert ("lark", "digs") not in shares(path, missing=["none"])


@pytest.mark.parametrize(
    "headings",
    [
        "word,digs.mean,digs.SD,sings.mean,sings.SD",
        "word,mean_digs,sd_digs,mean_sings,sd_sings",
        "word,Digs (M),Digs (SE),Sings (M),Sings (SE)",
        "word,digsMn,digsStdDev,singsMn,singsStdDev",
        "word,digs,digs variance,sings,N sings",
        "word,digs,SD,sings,SD.1",
        "word,digs avg,Standard error,sings avg,Standard error",
        "word,digs_mean,digs_95%_CI_low,sings_mean,sings_count",
        "word,digs,dig_sem,sings,sing_sem",
        "word,DIGS,,SINGS,\n,M,SD,M,SD",
        "Our ratings\n,digs,,sings\nword,Mean,N,Mean,N",
        ",digs,digs,sings,sings\n,mean,std,mean,std\nword,,,,",
        ",mean,sd,mean,sd\nword,digs,digs,sings,sings",
    ],
)
def test_statistics_beside_the_means_are_no_features(file, headings):
    path = file(f"{headings}\ncrab,1,0.5,0,0.5\nlark,0,0.5,1,30\n")
    assert shares(path) == GRID and "taken for statistics" in notes(path)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (
            "word,letters,digs_m,digs_sd,sings_m,Mean_age\ncrab,4,1,0,0,31\nlark,4,0,0,1,29\n",
            "letters, Mean_age",
        ),
        ("feature,crab,lark\ndigs_mean,1,0\ndigs_sd,0.5,0.5\nsings_mean,0,1\n", "digs_sd"),
        ("concept,digs,sings\ncrab,1,0\nlark,0,1\nMean,0.5,0.5\nSD,0.7,0.7\n", "row, mean"),
        ("concept,digs,sings,mean,SD\ncrab,1,0,0.5,0.7\nlark,0,1,0.5,0.7\n", "mean, SD"),
        ("participant,concept,digs,sings\n1,crab,1,0\n1,lark,0,1\n2,lark,0,1\n", "participant"),
        ("Timestamp,word,digs,sings\n9:10,crab,1,0\n9:11,lark,0,1\n9:12,lark,0,1\n", "timestamp"),
    ],
)
def test_what_a_matrix_passes_over_is_named(file, text, named):
    assert shares(file(text)) == GRID and named in notes(file(text))


def test_features_that_only_resemble_statistics_are_kept(file):
    features = (
        "is mean,looks mean,can count,has an SD card,lives in N America,lives in America,count"
    )
    path = file(f"concept,{features}\nvariance{',1' * 7}\nmean{',0' * 7}\n")
    norms = quantmap.read_norms(path)
    assert norms.features == sorted(features.lower().replace(" ", "_").split(","))
    assert norms.concepts == ["mean", "variance"] and not norms.notes()


def test_quoted_prose_does_not_choose_the_separator(file):
    rows = (f'{c},{f},{share},"Yes; or, well; no"\n' for (c, f), share in GRID.items())
    assert shares(file("concept,feature,share,remark\n" + "".join(rows))) == GRID


def test_means_in_a_long_table_and_from_pandas(file):
    trials = pd.Series(GRID, name="rating").rename_axis(["concept", "feature"])
    summary = pd.concat([trials, trials]).groupby(level=[0, 1]).agg(["mean", "std"])
    assert shares(summary) == shares(summary.unstack()) == GRID
    assert shares(file(summary.unstack().to_csv())) == GRID
    assert shares(trials.rename("prod_freq").to_frame().assign(Mean_RT=900)) == GRID
    melted = file("concept,feature,value\ncrab,digs_mean,1\ncrab,digs_sd,0.2\n")
    assert "look like statistics: digs_sd" in notes(melted)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("concept,feature,sd\ncrab,digs,0.2\n", "--value-column"),
        ("concept,feature,mean,count\ncrab,digs,0.2,1\n", "--value-column"),
        ("concept,feature,rating,attended\ncrab,digs,0.2,yes\n", "--value-column"),
        (
            "concept,feature,stat,value\ncrab,digs,mean,1\ncrab,digs,sd,0\n",
            "marks rows as mean, sd",
        ),
        ("digs,sings,animal\n1,0,crab\n0.5,1,lark\n", "first column holds values"),
        ("concept,mean,sd\ncrab,1,0\nlark,0,0\n", "no heading names a feature"),
        ("concept,feature,rating\n,,out of 1\ncrab,digs,1\n", "line 2: .*second header row"),
        ("word,digs,,sings,\n,UK,US,UK,US\ncrab,1,1,0,0\n", "line 1: .*line 2 are two header rows"),
        (",digs,,,sings\nword,a,b,c,a,b,c\ncrab,1,1,1,0,0,0\n", "two header rows"),
    ],
)
def test_layouts_that_would_need_a_guess(file, text, message):
    with pytest.raises(QuantmapError, match=message):
        shares(file(text))


@pytest.mark.parametrize(
    "text",
    [
        'EndDate,ResponseId,Q1,Q2\nEnd Date,Response ID,Crabs - dig,Larks - dig\n"{a}","{b}","{c}","{d}"\n'
        "2023-05-02,R_1,1,0\n2023-05-02,R_2,1,0\n",
        "Timestamp,Crabs [dig],Larks [dig]\n2023/05/02 9:10:00 AM,all,no\n",
        "Zeitstempel,Crabs [dig],Larks [dig]\n02.05.2023 09:10,all,no\n02.05.2023 09:12,all,few\n",
        "ID,Start time,Email,Crabs dig\n1,5/2/23 9:10,anonymous,1\n2,5/2/23 9:12,anonymous,1\n",
        "Respondent ID,How many dig?,\n,Crabs,Larks\n114,1,0\n115,1,0\n",
        "subject,crab_digs,lark_digs\nS01,1,0\nS02,1,0\n",
        "id,crab_digs,lark_digs\n1,1,0\n2,1,0\n",
    ],
    ids=["Qualtrics", "Google", "German", "Microsoft", "SurveyMonkey", "coded", "numbered"],
)
def test_a_survey_export_is_named(file, text):
    with pytest.raises(QuantmapError, match=r"line 1: .*survey export.* each respondent.*Reshape"):
        shares(file(text))


ESSAY = "a long shell " * 12_000


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("concept,feature,share\ncrab,digs,1\nlark,{},1\n", 3),
        ("{},digs,all\nlark,sings,all\n", 1),
        ("concept,digs,sings\ncrab,1,0\n{},0,1\n", 3),
        ("concept,digs,{}\ncrab,1,0\n", 2),
        ("individual,kind,{}\nA,crab,yes\n", 1),
    ],
)
def test_an_essay_is_no_name_in_norms(file, text, line):
    with pytest.raises(QuantmapError, match=f"line {line}: .*limit of 300") as error:
        shares(file(text.format(ESSAY)))
    assert len(str(error.value)) < 500


def test_an_essay_is_no_name_to_predict_but_may_stand_beside_one(cli, model, model_folder, file):
    for text in (
        "concept,feature\nowl,{}",
        "owl,flies\n{},flies",
        "noun,flies,{}\nowl,,",
        "noun,flies\n{},",
    ):
        refusal = cli("predict", file(text.format(ESSAY)), "--model", model_folder, code=1).stderr
        assert re.search("line [12]: .*limit of 300", refusal)
    for pairs in (
        [("owl", "flies"), (ESSAY, "flies")],
        pd.DataFrame({"word": "owl", "feature": [None, ESSAY]}),
    ):
        with pytest.raises(QuantmapError, match=r"pair 2: .*limit of 300"):
            model.predict(pairs)
    path = file(f"concept,feature,share,story,context\nowl,flies,1,{ESSAY},{ESSAY}\n")
    assert shares(path) == {("owl", "flies"): 1}
    assert read_questions(path).pairs["context"][0] == ESSAY.strip()
    assert (
        model.predict(read_questions(path).pairs.drop(columns="context"))["story"][0]
        == ESSAY.strip()
    )


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("a.csv", "norms {}"),
        ("a.xlsx", "norms {}"),
        ("a.parquet", "norms {}"),
        ("features.tsv", "norms {.parent}"),
        ("a.bin.gz", "vectors {}"),
        ("a.npy", "vectors {}"),
        ("rows.vocab", "vectors {.parent}/rows.npy"),
        ("a.conllu", "count {0} --format conllu --out {0}.counts"),
        ("a.txt", "count {0} --format text --out {0}.counts"),
    ],
)
def test_a_git_lfs_pointer_is_named(cli, file, tmp_path, name, command):
    (tmp_path / "labels").mkdir()
    np.save(tmp_path / "rows.npy", np.eye(3))
    path = file(
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n", name
    )
    arguments = [word.format(path) for word in command.split()]
    assert f"{name} is a Git LFS pointer" in cli(*arguments, code=1).stderr


@pytest.mark.parametrize(
    ("form", "mark"),
    [
        ("/c/en/{}", "'/c/en/' before"),
        ("{}_NOUN", "'_NOUN' after"),
        ("en_{}", "'en_' before"),
        ("▁{}", "'▁' before"),
        ("Ġ{}", "'Ġ' before"),
        ("{}.n.01", "'.n.01' after"),
        ("<{}>", "'<' before and '>' after"),
    ],
)
def test_marks_on_the_words_of_a_space_are_shown(files, form, mark):
    table = {form.format(word): vector for word, vector in world.vectors().items()}
    with pytest.raises(QuantmapError, match=f"vectors for 0 .* with {mark} the word"):
        quantmap.train(files / "sparse.tsv", table, "plsr")


def test_marks_that_hide_only_some_concepts_or_lie_beyond_the_cut(files, caplog):
    table, norms = world.vectors(), quantmap.read_norms(files / "sparse.tsv")
    marked = {f"▁{word}": vector for word, vector in table.items()}
    quantmap.train(norms, marked | {c: table[c] for c in norms.concepts[:6]}, "feature_mean")
    assert "with '▁' before the word" in caplog.text
    with pytest.raises(QuantmapError, match="Its words look like this: ▁"):
        quantmap.train(norms, marked, "plsr", vocabulary=1)


def test_a_word_that_repeats_in_an_array_is_reported(cli, file, tmp_path):
    np.save(tmp_path / "rows.npy", np.eye(3))
    file("crab\nlark\ncrab\n", "rows.vocab")
    result = cli("vectors", tmp_path / "rows.npy")
    assert "2 words" in result.stdout and "1 rows repeat a word" in result.stderr


@pytest.mark.parametrize(
    ("format", "line", "warning"),
    [
        ("conllu", "1\t{0}\t_\tNOUN" + "\t_" * 6, "4 of 4 content words have no lemma"),
        ("ukwac", "{0}\tNN\t<unknown>", "4 of 4 content words have no lemma"),
        ("conllu", "1\t{0}\t{0}\tNOUN" + "\t_" * 6, "lemmas seem to be the words as written"),
        ("conllu", "1\t{0}\t{1}\tNOUN" + "\t_" * 6, None),
    ],
)
def test_a_corpus_without_lemmas_is_reported(cli, file, tmp_path, format, line, warning):
    text = "".join(line.format(w, w[:4]) + "\n" for w in ("crabs", "crab", "larks", "lark"))
    result = cli("count", file(text, "corpus"), "--format", format, "--out", tmp_path / "counts")
    assert warning in result.stderr if warning else "counted" not in result.output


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


def test_accents_are_one_word_however_they_are_stored(counted):
    nouns = ("cafe\u0301", "crab", "café")
    text = "".join(f"1\t{noun}\t{noun}\tNOUN" + "\t_" * 6 + "\n" for noun in nouns)
    assert {word for word, _ in counted(text, "conllu")} == {"café-n", "crab-n"}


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
