"""`gp` on a large table: kriging along concepts and along features, with a logit on top."""
