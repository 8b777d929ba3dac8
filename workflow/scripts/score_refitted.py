"""Score the external norms again, with each of their concepts held out of training."""

from quantmap.ask.scoring import evaluate_held_out, save_evaluations
from quantmap.model.fitted import Fitted
from quantmap.norms.experiments import Experiments
from quantmap.study.jobs import running

with running(snakemake) as job:
    sets = [Experiments.load(folder) for folder in job.input.external]
    fitted = Fitted.load(job.input.model, job.input.method)
    embedders = [path for path in job.input.sources if path.suffix == ".py"]
    found = evaluate_held_out(fitted, [s.merged for s in sets], job.params["folds"], embedders)
    names = [f"{each.merged_name}, concepts held out" for each in sets]
    save_evaluations(dict(zip(names, found, strict=True)), job.out)
