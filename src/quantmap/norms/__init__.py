"""Feature norms: how many instances of a concept have a feature, as people judge it."""
