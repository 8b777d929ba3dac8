"""Read one file of norms, and settle one gold value for each pair."""

from quantmap.norms.experiments import Experiments
from quantmap.norms.gold import Gold
from quantmap.norms.layout import Layout
from quantmap.norms.reading import NormFile, read_set
from quantmap.study.jobs import running

with running(snakemake) as job:
    name, (first, *rest) = job.wildcards.name, job.input.files
    file = NormFile(first.parent if rest else first, Layout(**job.params["layout"]))
    Experiments({name: read_set(name, file, Gold(**job.params["gold"]))}).save(job.out)
