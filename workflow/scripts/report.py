"""Score the held-out predictions, and write the tables, figures and page."""

from quantmap.files import storage
from quantmap.report.gathering import gather_report
from quantmap.report.writing import write_report
from quantmap.study.jobs import running

with running(snakemake) as job:
    report = gather_report(**vars(job.input), **job.params, checksums=job.checksums)
    with storage.writing(job.out, "report") as draft:
        write_report(report, draft.path)
