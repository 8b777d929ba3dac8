"""Word vectors: built from counts, trained, or read from a file."""
