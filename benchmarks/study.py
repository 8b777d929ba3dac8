"""How long a whole study takes from nothing, in each of some checkouts in turn. Linux only.

    python benchmarks/study.py STUDY CORES CHECKOUT...

Each checkout must have its own .venv, its data/raw/, and no results yet. The longest chain of jobs
is what a run would wait for with any number of cores. With two checkouts, the largest differences
between their tables follow.
"""

import io
import resource
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pandas as pd


def snakemake(checkout: Path, study: str, *options: str) -> str:
    command = [checkout / ".venv/bin/snakemake", *options, "--config", f"study={study}"]
    return subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=True).stdout


def longest_chain(checkout: Path, study: str) -> tuple[float, list[str]]:
    summary = io.StringIO(snakemake(checkout, study, "--detailed-summary"))
    jobs = pd.read_csv(summary, sep="\t", index_col="output_file", na_filter=False)
    jobs = jobs[jobs.index.str.endswith("manifest.json")]

    @cache
    def ending_in(output: str) -> tuple[float, list[str]]:
        job, name = jobs.loc[output], Path(output).parent.name
        seconds = pd.read_csv(checkout / "logs" / study / f"{name}.tsv", sep="\t")["s"][0]
        earlier = [
            ending_in(each) for each in job["input-file(s)"].split(",") if each in jobs.index
        ]
        before, names = max(earlier, default=(0.0, []))
        return before + seconds, [*names, f"{name.rpartition('-')[0]} {seconds:.0f}"]

    return max(map(ending_in, jobs.index))


def differences(study: str, *checkouts: Path) -> pd.DataFrame:
    """Of each measure's mean over the splits."""
    first, second = (
        pd.read_csv(c / "reports" / study / "tables/scores.tsv", sep="\t") for c in checkouts
    )
    both = first.merge(second, on=list(first.columns[:6]))
    means = both[["mean_x", "mean_y"]].map(lambda value: float(str(value).lstrip("'")))
    return both.iloc[:, :6].assign(
        splits=both["splits_x"], moved=(means["mean_y"] - means["mean_x"]).abs()
    )


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    study, cores, checkouts = sys.argv[1], sys.argv[2], [Path(c).resolve() for c in sys.argv[3:]]
    for checkout in checkouts:
        start, used = time.perf_counter(), processor_seconds()
        snakemake(checkout, study, "--cores", cores)
        wall, used = time.perf_counter() - start, processor_seconds() - used
        print(f"{checkout}: {wall:.0f} s, and {used:.0f} s of processor time")
        seconds, names = longest_chain(checkout, study)
        print(f"  longest chain, {seconds:.0f} s: {', '.join(names)}")
    if len(checkouts) == 2:
        moved = differences(study, *checkouts).groupby(["kind", "measure"])["moved"].max()
        print(moved.unstack(0).round(4).to_string())
