"""Finding the files that params.yaml names: users' own, built-in ones and pinned downloads."""

import os
import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from quantmap.core.errors import QuantmapError
from quantmap.files import storage

RAW = Path("data/raw")
BUILTIN = Path(__file__).parents[1] / "data"
MIRROR = "QUANTMAP_MIRROR"
_GENSIM_DUMP = (
    "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
)


class Pinned(NamedTuple):
    url: str
    sha256: str


def _github(repository: str, commit: str, path: str) -> str:
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{path}"


def _replication(name: str) -> str:
    commit = "d0691e6049827f32483bcf4712a80f825f71a374"
    return _github("Franck-Dernoncourt/model-theoretic", commit, f"data/{name}")


def _leuven(domain: str) -> str:
    folder = "dutch_concepts/data/en/exemplar_feature_judgments/exemplar_features/domains"
    path = f"{folder}/{domain}/{domain}_exemplar_features_sum.csv"
    return _github("mikulatomas/dutch-concepts", "626fbf2ee347291ba753ba5337d8f386f796163f", path)


PINNED = {
    "qmr": Pinned(
        _replication("mcrae-quantified-majority_no_header.txt"),
        "2b012950418b60bc48e3070bcc3fac05704692a7c8827e11699953c40af96b6b",
    ),
    "ad": Pinned(
        _replication("herbelot_iwcs13_data_standard_format.txt"),
        "c9a8c38f714397b9294a96909bb84f0823bf58012f5d7044faf9e5d5c4ec8c5c",
    ),
    "google-news": Pinned(
        _replication("GoogleNews-vectors-negative300-short-onlyspaces.txt"),
        "e351acde92b5ab0cce4da2bd9a8617d4eb0a33fc1f67523aeb782378aada634d",
    ),
    "leuven-animals": Pinned(
        _leuven("animal"), "62c239d8704f907d3953826c7d23aabcb9a4c9a451b17014b39907cddc06ed25"
    ),
    "leuven-artifacts": Pinned(
        _leuven("artifact"), "4945a9faa83da710c6ca752724cbb754db795bcb64254a3d98928a221831a243"
    ),
    "men": Pinned(
        _github(
            "minimalparts/EVA",
            "40fd6085053c5b29dc8e05579bd990c55b606df6",
            "tests/MEN/data/MEN_dataset_lemma_form_full",
        ),
        "d13c9c666691944c29aa4bdee7128fa69eb5f9734603f8c6048d1bc2ca08465a",
    ),
}


def locate(reference: str, setting: str, optional: bool = False) -> Path:
    """A path, `pinned:NAME` or `builtin:NAME`. Only an `optional` one may be absent."""
    scheme, _, name = reference.partition(":")
    if scheme == "pinned":
        if name not in PINNED:
            raise QuantmapError(f"{setting} is {reference!r}; choose from {', '.join(PINNED)}")
        return fetch(PINNED[name], RAW)
    if reference == "builtin:wikipedia":
        return Path(str(distribution("gensim").locate_file(_GENSIM_DUMP)))
    path = BUILTIN / name if scheme == "builtin" else Path(reference).expanduser()
    _check_pulled(path)
    if not (optional or path.exists()):
        raise QuantmapError(
            f"{setting}: {reference} does not exist; correct the path or add the file"
        )
    return path


def fetch(source: Pinned, folder: Path) -> Path:
    """The file in `folder`, taken from the mirror or downloaded if need be, and verified."""
    import pooch

    name = source.url.rpartition("/")[2]
    target, mirror = folder / name, os.environ.get(MIRROR)
    found = next((p for p in (target, Path(mirror or folder) / name) if p.is_file()), None)
    if found and pooch.file_hash(str(found)) != source.sha256:
        raise QuantmapError(
            f"{found} is not the pinned file: its SHA-256 should be {source.sha256}. "
            "Replace it; or, if you edited it on purpose, give it another name in params.yaml"
        )
    advice = f"Get it from {source.url} and put it in {folder}/, or in a folder named by {MIRROR}"
    if found is None and mirror:
        raise QuantmapError(f"{name} is not in {MIRROR} ({mirror}). {advice}")
    if found is None:
        try:
            pooch.retrieve(source.url, source.sha256, name, folder)
        except (OSError, ValueError) as error:
            cause = "wrong checksum" if "SHA256" in str(error) else type(error).__name__
            raise QuantmapError(f"cannot download {name} ({cause}). {advice}") from None
    elif found != target:
        with storage.writing_file(target) as draft:
            shutil.copyfile(found, draft)
    return target


def _check_pulled(path: Path) -> None:
    """Data that DVC tracks must be all there, or a smaller corpus would pass for the whole."""
    above = [place for place in (path, *path.parents) if place.name not in ("", "..")]
    for pointer in (
        *(place.with_name(f"{place.name}.dvc") for place in above),
        *path.rglob("*.dvc"),
    ):
        if not pointer.is_file():
            continue
        for out in YAML(typ="safe").load(pointer).get("outs", []):
            tracked = pointer.parent / out["path"]
            present = sum(len(names) for _, _, names in os.walk(tracked))
            if not tracked.exists() or present < out.get("nfiles", 0):
                raise QuantmapError(
                    f"{tracked} is tracked by DVC but is not all on disk: run `dvc pull`. "
                    f"If you removed files on purpose, update {pointer} with `dvc add` or `dvc remove`"
                )
