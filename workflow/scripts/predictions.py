"""Copy held-out predictions to a path with no key, by which a user can ask for them."""

from pathlib import Path

import pandas as pd

from quantmap.files.cache import remember_result
from quantmap.quantifiers.scale import with_quantifier_names
from quantmap.sheets.writing import write_table
from quantmap.study.publishing import STUDY

pairs = pd.read_parquet(Path(snakemake.input.predictions).with_name("pairs.parquet"))
write_table(with_quantifier_names(pairs), Path(snakemake.output.table))
remember_result(Path(snakemake.output.table), STUDY)
