"""The few numbers by which a DeepONet knows a shape."""

from typing import NamedTuple

import numpy as np

from argent import problems
from argent.arrays import Floats
from argent.geometry.shape import Shape
from argent.problems.description import Problem


class Parameters(NamedTuple):
    #: Each is about 1 in size, and every shape of a problem has equally many.
    values: Floats
    #: False for a shape outside the family that they span, to which they are only fitted.
    describe: bool = True


def parameters_of(problem: Problem, shape: Shape) -> Parameters:
    """A problem whose `features` has no `parameters` gives its measures."""
    code = problems.features(problem)
    if own := getattr(code, "parameters", None):
        return own(shape)
    return Parameters(np.arcsinh(list(code.measures(shape).values())) / 4)
