"""Names for the arrays that pass between layers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

#: A problem's inputs by name: a number, or the values of a profile.
Inputs = dict[str, float | Floats]
#: Gives a solution's targets (n, targets) at points (n, dimension) of its domain.
Sampler = Callable[[Floats], Floats]
#: Is told the share of the work that is done, and what is going on.
Progress = Callable[[float, str], None]
