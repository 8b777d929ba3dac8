"""Encoders: which files are run, what a model records, and damage. The hub is one of our own."""

import hashlib
import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

import quantmap
from quantmap import QuantmapError
from quantmap.english.embedders import ENCODER, Definitions
from quantmap.model.sources import open_stored
from quantmap.vectors.encoder import Encoder, _onnx_model
from quantmap.vectors.encoder_files import DEFAULT, DEFAULT_COMMIT, DEFAULT_NAME

OLD, NEW = "a" * 40, "b" * 40
WORDS = ["[UNK]", "owl", "cat", "stoat", "car", "has", "wings", "fur"]
FULL, SMALL = "onnx/model.onnx", "onnx/model_quantized.onnx"


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """Protobuf, from pairs of a field's number and its value."""
    written = b""
    for number, value in fields:
        if isinstance(value, int):
            written += varint(number << 3) + varint(value)
        else:
            value = value.encode() if isinstance(value, str) else value
            written += varint(number << 3 | 2) + varint(len(value)) + value
    return written


def table(seed):
    return np.random.default_rng(seed).normal(size=(len(WORDS), 64)).astype("<f4")


def network(seed, location=None):
    """An ONNX network that looks each token up in table(seed), which may lie in another file."""

    def port(name, kind):
        return message((1, name), (2, message((1, message((1, kind))))))

    data = [(9, table(seed).tobytes())]
    if location:
        data = [(13, message((1, "location"), (2, location))), (14, 1)]
    weights = message((1, len(WORDS)), (1, 64), (2, 1), (8, "W"), *data)
    node = message((1, "W"), (1, "input_ids"), (2, "out"), (4, "Gather"))
    graph = message(
        (1, node), (2, "g"), (5, weights), (11, port("input_ids", 7)), (12, port("out", 1))
    )
    note = message((1, "location"), (2, "Trento"))  # metadata, which names no file
    return message((1, 8), (7, graph), (8, message((2, 14))), (14, note))


def encoder_files(seed, location=None):
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    files = {"tokenizer.json": tokenizer.to_str().encode(), FULL: network(seed, location)}
    return files | ({f"onnx/{location}": table(seed).tobytes()} if location else {})


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def runs(encoder, seed):
    _onnx_model.cache_clear()  # as in a new process
    return np.allclose(encoder.embed(["owl"])[0], table(seed)[1] / np.linalg.norm(table(seed)[1]))


def saved(source, folder):
    (norms := folder.with_suffix(".tsv")).write_text(
        "owl\thas_wings\tall\ncat\thas_fur\tall\ncar\thas_fur\tno\nbat\thas_wings\tmost\n"
    )
    quantmap.train(norms, source, "nearest").save(folder)
    return folder


def sources(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    return {name: open_stored(name, folder, manifest) for name in manifest["spaces"].values()}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    state = SimpleNamespace(main=OLD, asked=[], fault=None, is_mirror=False)
    state.commits = {OLD: encoder_files(0) | {SMALL: network(1)}, NEW: encoder_files(2)}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            revision, _, name = self.path.partition("/resolve/")[2].partition("/")
            commit = state.main if revision == "main" else revision
            body = state.commits.get(commit, {}).get(name)
            state.asked.append(name)
            if state.fault == "hang up" or (state.fault == "cut" and self.command == "GET"):
                return
            if isinstance(state.fault, int) or (body is None and state.is_mirror):
                return self.send_error(state.fault or 404)
            self.send_response(404 if body is None else 200)
            self.send_header("X-Repo-Commit", commit)
            if body is None:
                self.send_header("X-Error-Code", "EntryNotFound")
            elif name.endswith(".json"):
                self.send_header("ETag", hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest())
            else:
                self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            if body and self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        here = f"http://127.0.0.1:{server.server_port}"
        download = partial(huggingface_hub.hf_hub_download, endpoint=here, token=False)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield state
        server.shutdown()


def test_a_cached_quantised_network_never_stands_in_for_the_full_one(hub):
    assert runs(Encoder(f"hf:lab/tiny:{SMALL}"), 1)
    hub.fault = "hang up"
    with pytest.raises(QuantmapError, match=f"cannot get {FULL}"):
        Encoder("hf:lab/tiny").embed(["owl"])
    hub.fault = None
    assert runs(Encoder("hf:lab/tiny"), 0)


def test_a_model_opens_with_the_commit_and_file_that_it_was_trained_on(hub, tmp_path):
    folder = saved(f"hf:lab/tiny:{SMALL}", tmp_path / "m")
    shutil.rmtree(tmp_path / "hub")
    hub.main = NEW
    assert runs(Encoder("hf:lab/tiny"), 2)
    assert runs(sources(folder)[f"hf:lab/tiny@{OLD}:{SMALL}#mean"], 1)
    assert Encoder("hf:lab/tiny").pinned == f"hf:lab/tiny@{NEW}:{FULL}#mean"


def test_the_default_is_pinned_under_its_short_name_and_in_older_models(hub, tmp_path):
    hub.commits[DEFAULT_COMMIT] = encoder_files(3)
    assert Encoder(f"hf:{DEFAULT_NAME}").pinned == ENCODER.source == DEFAULT
    for version, name in [(1, f"hf:{DEFAULT_NAME}"), (2, f"hf:{DEFAULT_NAME}#mean")]:
        assert runs(open_stored(name, tmp_path, {"format": version}), 3)
    assert set(hub.asked) == {"tokenizer.json", FULL}
    assert runs(Encoder(f"hf:{DEFAULT_NAME}@main"), 0)


def test_definitions_are_stored_with_their_encoder(hub, tmp_path):
    assert DEFAULT in Definitions()._store(tmp_path)
    name = Definitions(encoder=Encoder(f"hf:lab/tiny@{NEW}:{FULL}#mean"))._store(tmp_path)
    assert runs(open_stored(name, tmp_path, {"format": 2}), 2)
    assert open_stored("builtin:definitions", tmp_path, {"format": 2}) == Definitions()


@pytest.mark.parametrize("is_mirror", [False, True])
def test_once_cached_an_encoder_needs_no_network_and_no_downloader(hub, tmp_path, is_mirror):
    hub.is_mirror = is_mirror
    del hub.commits[OLD][FULL]
    assert runs(Encoder("hf:lab/tiny"), 1)
    code = """if True:
        import os, sys
        from quantmap.vectors.encoder import Encoder
        Encoder("hf:lab/tiny").embed(["owl"])
        print("huggingface_hub.file_download" in sys.modules, os.environ["ORT_DISABLE_TELEMETRY"])
    """
    env = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    env.pop("ORT_DISABLE_TELEMETRY", None)
    assert subprocess.check_output([sys.executable, "-c", code], env=env).split() == [
        b"False",
        b"1",
    ]


@pytest.mark.parametrize(("fault", "said"), [("hang up", ""), ("cut", ""), (503, "HTTP 503")])
def test_a_failed_connection_gives_its_cause_and_can_be_resumed(hub, fault, said):
    hub.fault = fault
    with pytest.raises(QuantmapError, match=rf"from Hugging Face \({said}.*run again"):
        Encoder("hf:lab/tiny").embed(["owl"])
    hub.fault = None
    assert runs(Encoder("hf:lab/tiny"), 0)


@pytest.mark.parametrize("keeps_time", [False, True])
@pytest.mark.parametrize("number", range(4))
def test_a_damaged_file_in_the_cache_is_downloaded_again(hub, number, keeps_time):
    hub.commits[OLD] = encoder_files(0, "weights") | {"modules.json": b'[{"type": "Normalize"}]'}
    file = Encoder("hf:lab/tiny").files[number]
    whole = file.read_bytes()
    # Zeros of the right length would load as weights, so only the time gives those away.
    file.write_bytes(whole[:9] if keeps_time else bytes(len(whole)))
    os.utime(file, (file.lstat().st_mtime + (-1 if keeps_time else 1),) * 2)
    assert runs(Encoder("hf:lab/tiny"), 0) and file.read_bytes() == whole


def test_a_sound_network_that_cannot_load_is_not_downloaded_again(hub):
    hub.commits[OLD][FULL] = b"no network"
    with pytest.raises(QuantmapError, match="cannot be loaded"):
        Encoder("hf:lab/tiny").embed(["owl"])
    assert hub.asked.count(FULL) == 2  # its HEAD and its GET


@pytest.mark.parametrize("location", ["model.onnx_data", "parts/" + "w" * 115, "w" * 200])
@pytest.mark.parametrize("is_local", [True, False])
def test_weights_in_a_second_file_go_with_the_network(hub, tmp_path, location, is_local):
    hub.commits[OLD] = encoder_files(4, location)
    local = write(tmp_path / "encoder", hub.commits[OLD])
    source = str(local) if is_local else "hf:lab/tiny"
    assert Encoder(source).files[2].read_bytes() == table(4).tobytes()
    folder = saved(source, tmp_path / "m")
    shutil.rmtree(local if is_local else tmp_path / "hub")
    assert runs(*sources(folder).values(), 4)
    assert 0 <= quantmap.load(folder).predict([("stoat", "has_fur")])["share"][0] <= 1


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (network(0, "model.onnx_data"), "lacks onnx/model.onnx_data"),
        (network(0, "../../notes"), "outside its own folder"),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 9\n" % (b"0" * 64),
            "Git LFS",
        ),
    ],
    ids=["no weights", "weights elsewhere", "not fetched"],
)
def test_an_encoder_that_is_not_all_there_says_what_is_missing(tmp_path, content, said):
    folder = write(tmp_path / "encoder", encoder_files(0) | {FULL: content})
    with pytest.raises(QuantmapError, match=said):
        saved(folder, tmp_path / "m")
