"""The most memory that this process has held."""

import resource
import sys


def peak_gigabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024  # see getrusage(2)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
