"""What programs may rely on: signatures, fields, commands, flags and settings."""

import inspect

import quantmap
from quantmap.ask import results
from quantmap.cli.main import main
from quantmap.study import params


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [p.name + f"={p.default!r}" * (p.default is not p.empty) for p in found]


def interface():
    found = {"exports": quantmap.__all__}
    for name in ("load", "read_norms", "train", "Answer", "Prediction"):
        found[f"python {name}"] = parameters(getattr(quantmap, name))
    for name, method in inspect.getmembers(quantmap.Model, inspect.isfunction):
        if not name.startswith("_"):
            found[f"python Model.{name}"] = parameters(method)
    for name in ("Statement", "Generic", "Verdict", "Neighbour"):
        found[f"fields {name}"] = list(getattr(results, name).__dataclass_fields__)
    for name, command in main.commands.items():
        found[f"command {name}"] = [flag for option in command.params for flag in option.opts]
    groups = [field.annotation for field in params.Groups.model_fields.values()]
    for group in (params.Params, params.Study, params.Corpus, params.NormSet, *groups):
        found[f"settings {group.__name__}"] = list(group.model_fields)
    return found
