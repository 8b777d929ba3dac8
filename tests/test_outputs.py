"""No command loses a user's work, whether it is misdirected or interrupted."""

import os
import shutil
from contextlib import chdir, suppress
from itertools import count
from pathlib import Path

import pandas as pd
import pytest
import world

from quantmap.files import storage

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
