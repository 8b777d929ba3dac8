"""A sentence encoder in ONNX form, which gives any word or phrase a vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from quantmap.errors import QuantmapError
from quantmap.vectors.space import unit_rows

PREFIX = "hf:"
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model.onnx", "model.onnx")
LONGEST_TEXT = 128  # tokens


def is_encoder(source: str) -> bool:
    return source.startswith(PREFIX) or (Path(source) / TOKENIZER).is_file()


@dataclass(frozen=True)
class Encoder:
    source: str  # hf:NAME, hf:NAME@REVISION, or a folder

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """The mean of each text's token vectors, at unit length."""
        tokenizer, network = self._runtime
        wanted = {entry.name for entry in network.get_inputs()}
        vectors = []
        # One text a run: with no padding, its vector cannot depend on what it is asked with.
        for text in texts:
            ids = np.array([tokenizer.encode(text).ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            states = network.run(None, {name: inputs[name] for name in wanted})[0]
            vectors.append(states[0].mean(axis=0))
        return unit_rows(np.array(vectors, np.float32))

    @cached_property
    def files(self) -> tuple[Path, Path]:
        """The tokenizer and the network."""
        tokenizer, network = self._find([TOKENIZER]), self._find(NETWORKS)
        return tokenizer, network

    def _find(self, names: Sequence[str]) -> Path:
        wanted = " or ".join(names)
        if not self.source.startswith(PREFIX):
            for name in names:
                if (path := Path(self.source) / name).is_file():
                    return path
            raise QuantmapError(f"{self.source} is not an encoder: it has no {wanted}")
        import huggingface_hub as hub

        repository, _, revision = self.source.removeprefix(PREFIX).partition("@")
        cause: Exception | None = None
        # The cache comes first, so that answers are quick and need no network.
        for offline in (True, False):
            for name in names:
                try:
                    found = hub.hf_hub_download(
                        repository, name, revision=revision or None, local_files_only=offline
                    )
                    return Path(found)
                except Exception as error:  # the hub's and its HTTP client's many kinds
                    cause = error
        raise QuantmapError(
            f"{self.source}: cannot get {wanted} from Hugging Face ({type(cause).__name__}). "
            "Name a model in ONNX form, such as hf:Xenova/all-MiniLM-L6-v2, or a local folder"
        )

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
            raise QuantmapError(f"{self.source}: the encoder cannot be loaded ({error})") from None
        tokenizer.no_padding()
        tokenizer.enable_truncation(LONGEST_TEXT)
        return tokenizer, network
