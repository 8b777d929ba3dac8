# Runs the study that params.yaml names. The rules are in workflow/rules/.
import os
import sys
from pathlib import Path

# A checkout runs its own code. A queued DVC experiment would otherwise run the installed copy's.
source = Path(workflow.basedir) / "src"
if (source / "quantmap").is_dir():
    sys.path.insert(0, str(source))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(source), os.getenv("PYTHONPATH")])))

from quantmap.study.scaffold import RULES


include: str(RULES / "study.smk")


# The default target, which Snakemake looks for in this file alone.
use rule deliver as all
