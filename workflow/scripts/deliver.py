"""Copy the results to reports/, and say where they are."""

from quantmap.study.publishing import deliver

deliver(**snakemake.params.delivery, tidy=snakemake.params.prune, log=snakemake.log[0])
