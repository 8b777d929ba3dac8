"""Downloads from a server of our own that limits its rate, fails and hangs up; and damage."""

import gzip
import hashlib
import http.server
import os
import random
import threading
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from quantmap import QuantmapError
from quantmap.datasets import downloading
from quantmap.datasets.pinned import PINNED, Download, Pinned
from quantmap.datasets.sources import downloads_folder, fetch, locate
from quantmap.english import lexicon
from quantmap.files import storage

BODY = random.Random(0).randbytes(150_000).hex().encode()


@pytest.fixture
def host(tmp_path, monkeypatch):
    """Each request takes the next of `faults`: a status with its Retry-After, or a word."""
    state = SimpleNamespace(faults=[], pauses=[], ranges=[], ports=set(), bodies={})

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            fault = state.faults.pop(0) if state.faults else None
            state.ports.add(self.client_address[1])
            state.ranges.append(wanted := self.headers["Range"])
            self.close_connection = fault in ("hang up", "cut", "cut gzip")
            if fault == "hang up":
                return
            status, headers, body = 200, {}, state.bodies[self.path]
            if isinstance(fault, tuple):
                status, headers, body = fault[0], {"Retry-After": fault[1]} if fault[1] else {}, b""
            elif fault == "cut gzip":
                headers, body = {"Content-Encoding": "gzip"}, gzip.compress(body)
            elif fault == "wrong":
                body = body.upper()
            elif wanted and fault != "no ranges":
                status, body = 206, body[int(wanted.removeprefix("bytes=")[:-1]) :]
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if self.close_connection else body)

    monkeypatch.delenv("QUANTMAP_MIRROR", raising=False)
    monkeypatch.setenv("QUANTMAP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("time.sleep", state.pauses.append)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:

        def offer(name="file", body=BODY):
            state.bodies[f"/{name}"] = body
            url = f"http://127.0.0.1:{server.server_port}/{name}"
            return Download(url, hashlib.sha256(body).hexdigest())

        def stop():
            server.shutdown()
            server.server_close()

        state.offer, state.stop = offer, stop
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield state
        downloading._session().close()
        stop()


@pytest.mark.parametrize(
    ("faults", "pauses"),
    [
        ([(429, 30), (403, 7)], [30, 7]),
        ([(429, None), (500, None), (503, "soon"), "hang up"], [1, 2, 4, 8]),
        (["cut", "no ranges"], [1]),
    ],
)
def test_it_waits_as_long_as_it_is_asked_or_else_backs_off(host, tmp_path, faults, pauses):
    host.faults += faults
    assert fetch(host.offer(), tmp_path).read_bytes() == BODY
    assert host.pauses == pauses


def test_retry_after_may_be_a_date(host, tmp_path):
    host.faults.append((503, formatdate(time.time() + 100, usegmt=True)))
    fetch(host.offer(), tmp_path)
    assert host.pauses == [pytest.approx(100, abs=10)]


@pytest.mark.parametrize("fault", ["cut", "cut gzip"])
def test_a_dropped_download_goes_on_from_where_it_stopped(host, tmp_path, fault):
    host.faults.append(fault)
    assert fetch(host.offer(), tmp_path).read_bytes() == BODY
    assert [bool(wanted) for wanted in host.ranges] == [False, True]


@pytest.mark.parametrize(
    ("faults", "said"),
    [
        ([(404, None)], "HTTP 404 Not Found"),
        ([(429, None)] * downloading.TRIES, "HTTP 429"),
        ([(429, 3600)], "HTTP 429 .* 60 minutes"),
        (["cut"] * downloading.TRIES, "the connection was lost"),
        (["wrong"], "wrong checksum"),
    ],
)
def test_a_failure_gives_its_cause_leaves_nothing_and_can_be_resumed(host, tmp_path, faults, said):
    first, second = host.offer("first"), host.offer("second")
    fetch(first, tmp_path)
    host.faults += faults
    with pytest.raises(QuantmapError, match=rf"second \({said}.*again resumes.*http.*put it in"):
        fetch(second, tmp_path)
    assert os.listdir(tmp_path) == ["first"] and len(host.pauses) == len(faults) - 1
    host.ranges.clear()
    assert [fetch(file, tmp_path).read_bytes() for file in (first, second)] == [BODY, BODY]
    assert len(host.ranges) == 1


def test_with_no_network_it_soon_says_so(host, tmp_path):
    host.stop()
    with pytest.raises(QuantmapError, match="the host cannot be reached"):
        fetch(host.offer(), tmp_path)
    assert host.pauses == [1]


def test_files_share_one_connection(host, tmp_path):
    for name in "abc":
        fetch(host.offer(name), tmp_path)
    assert (len(host.ranges), len(host.ports)) == (3, 1)


def test_a_mirror_is_verified_and_stands_in_for_the_network(host, tmp_path, monkeypatch):
    copy = fetch(host.offer(), tmp_path / "mirror")
    monkeypatch.setenv("QUANTMAP_MIRROR", str(copy.parent))
    assert fetch(host.offer(), tmp_path / "raw").read_bytes() == BODY
    with pytest.raises(QuantmapError, match="other is not in QUANTMAP_MIRROR"):
        fetch(host.offer("other"), tmp_path / "raw")
    copy.write_bytes(b"edited")
    with pytest.raises(QuantmapError, match="not the pinned file"):
        fetch(host.offer(), downloads_folder())
    assert len(host.ranges) == 1


@pytest.mark.parametrize("convert", [None, lambda file: file.read_text()[:9]])
def test_the_cache_is_mended_but_a_study_s_file_is_its_user_s(host, tmp_path, monkeypatch, convert):
    monkeypatch.setitem(PINNED, "mine", Pinned((host.offer(),), as_norms=convert))
    cached, raw = (locate("pinned:mine", "", folder=f) for f in (downloads_folder(), tmp_path))
    whole = cached.read_bytes()
    for path in (cached, raw):
        path.write_bytes(b"\xff edited")
    assert locate("pinned:mine", "", folder=downloads_folder()).read_bytes() == whole
    with pytest.raises(QuantmapError, match="not the pinned file"):
        locate("pinned:mine", "", folder=tmp_path)
    assert raw.read_bytes() == b"\xff edited"


def test_a_changed_conversion_is_not_taken_for_an_edit(host, tmp_path, monkeypatch):
    for text in ("old", "new"):
        monkeypatch.setitem(PINNED, "mine", Pinned((), as_norms=lambda text=text: text))
        assert locate("pinned:mine", "", folder=tmp_path).read_text() == text


@pytest.fixture
def wordnet(host, monkeypatch):
    text = b"1-n:\n  definition: [a night bird]\n  members: [owl, nan]\n"  # nan is a word
    owl = host.offer("noun.animal.yaml", text)
    monkeypatch.setattr("quantmap.english.wordnet.github", lambda *_: [owl])


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:3], lambda b: b[:20], lambda b: b.replace(b"ni", b"li")]
)
def test_a_damaged_wordnet_is_converted_again(host, wordnet, damage):
    path = lexicon.lexicon_file()
    whole = path.read_bytes()
    for file in (path, downloads_folder() / "wordnet" / "noun.animal.yaml"):
        file.write_bytes(damage(file.read_bytes()))
    assert lexicon.load_lexicon.__wrapped__()["1-n"].definition == "a night bird"
    written = path.stat().st_mtime_ns
    assert lexicon.lexicon_file().stat().st_mtime_ns == written
    assert path.read_bytes() == whole


def test_what_is_written_follows_the_umask(host, wordnet, tmp_path, monkeypatch):
    before = os.umask(0o007)
    try:
        lexicon.lexicon_file()
        fetch(host.offer(), tmp_path / "mirror")
        monkeypatch.setenv("QUANTMAP_MIRROR", str(tmp_path / "mirror"))
        fetch(host.offer(), tmp_path / "raw")
        with storage.writing(tmp_path / "cache" / "part", "part"):
            # With its lock, which another user needs to clear up after a killed run.
            modes = {path: path.stat().st_mode & 0o777 for path in tmp_path.rglob("*")}
    finally:
        os.umask(before)
    assert modes == {path: 0o660 if mode < 0o700 else 0o770 for path, mode in modes.items()}
    assert {"lock", "file", "noun.animal.yaml"} <= {path.name for path in modes}
