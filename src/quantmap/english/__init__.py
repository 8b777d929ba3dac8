"""The built-in model `english`: its norms, its lexicon, and how a word gets its vector."""
