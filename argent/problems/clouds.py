"""Fixed points for a feature set's cloud.

Only a new data set needs them made, so `scipy.stats`, which is slow to import, is imported on use.
"""

import numpy as np
from numpy.typing import ArrayLike

from argent.arrays import Floats


def hypercube(count: int, low: ArrayLike, high: ArrayLike) -> Floats:
    """The paper's cloud: a Latin hypercube in the box between two corners."""
    from scipy.stats import qmc

    return np.asarray(qmc.scale(qmc.LatinHypercube(np.size(low), rng=0).random(count), low, high))


def halton(count: int) -> Floats:
    """Points spread over the unit square."""
    from scipy.stats import qmc

    return np.asarray(qmc.Halton(2, rng=0).random(count))


def midpoints(count: int) -> Floats:
    """Of so many even steps from 0 to 1, (count, 1)."""
    return (np.arange(count)[:, None] + 0.5) / count
