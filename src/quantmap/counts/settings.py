"""What is counted. The defaults are the paper's."""

from typing import Literal

from pydantic import Field, PositiveInt

from quantmap.core.settings import Settings

# The SVD holds a contexts x contexts matrix: 3.6 GB at this size.
MOST_CONTEXTS = 30_000


class Counting(Settings):
    contexts: int = Field(default=10_000, ge=1, le=MOST_CONTEXTS)
    targets: PositiveInt = 30_000
    window: Literal["sentence"] | PositiveInt = "sentence"  # or k content words either side
    proper_nouns: bool = False
