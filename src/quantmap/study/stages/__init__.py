"""One stage a module, whose `run` fills the folder `out` from its other arguments.

They stand apart because a job's key covers the source of all that its stage imports.
"""
