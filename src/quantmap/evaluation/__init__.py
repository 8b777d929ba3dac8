"""Scoring methods on concepts that they have not seen."""
