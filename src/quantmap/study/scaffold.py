"""Making a study folder outside the checkout."""

import shutil
import subprocess
from pathlib import Path

from quantmap.core.errors import QuantmapError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the study files inside the package. A checkout has them at its root.
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]
RULES = TEMPLATE / "workflow" / "rules"
_FILES = ("Snakefile", "params.yaml", "dvc.yaml", ".gitignore", ".dvc/config")


def make_study_folder(folder: Path) -> None:
    """The rules are not copied, so the study runs those of whichever quantmap is installed."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise QuantmapError(f"{folder} exists and is not empty; name a new folder")
    for name in _FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(TEMPLATE / name, folder / name)
    shutil.copytree(TEMPLATE / "profiles", folder / "profiles")
    (folder / "data" / "raw").mkdir(parents=True)
    (folder / "data" / "raw" / ".gitkeep").touch()
    if shutil.which("git"):
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    else:
        with (folder / ".dvc" / "config").open("a") as config:
            config.write("    no_scm = true\n")
