"""The checked settings, and the helpers with which a rule names its files.

A job's folder ends in a key: a hash of the rule's inputs, params and script. So a folder that
exists is up to date, and modification times, which DVC does not keep, play no part.
"""

import sys
from pathlib import Path

from snakemake.io import apply_wildcards

from quantmap import QuantmapError
from quantmap.core.collecting import spare_the_collector
from quantmap.study.checks import check_cluster_folder
from quantmap.files.fingerprints import Fingerprints
from quantmap.study.inputs import Inputs
from quantmap.study.keys import Keys
from quantmap.study.language_model import REPLIES
from quantmap.study.links import plain_path
from quantmap.study.params import read_params
from quantmap.study.publishing import claim, recover
from quantmap.study.scaffold import RULES


def checked(step, *arguments):
    try:
        return step(*arguments)
    except (QuantmapError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)


spare_the_collector()
PARAMS, OVERRIDES = checked(read_params, Path("params.yaml"), config)
STUDY, INPUTS = PARAMS.chosen, checked(Inputs, PARAMS)
ROOT, LOGS, REPORTS = (Path(top, PARAMS.study) for top in ("data/processed", "logs", "reports"))
KEYS = Keys(workflow.get_rule, apply_wildcards, Fingerprints(Path(".snakemake/fingerprints.json")))
ENVIRONMENT = str(RULES.parent / "envs" / "quantmap.yaml")
recover(ROOT)


wildcard_constraints:
    key="[0-9a-f]{12}",
    group="norm_sets|external_norms",
    experiment=r"[\w-]+",
    space=r"[\w-]+",
    method=r"[\w-]+",
    splits=r"\d+(?:-\d+)?",


def keyed(name, file="manifest.json"):
    """A rule's output: a file in the job's own folder."""
    return f"{ROOT}/{name}-{{key}}/{file}"


def logged(name, suffix="log"):
    return f"{LOGS}/{name}-{{key}}.{suffix}"


def timed(name):
    return logged(name, "tsv")


def output_of(name, /, **wildcards):
    """The path of a rule's first output, with its present key."""
    return ancient(KEYS.job(name, wildcards).outputs[0])


def made_by(name, /, **wildcards):
    """A rule's input: another rule's output. Wildcards that are not given are the job's own."""
    return lambda own: output_of(name, **(vars_of(own) | wildcards))


def vars_of(wildcards):
    return dict(wildcards.items()) if hasattr(wildcards, "items") else vars(wildcards)


def raw(*paths):
    """Files that no rule makes. They are keyed by their contents."""
    return [ancient(str(plain_path(Path(path)))) for path in paths]


def doubling(amount):
    """Memory or time: a number or a function of the wildcards, doubled at each retry."""
    return lambda wildcards, attempt: 2 ** (attempt - 1) * (
        amount(wildcards) if callable(amount) else amount
    )


def find_targets():
    """Work out the key of every job that the report, the model and the study's own rules need."""

    def folder(path):
        return str(Path(path).parent)

    keyed_rules = [each for each in workflow.rules if "key" in each.wildcard_names]
    results = folder(output_of("report"))
    parts = {"model": folder(output_of("model"))}
    parts |= {f"spaces/{name}": folder(source_files(name)[0]) for name in STORED_SPACES}
    for each in keyed_rules:
        if each.name not in BUILT_IN and each.wildcard_names == {"key"}:
            parts[f"own/{each.name}"] = folder(output_of(each.name))
        each.set_params(
            provenance=lambda wildcards, name=each.name: KEYS.provenance(name, vars_of(wildcards))
        )
    KEYS.fingerprints.save()
    current = sorted({Path(path).relative_to(ROOT).parts[0] for path in KEYS.jobs})
    return {"report": results, "parts": parts, "out": str(REPORTS), "current": [*current, REPLIES]}
