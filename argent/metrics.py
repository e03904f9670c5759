"""The error of predicted values against reference values."""

from typing import NamedTuple

import numpy as np

from argent.arrays import Floats


class Errors(NamedTuple):
    relative_l2: Floats
    mae: Floats
    maximum: Floats


def errors_between(predicted: Floats, reference: Floats, weight: Floats | None = None) -> Errors:
    """Errors over the points of arrays (..., point, field). Weights (..., point, 1) average 1."""
    weight = np.ones(1) if weight is None else weight
    difference = np.abs(predicted - reference)
    energy = np.maximum((weight * reference**2).sum(axis=-2), np.finfo(float).tiny)
    relative = np.sqrt((weight * difference**2).sum(axis=-2) / energy)
    return Errors(relative, (weight * difference).mean(axis=-2), difference.max(axis=-2))
