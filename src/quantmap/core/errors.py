"""The one error that users are meant to read."""


class QuantmapError(Exception):
    """Bad input or settings. The message names the cause, and is shown with no traceback."""
