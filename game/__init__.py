"""The game: race rules, drawing, menus, sound, saved data and the command line."""

import os

__version__ = "0.3.0"

# Before numpy loads. Its matrices here are small, and idle BLAS threads spin on the cores that draw and simulate.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
