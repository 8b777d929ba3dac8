"""What later releases must keep: stored formats, the public API, and the direction of imports."""

import ast
from pathlib import Path

import pytest

import quantmap

PACKAGE, STORED = Path(quantmap.__file__).parent, Path(__file__).parent / "stored"
# A part may import those on earlier lines. Single modules that many share come first.
LAYERS = [
    {"sheets"},
    {"corpus", "norms", "language", "quantifiers"},
    {"counts"},
    {"vectors"},
    {"mapping"},
    {"model", "evaluation"},
    {"report"},
    {"study", "api"},
    {"cli"},
]


def test_imports_run_one_way():
    level = {name: number for number, names in enumerate(LAYERS) for name in names}
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            modules += [node.module] if isinstance(node, ast.ImportFrom) else []
            for top, other, *_ in (f"{module}.".split(".") for module in modules):
                assert top != "snakemake"
                if top == "quantmap" and other in level and other != part:
                    assert level[other] < level.get(part, -1), f"{path} imports {other}"


def test_the_public_api_is_documented():
    manual = (PACKAGE.parents[1] / "docs" / "commands.md").read_text()
    for name in quantmap.__all__:
        assert getattr(quantmap, name).__name__ == name and f"`{name}`" in manual


@pytest.mark.parametrize("method", ["gp", "plsr"])
def test_a_stored_model_of_format_1_opens(method):
    model = quantmap.load(STORED / "format-1" / method)
    shares = model.predict([("raven", "has_wings"), ("tram", "has_wings")])["share"]
    assert shares[0] > 0.8 > 0.2 > shares[1]
    assert model.quantify("Owls fly").text == "Most owls fly"
    assert model.neighbours("tram")[0].concept in (
        "bus",
        "car",
        "cart",
        "jeep",
        "taxi",
        "train",
        "truck",
        "van",
    )


def test_stored_counts_and_a_space_of_format_1_open(cli):
    counts = cli("export", STORED / "format-1" / "counts", "--format", "sm").stdout
    assert counts == "cat-n cat-n 2\ncat-n purr-v 2\npurr-v cat-n 2\n"
    space = cli("export", STORED / "format-1" / "space", "--format", "word2vec").stdout
    assert space == "2 2\ncat 1 2\ndog 3 4\n"
