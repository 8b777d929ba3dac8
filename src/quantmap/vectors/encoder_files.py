"""Finding an encoder's files, in a folder or on Hugging Face, and reading how it is to be run."""

import logging
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from quantmap.core.errors import QuantmapError
from quantmap.files import storage

PREFIX = "hf:"
PLAIN = "#mean"  # after a name: take the mean of the tokens, whatever the model's settings say
TOKENIZERS = ("tokenizer.json", "onnx/tokenizer.json")
NETWORKS = tuple(
    f"{folder}model{kind}.onnx"
    for kind in ("", "_optimized", "_quantized")
    for folder in ("onnx/", "")
)
WEIGHTS = ("model.safetensors",)
MODULES, PROMPTS, LIMITS = (
    "modules.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
)
# In the order in which sentence-transformers joins them.
POOLINGS = {
    "cls": "cls_token",
    "max": "max_tokens",
    "mean": "mean_tokens",
    "mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "weightedmean": "weightedmean_tokens",
    "lasttoken": "lasttoken",
}
log = logging.getLogger(__name__)


class Recipe(NamedTuple):
    """What sentence-transformers' settings say. The defaults are for a model that has none."""

    poolings: tuple[str, ...] = ("mean",)
    normalise: bool = True
    prompt: str = ""
    pools_prompt: bool = True
    lower_case: bool = False
    longest: int = 128  # tokens
    has_further_layers: bool = False  # which an ONNX export leaves out


def is_encoder(source: str) -> bool:
    names = (*TOKENIZERS, *WEIGHTS)
    return source.startswith(PREFIX) or any(os.path.isfile(Path(source, n)) for n in names)  # noqa: PTH113


@dataclass(frozen=True)
class EncoderFiles:
    source: str  # hf:NAME, hf:NAME@REVISION, or a folder

    @property
    def repository(self) -> tuple[str, str | None]:
        name, _, revision = self.source.removeprefix(PREFIX).removesuffix(PLAIN).partition("@")
        return name, revision or None

    def find(self, *names: str) -> Path | None:
        """The first that there is. The cache comes first, and needs no network."""
        if not self.source.startswith(PREFIX):
            return next((p for name in names if (p := Path(self.source, name)).is_file()), None)
        from huggingface_hub import errors, try_to_load_from_cache

        repository, revision = self.repository
        try:
            cached = [try_to_load_from_cache(repository, n, revision=revision) for n in names]
            if found := next((path for path in cached if isinstance(path, str)), None):
                return Path(found)
            unknown = [name for name, path in zip(names, cached, strict=True) if path is None]
            return next(filter(None, map(self._download, unknown)), None)
        except (OSError, errors.HFValidationError) as error:
            cause = " ".join(str(error).split())
            raise QuantmapError(
                f"{self.source}: cannot get it from Hugging Face: {cause}"
            ) from error

    @cached_property
    def settings(self) -> dict[str, Path]:
        """sentence-transformers' files, by their names in the model."""
        if self.source.endswith(PLAIN) or not (modules := self._setting(MODULES)):
            return {}
        pooling = [f"{m['path']}/config.json" for m in _read(modules) if "Pooling" in m["type"]]
        found = {name: self._setting(name) for name in (MODULES, PROMPTS, LIMITS, *pooling)}
        return {name: path for name, path in found.items() if path and ".." not in name}

    @cached_property
    def recipe(self) -> Recipe:
        if not self.settings:
            return Recipe()
        read = {name: _read(path) for name, path in self.settings.items()}
        kinds = {module["type"].rpartition(".")[2] for module in read.pop(MODULES)}
        prompts, limits = read.pop(PROMPTS, {}), read.pop(LIMITS, {})
        pooling: dict[str, Any] = next(iter(read.values()), {})
        named = pooling.get("pooling_mode") or [
            mode for mode, key in POOLINGS.items() if pooling.get(f"pooling_mode_{key}")
        ]
        return Recipe(
            (named,) if isinstance(named, str) else tuple(named or ["mean"]),
            "Normalize" in kinds,
            prompts.get("prompts", {}).get(prompts.get("default_prompt_name"), ""),
            pooling.get("include_prompt", True),
            limits.get("do_lower_case", False),
            limits.get("max_seq_length") or 512,
            bool(kinds - {"Transformer", "Pooling", "Normalize"}),
        )

    def _setting(self, name: str) -> Path | None:
        """The weights are at hand by now, so a lost connection need not stop the work."""
        try:
            return self.find(name)
        except QuantmapError:
            log.warning(
                f"{self.source}: Hugging Face cannot be reached, so any {name} is not followed"
            )
            return None

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import errors, hf_hub_download

        try:
            return Path(hf_hub_download(self.repository[0], name, revision=self.repository[1]))
        except errors.RemoteEntryNotFoundError:
            return None
        except errors.LocalEntryNotFoundError as error:  # a mirror's 404 comes as this
            if getattr(getattr(error.__cause__, "response", None), "status_code", None) == 404:
                return None
            raise


def _read(path: Path) -> Any:
    try:
        return storage.read_json(path)
    except ValueError:
        raise QuantmapError(f"{path} is not JSON") from None
