"""The types of generic that experiments contrast, apart so that `--help` imports nothing heavy."""

from typing import Literal

StimulusType = Literal["majority", "characteristic", "striking", "rejected", "false"]
