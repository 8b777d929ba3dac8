"""English: names, morphology, and the way between features and sentences."""
