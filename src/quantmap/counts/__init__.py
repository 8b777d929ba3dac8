"""Which content words occur together, and how often."""
