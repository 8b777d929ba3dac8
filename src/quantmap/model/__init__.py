"""A trained model: fitting it, storing it, and asking it questions."""
