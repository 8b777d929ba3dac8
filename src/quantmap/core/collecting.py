"""Settings of the garbage collector, for a process that quantmap has to itself."""

import atexit
import gc


def spare_the_collector() -> None:
    """Libraries make a great many lasting objects, which it would go through again and again, and
    once more on exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
