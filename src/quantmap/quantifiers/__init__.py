"""From predicted shares to quantifiers, and how good those are."""
