"""Compressed files, and the folders that quantmap stores."""
