"""Names for the arrays that pass between layers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Complexes = NDArray[np.complexfloating[Any, Any]]

#: A problem's inputs by name: a number, or the values of a profile.
Inputs = dict[str, float | Floats]
#: Gives a solution's targets (n, targets) at points (n, dimension) of its domain.
Sampler = Callable[[Floats], Floats]
#: Is told the share of the work that is done, and what is going on.
Progress = Callable[[float, str], None]


def to_complex(points: Floats) -> Complexes:
    return points[..., 0] + 1j * points[..., 1]


def to_points(values: Complexes) -> Floats:
    return np.stack([values.real, values.imag], axis=-1)


def arc_lengths(curve: Complexes) -> Floats:
    """The way along a polyline to each of its points."""
    return np.append(0.0, np.cumsum(np.abs(np.diff(curve))))


def around(boxes: list[Floats]) -> Floats:
    """The lowest and highest corner of some such pairs of corners."""
    return np.array([np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1))])
