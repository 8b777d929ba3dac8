"""The files of one commit on Hugging Face: from its cache, or else downloaded into it."""

import hashlib
import logging
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from quantmap.core.errors import QuantmapError

COMMIT = re.compile("[0-9a-f]{40}")
# Folders that list the files which a commit lacks. huggingface_hub fills the first, but not from
# a mirror's answers. Those go in the second, where they cannot mislead another program.
ABSENT = (".no_exist", ".no_exist_quantmap")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Repository:
    """Reads the cache by its documented layout, as the library's reader is slow to import."""

    name: str
    revision: str  # a commit, a branch or a tag

    @cached_property
    def commit(self) -> str:
        """A branch stays at the commit that the cache has for it."""
        if COMMIT.fullmatch(self.revision):
            return self.revision
        with suppress(OSError, ValueError):
            if COMMIT.fullmatch(known := (self._folder / "refs" / self.revision).read_text()):
                return known
        for name in ("tokenizer.json", "config.json", "onnx/tokenizer.json"):
            if path := self._download(name, self.revision):
                return path.parents[name.count("/")].name
        raise QuantmapError(f"Hugging Face has no encoder {self.name}@{self.revision}")

    def find(self, name: str) -> Path | None:
        """None only if the commit lacks the file: not knowing is an error."""
        if (path := self._snapshot / name).is_file():
            # The link is made last, so a later change to the file is worth a checksum.
            if path.stat().st_mtime_ns > path.lstat().st_mtime_ns:
                self.mend(path)
            return path
        marks = [self._folder / kind / self.commit / name for kind in ABSENT]
        if any(mark.exists() for mark in marks):
            return None
        found = self._download(name, self.commit)
        if not found and self._snapshot.is_dir():  # or the mirror may lack the whole commit
            with suppress(OSError):
                marks[-1].parent.mkdir(parents=True, exist_ok=True)
                marks[-1].touch()
        return found

    def mend(self, path: Path) -> bool:
        """Download a cached file again unless it is sound, and say whether that was needed."""
        if is_damaged := not _is_sound(path):
            log.warning(f"{path} is damaged, and is being downloaded again")
            self._download(path.relative_to(self._snapshot).as_posix(), self.commit, again=True)
        with suppress(OSError, NotImplementedError):
            os.utime(path, follow_symlinks=False)
        return is_damaged

    @property
    def _folder(self) -> Path:
        from huggingface_hub import constants

        return Path(constants.HF_HUB_CACHE, "--".join(["models", *self.name.split("/")]))

    @property
    def _snapshot(self) -> Path:
        return self._folder / "snapshots" / self.commit

    def _download(self, name: str, revision: str, again: bool = False) -> Path | None:
        from huggingface_hub import errors, hf_hub_download

        try:
            return Path(hf_hub_download(self.name, name, revision=revision, force_download=again))
        except errors.HFValidationError as error:
            raise QuantmapError(f"hf:{self.name}: {error}") from None
        except errors.RevisionNotFoundError:
            raise QuantmapError(f"hf:{self.name} has no revision {revision}") from None
        except errors.RepositoryNotFoundError:
            raise QuantmapError(
                f"Hugging Face has no {self.name} that is open to you. Check the name; "
                "a private or gated model needs `hf auth login`"
            ) from None
        except Exception as error:  # its HTTP and Xet clients' errors share no other class
            cause = error.__cause__ or error
            answers = (getattr(each, "response", None) for each in (error, cause))
            status = next((answer.status_code for answer in answers if answer is not None), None)
            if status == 404 and not again:
                return None
            reason = f"HTTP {status}" if status else " ".join(str(cause).split()) or repr(cause)
            raise QuantmapError(
                f"cannot get {name} of {self.name} from Hugging Face ({reason}). Check the "
                "connection and run again: it resumes, and keeps the files that have arrived"
            ) from error


def _is_sound(path: Path) -> bool:
    """The cache links each file to one named by its checksum: SHA-256, or else Git's own."""
    if not path.is_symlink():
        return False
    checksum = path.readlink().name
    as_git = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    digest = as_git if len(checksum) == 2 * as_git.digest_size else hashlib.sha256()
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == checksum
