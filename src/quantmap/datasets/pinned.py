"""The published files that `pinned:NAME` stands for, with their addresses and checksums."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Download(NamedTuple):
    url: str
    checksum: str  # SHA-256, unless it starts with `md5:`

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


class Pinned(NamedTuple):
    files: tuple[Download, ...]
    maximum: float | None = None  # what its counts are out of
    as_norms: Callable[..., str] | None = None  # from its files to a long table


def github(
    repository: str, commit: str, folder: str, files: dict[str, str]
) -> tuple[Download, ...]:
    start = f"https://raw.githubusercontent.com/{repository}/{commit}/{folder}"
    return tuple(Download(start + name, checksum) for name, checksum in files.items())


def _convert(name: str, *files: Path, **options: bool) -> str:
    from quantmap.datasets import conversion  # slow to import

    return str(getattr(conversion, name)(*files, **options))


_replication = partial(
    github,
    "Franck-Dernoncourt/model-theoretic",
    "d0691e6049827f32483bcf4712a80f825f71a374",
    "data/",
)
_leuven = partial(
    github,
    "mikulatomas/dutch-concepts",
    "626fbf2ee347291ba753ba5337d8f386f796163f",
    "dutch_concepts/data/en/exemplar_feature_judgments/exemplar_features/domains/",
)
_FORBES = github(
    "mbforbes/physical-commonsense",
    "5604128bf47b8e5903a4eed587c64f3d470571cd",
    "data/pc/",
    {
        "abstract.csv": "b278ebac5d3b62dafc6e2783d8c34663873211b6deaeff6397e3aa642bc56c56",
        "abstract-test-object-uids.txt": "31643728e54bc567b8942eb18d7e15c27302decb2d7e75c00238eb469dae8d02",
    },
)

PINNED = {
    "qmr": Pinned(
        _replication(
            {
                "mcrae-quantified-majority_no_header.txt": "2b012950418b60bc48e3070bcc3fac05704692a7c8827e11699953c40af96b6b"
            }
        )
    ),
    "ad": Pinned(
        _replication(
            {
                "herbelot_iwcs13_data_standard_format.txt": "c9a8c38f714397b9294a96909bb84f0823bf58012f5d7044faf9e5d5c4ec8c5c"
            }
        )
    ),
    "ad-original": Pinned(
        github(
            "minimalparts/EVA",
            "fb760200b76717dbd2f220c468dc180d6c136499",
            "",
            {
                "animal-dataset.txt": "025fc802776ec3288434467fb3bb4be6b8e2adf50199ac432508dca2e1340eee"
            },
        )
    ),
    "mcrae": Pinned(
        github(
            "danoneata/probing-norms",
            "fd30c589ce14ae43ed844d8611c4bbc6468daccb",
            "data/norms/mcrae/",
            {
                "CONCS_FEATS_concstats_brm.txt": "fe796831232b164635c258095749320665c18c40186778e8d8baf4b0c4cdba23"
            },
        ),
        maximum=30,
    ),
    "google-news": Pinned(
        github(
            "lucy3/grounding-embeddings",
            "ad5503e692756d55c35c330470c4474b612b4b1f",
            "subgraphs/all/",
            {
                "embeddings.mcrae.word2vec.npy": "9fa0dbefe24ca4c7cf272ef960d8ee2ff9c045c167d1f5539861f6fcbc6927aa",
                "vocab_mcrae.txt": "ff608fce13d10acfeb10a279c587feeea47c0399ed8906e545432100175a600b",
                "embeddings.cslb.word2vec.npy": "e0de6c57b5f22e1e9bc3ad5387f61df15e4817184d54cd1eab6d8e8ee0af5d2f",
                "vocab_cslb.txt": "09aaf6e0819343e9c98a932abb69e3745b7f13368955d4f2ff391473b5b9b462",
            },
        )
    ),
    "google-news-full": Pinned(
        (
            Download(
                "https://github.com/RaRe-Technologies/gensim-data/releases/download/"
                "word2vec-google-news-300/word2vec-google-news-300.gz",
                "md5:a5e5354d40acb95f9ec66d5977d140ef",
            ),
        )
    ),
    # Most of its rows are those of another spelling. It serves to check against the replication.
    "google-news-case-folded": Pinned(
        _replication(
            {
                "GoogleNews-vectors-negative300-short-onlyspaces.txt": "e351acde92b5ab0cce4da2bd9a8617d4eb0a33fc1f67523aeb782378aada634d"
            }
        )
    ),
    "leuven-animals": Pinned(
        _leuven(
            {
                "animal/animal_exemplar_features_sum.csv": "62c239d8704f907d3953826c7d23aabcb9a4c9a451b17014b39907cddc06ed25"
            }
        ),
        maximum=4,
    ),
    "leuven-artifacts": Pinned(
        _leuven(
            {
                "artifact/artifact_exemplar_features_sum.csv": "4945a9faa83da710c6ca752724cbb754db795bcb64254a3d98928a221831a243"
            }
        ),
        maximum=4,
    ),
    "forbes-train": Pinned(_FORBES, as_norms=partial(_convert, "forbes", test=False)),
    "forbes-test": Pinned(_FORBES, as_norms=partial(_convert, "forbes", test=True)),
    "coda": Pinned(
        github(
            "nala-cub/coda",
            "581608cfc4d9b485182c6f5f40dd2ab7540cec66",
            "projects/coda/data/coda/",
            {
                "annotations.jsonl": "3cf9c4e85264712a907cf3a2947bf34a0016483b980e11c8cef5eec3a1aa5bd0",
                "objects.jsonl": "0b36761456f6c84eebd539b2ef3643373790c6544235d81855554ed4778ca8fa",
            },
        ),
        as_norms=partial(_convert, "coda"),
    ),
    "misra": Pinned(
        github(
            "kanishkamisra/lm-induction",
            "4eae5c022949610a3d677b5ce43bfb299985862b",
            "data/experimental%20splits/",
            {"val_1ns.csv": "b6e08b551825bfa24f63b7eabe56c317a94b9cd08b02a1eb5d6eae335a42519f"},
        ),
        as_norms=partial(_convert, "misra"),
    ),
    "men": Pinned(
        github(
            "minimalparts/EVA",
            "40fd6085053c5b29dc8e05579bd990c55b606df6",
            "tests/MEN/data/",
            {
                "MEN_dataset_lemma_form_full": "d13c9c666691944c29aa4bdee7128fa69eb5f9734603f8c6048d1bc2ca08465a"
            },
        )
    ),
}
