"""A sentence encoder in ONNX form, which gives any word or phrase a vector."""

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from quantmap.core.errors import QuantmapError
from quantmap.language.names import as_phrase
from quantmap.vectors.embedder import Embedder
from quantmap.vectors.space import unit_rows

PREFIX = "hf:"
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model.onnx", "model.onnx")
LONGEST_TEXT = 128  # tokens
BATCH_TOKENS, THREADS = 400, 2
# A bare word is an odd sentence, so a concept is the mean of a few phrasings.
PHRASINGS = ("{}", "a {}", "what a typical {} is like")


def is_encoder(source: str) -> bool:
    return source.startswith(PREFIX) or (Path(source) / TOKENIZER).is_file()


@dataclass(frozen=True)
class Encoder(Embedder):
    source: str  # hf:NAME, hf:NAME@REVISION, or a folder

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """The mean of each text's token vectors, at unit length."""
        tokenizer, network = self._runtime
        wanted = {entry.name for entry in network.get_inputs()}
        tokens = [found.ids for found in tokenizer.encode_batch(list(texts))]

        def encode(rows: list[int]) -> np.ndarray:
            ids = np.array([tokens[row] for row in rows], np.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            return np.asarray(network.run(None, {k: inputs[k] for k in wanted})[0].mean(axis=1))

        # Texts of one length go together: with no padding, none can affect another's vector.
        order, batches = sorted(range(len(tokens)), key=lambda row: len(tokens[row])), []
        for length, group in groupby(order, key=lambda row: len(tokens[row])):
            rows, size = list(group), 1 + BATCH_TOKENS // length
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
        with ThreadPoolExecutor(THREADS) as pool:
            shown = tqdm(
                pool.map(encode, batches), "encoding", len(batches), False, delay=2, disable=None
            )
            vectors = np.vstack(list(shown))
        return unit_rows(vectors[np.argsort(order)].astype(np.float32))

    def embed_concepts(self, concepts: Sequence[str]) -> np.ndarray:
        phrases = [as_phrase(concept) for concept in concepts]
        total = sum(self.embed([form.format(p) for p in phrases]) for form in PHRASINGS)
        return unit_rows(np.asarray(total))

    @cached_property
    def files(self) -> tuple[Path, Path]:
        """The tokenizer and the network."""
        tokenizer, network = self._find([TOKENIZER]), self._find(NETWORKS)
        return tokenizer, network

    def _find(self, names: Sequence[str]) -> Path:
        if not self.source.startswith(PREFIX):
            for name in names:
                if (path := Path(self.source) / name).is_file():
                    return path
            raise QuantmapError(f"{self.source} is not an encoder: it has no {' or '.join(names)}")
        return _from_hub(self.source, names)

    def _store(self, folder: Path) -> str:
        """A local encoder is copied in, so that the model can be moved."""
        if self.source.startswith(PREFIX):
            return self.source
        folder.mkdir()
        for path, name in zip(self.files, (TOKENIZER, NETWORKS[-1]), strict=True):
            shutil.copyfile(path, folder / name)
        return folder.name

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        tokenizer_file, network_file = self.files
        try:
            tokenizer = Tokenizer.from_file(str(tokenizer_file))
            network = onnxruntime.InferenceSession(network_file, options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain Exceptions
            raise QuantmapError(f"{self.source}: the encoder cannot be loaded ({error})") from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(LONGEST_TEXT)
        return tokenizer, network


def _from_hub(source: str, names: Sequence[str]) -> Path:
    """The first of `names` that the repository has. The cache comes first, and needs no network."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    repository, _, revision = source.removeprefix(PREFIX).partition("@")
    try:
        for name in names:
            cached = try_to_load_from_cache(repository, name, revision=revision or None)
            if isinstance(cached, str):
                return Path(cached)
        for name in names:
            with suppress(errors.RemoteEntryNotFoundError):
                return Path(hf_hub_download(repository, name, revision=revision or None))
    except (OSError, errors.HFValidationError) as error:
        cause = " ".join(str(error).split())
        raise QuantmapError(f"{source}: cannot get it from Hugging Face: {cause}") from error
    raise QuantmapError(
        f"{source} has no {' or '.join(names)}. Name a model in ONNX form, such as "
        "hf:Xenova/all-MiniLM-L6-v2, or a local folder"
    )
