"""The parts of the default method: similarities, the Gaussian process, and relevance."""
