"""Needs every result. Makes the metrics, tables, figures and page."""


use rule norms as report with:
    wildcard_constraints:
        job=jobs_of("report"),
