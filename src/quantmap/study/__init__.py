"""A study: its settings, the jobs that they call for, and running those. No Snakemake here."""
