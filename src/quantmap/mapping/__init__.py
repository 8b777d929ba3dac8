"""Learning to map word vectors to how many of a concept have a feature."""
