"""Tables as people save them: TSV, CSV, xlsx or Parquet."""
