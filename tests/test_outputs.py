"""No command loses a user's work, whether it is misdirected or interrupted."""

import os
import shutil
from contextlib import chdir, suppress
from itertools import count
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import world

from quantmap import QuantmapError
from quantmap.files import storage
from quantmap.sheets.writing import as_tsv
from quantmap.study.publishing import publish

SHEET = "concept,feature,quantifier\nowl,flies,all\ncat,flies,\n"


@pytest.mark.parametrize("command", ["complete", "suggest"])
def test_only_an_empty_file_or_an_earlier_result_is_replaced(cli, model_folder, tmp_path, command):
    out = tmp_path / "sheet.csv"
    arguments = command, "--model", model_folder, "--out", out
    out.write_text(SHEET)
    assert "--force" in cli(*arguments, code=1).stderr and out.read_text() == SHEET
    cli(*arguments, "--force")
    cli(*arguments)
    out.write_text("")
    cli(*arguments)
    out.chmod(0o444)
    assert "read-only" in cli(*arguments, code=1).stderr


def test_an_input_is_never_replaced(cli, model_folder, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(SHEET)
    (link := tmp_path / "link.csv").symlink_to(sheet)
    for out in (sheet, link, model_folder / "norms.parquet"):
        before = out.read_bytes()
        result = cli("predict", sheet, "--model", model_folder, "--out", out, "--force", code=1)
        assert "input" in result.stderr and out.read_bytes() == before


def test_the_output_is_checked_before_the_work(cli, tmp_path):
    (tmp_path / "file").touch()
    out = tmp_path / "file" / "model"
    result = cli("train", "--norms", "absent.csv", "--vectors", "absent.txt", "--out", out, code=1)
    assert f"{out} cannot be written" in result.stderr


def test_json_and_control_characters(cli, model_folder, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("concept,feature,remark\nowl,flies,a\x07b\n")
    cli("predict", sheet, "--model", model_folder, "--out", tmp_path / "out.json")
    assert pd.read_json(tmp_path / "out.json")["remark"][0] == "a\x07b"
    cli("predict", sheet, "--model", model_folder, "--out", tmp_path / "out.xlsx")
    assert pd.read_excel(tmp_path / "out.xlsx")["concept"][0] == "owl"


def test_counting_keeps_links_empty_folders_and_the_shells_folder(cli, tmp_path):
    (corpus := tmp_path / "a.vert").write_text(world.corpus(0, 20))
    (out := tmp_path / "out").mkdir()
    inode = out.stat().st_ino
    with chdir(out):
        cli("count", corpus, "--format", "ukwac", "--out", ".")
    (out / "empty").mkdir()
    (out / "link").symlink_to("nowhere")
    cli("count", corpus, "--format", "ukwac", "--out", out, code=1)
    cli("count", corpus, "--format", "ukwac", "--out", out, "--force")
    assert (out / "empty").is_dir() and (out / "link").is_symlink() and out.stat().st_ino == inode
    assert storage.read_manifest(out, "counts")


def write(folder, text):
    with storage.writing(folder, "sample", force=True) as draft:
        for name in ("a", "b"):
            (draft.path / name).write_text(text)


def write_until_killed(folder, step):
    """In a child that dies, with no cleaning up, just before its nth change to the disk."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    calls = count()

    def dying(function):
        return lambda *a, **k: os._exit(9) if next(calls) == step else function(*a, **k)

    with suppress(BaseException):
        for name in ("rename", "replace", "unlink", "rmdir"):
            setattr(os, name, dying(getattr(os, name)))
        shutil.copyfile = dying(shutil.copyfile)
        write(folder, "new")
    os._exit(0)


@pytest.mark.parametrize("beside", [[], ["notes.txt"]], ids=["whole folder", "in place"])
def test_one_whole_result_survives_a_kill_at_each_step(tmp_path, beside):
    folder, seen = tmp_path / "result", set()
    for step in count():
        write(folder, "old")
        for name in beside:
            (folder / name).write_text("mine")
        assert os.listdir(tmp_path) == ["result"]  # the rerun cleared what the last kill left
        if not write_until_killed(folder, step):
            break
        storage.read_manifest(folder, "sample")
        (text,) = {Path(folder, name).read_text() for name in ("a", "b")}
        assert all((folder / name).read_text() == "mine" for name in beside)
        seen.add(text)
    assert seen == {"old", "new"} and step > 3


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
@pytest.mark.parametrize("command", ["predict", "evaluate", "complete"])
def test_a_result_that_was_changed_in_any_way_needs_force(
    cli, model_folder, tmp_path, command, suffix
):
    (sheet := tmp_path / "sheet.csv").write_text(SHEET)
    out = tmp_path / f"out.{suffix}"
    arguments = command, *[sheet] * (command != "complete"), "--model", model_folder, "--out", out
    cli(*arguments)
    cli(*arguments)
    if suffix == "xlsx":
        (book := openpyxl.load_workbook(out)).active["A2"].font = openpyxl.styles.Font(bold=True)
        book.save(out)
    else:
        out.write_text(out.read_text().replace("owl", "Owl", 1))
    edited = out.read_bytes()
    assert "--force" in cli(*arguments, code=1).stderr and out.read_bytes() == edited
    cli(*arguments, "--force")


def test_a_stored_folder_that_was_changed_needs_force(model, tmp_path):
    model.save(tmp_path / "m")
    model.save(tmp_path / "m")
    (tmp_path / "m" / "norms.json").write_text("mine")
    with pytest.raises(QuantmapError, match=r"norms.json has changed .* --force"):
        model.save(tmp_path / "m")


def test_publishing_keeps_what_a_person_changed_or_added(model_folder, tmp_path):
    def run(tables):
        with storage.writing(tmp_path / "report", "report") as draft:
            (draft.path / "tables").mkdir()
            for name, text in ({"metrics.json": "{}"} | tables).items():
                (draft.path / name).write_text(text)
        return publish(tmp_path / "report", {"model": str(model_folder)}, out, tmp_path / "aside")

    out = tmp_path / "out"
    run({"tables/a.tsv": "1", "tables/b.tsv": "1", "tables/gone.tsv": "1"})
    (out / "tables/a.tsv").write_text("1, and a remark")
    (out / "tables/mine.tsv").write_text("mine")
    assert run({"tables/a.tsv": "2", "tables/b.tsv": "2"}) == [out / "tables/a.tsv"]
    assert (tmp_path / "aside/tables/a.tsv").read_text() == "1, and a remark"
    now = {path.name: path.read_text() for path in (out / "tables").iterdir()}
    assert now == {"a.tsv": "2", "b.tsv": "2", "mine.tsv": "mine"}


def test_numbers_stay_numbers_and_text_stays_text(cli, model_folder, tmp_path):
    text = "concept,feature,z,code,remark\nowl,flies,-0.47,007,#N/A\ncat,flies,2,-1,-1+A1\n"
    (sheet := tmp_path / "sheet.csv").write_text(text)
    for name in ("out.csv", "out.xlsx"):
        cli("predict", sheet, "--model", model_folder, "--out", tmp_path / name)
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[1].endswith(",-0.47,007,#N/A") and lines[2].endswith(",2,-1,'-1+A1")
    cells = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows)[1][-3:]
    assert [(c.value, c.data_type) for c in cells] == [(-0.47, "n"), ("007", "s"), ("#N/A", "s")]
    figures = pd.DataFrame({"gain": ["-0.47 ± 0.02", "+0.059 [-0.010, +0.070]"]})
    assert "'" not in as_tsv(figures)


def test_a_stored_file_that_git_lfs_did_not_fetch_is_named(model, tmp_path):
    model.save(tmp_path / "m")
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 900\n"
    (tmp_path / "m" / "norms.parquet").write_text(pointer)
    with pytest.raises(QuantmapError, match="Git LFS"):
        storage.read_manifest(tmp_path / "m", "model")
