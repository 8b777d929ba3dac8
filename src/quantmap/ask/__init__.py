"""Answering: text is read once into queries, and the first component that can answers each."""
