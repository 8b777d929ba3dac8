"""The settings of one fit."""

from typing import Literal

from pydantic import PositiveInt

from quantmap.core.settings import Settings

Components = Literal["auto"] | PositiveInt


class Options(Settings):
    components: Components = "auto"
    seed: int = 0
