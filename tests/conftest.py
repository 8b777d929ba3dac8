import os
from pathlib import Path

import pytest
import world
from chat import Chat
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import quantmap
from quantmap.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Each worker starts on its own stretch of the list. The whole studies open those after the
    first, which builds english, so that no core is left waiting for one at the end. The report's tests
    share a slow fixture, so they come early, where other workers do not take them over."""
    if (workers := int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))) < 2:
        return
    studies = [i for i in items if i.path.stem == "test_workflow" or "make_run" in i.name]
    report, size = [i for i in items if i.path.stem == "test_report"], -(-len(items) // workers)
    rest = [item for item in items if item not in studies and item not in report]
    for worker in range(1, workers):
        rest[worker * size : worker * size] = (
            report * (worker == workers - 1) + studies[worker - 1 :: workers - 1]
        )
    items[:] = rest


@pytest.fixture(scope="session")
def mirror():
    if not (folder := os.environ.get("QUANTMAP_MIRROR")) or not Path(folder).is_dir():
        pytest.skip("needs the published data sets: set QUANTMAP_MIRROR to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def beside_mirror(mirror):
    def find(name):
        if not (path := mirror.parent / name).exists():
            pytest.skip(f"needs {name} beside the QUANTMAP_MIRROR folder")
        return path

    return find


@pytest.fixture
def chat(tmp_path, monkeypatch):
    """A mock language model, with replies kept in a folder of the test's own."""
    monkeypatch.setattr("quantmap.llm.labeller.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.delenv("QUANTMAP_LLM_KEY", raising=False)
    with Chat() as server:
        yield server


@pytest.fixture
def cli():
    def run(*arguments, input=None, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    world.write_norms(folder / "sparse.tsv", world.sparse_rows())
    world.write_norms(folder / "dense.tsv", world.dense_rows())
    world.write_vectors(folder / "vectors.txt", world.vectors())
    return folder


@pytest.fixture(scope="session")
def norms(files):
    return quantmap.read_norms(files / "sparse.tsv", files / "dense.tsv")


@pytest.fixture(scope="session")
def model_folder(files, norms):
    quantmap.train(norms, files / "vectors.txt").save(files / "model")
    return files / "model"


@pytest.fixture(scope="session")
def model(model_folder):
    return quantmap.load(model_folder)


@pytest.fixture(scope="session")
def english(mirror):
    model = quantmap.load("english")
    try:
        assert model._answerer.fitted
    except quantmap.QuantmapError as error:
        pytest.skip(f"needs WordNet and the encoder: {error}")
    return model
