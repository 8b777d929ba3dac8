"""Corpus files in, content words by sentence out."""
