"""The base of every group of settings. Each group lives beside the code that it steers."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Immutable, and strict about unknown keys: a misspelt setting must not pass unseen."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
