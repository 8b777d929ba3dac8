"""Score the external norms again, with each of their concepts held out of training."""

from quantmap.model.predictor import Predictor
from quantmap.model.scoring import evaluate_held_out, save_evaluations
from quantmap.norms.experiments import Experiments
from quantmap.study.jobs import running

with running(snakemake) as job:
    sets = [Experiments.load(folder) for folder in job.input.external]
    found = evaluate_held_out(Predictor.of_job(job), [s.merged for s in sets], job.params["folds"])
    names = [f"{each.merged_name}, concepts held out" for each in sets]
    save_evaluations(dict(zip(names, found, strict=True)), job.out)
