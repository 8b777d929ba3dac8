"""One method a file. `quantmap.mapping.method` has the interface."""
