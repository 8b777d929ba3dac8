"""Score the saved model as a user would, on its own norms and the external ones."""

from quantmap.api import load
from quantmap.ask.scoring import save_evaluations
from quantmap.norms.experiments import Experiments
from quantmap.study.jobs import running

with running(snakemake) as job:
    embedders = [path for path in job.input.sources if path.suffix == ".py"]
    model = load(job.input.model, vectors=embedders, method_file=job.input.method)
    own, external = Experiments.load(job.input.own), map(Experiments.load, job.input.external)
    sets = {name: own[name] for name in own.sets if not own[name].is_dense}
    sets |= {each.merged_name: each.merged for each in external}
    save_evaluations({name: model.evaluate(norms) for name, norms in sets.items()}, job.out)
