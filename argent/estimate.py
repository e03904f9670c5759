"""What a calibrated model expects of its own error on one design."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from argent.arrays import Floats

#: The share of designs like the validation cases whose true quantity lies in its interval.
COVERAGE = 0.9


class Margin(NamedTuple):
    """Half the width of an interval, in the quantity's unit or else in its logarithm."""

    size: float
    relative: bool

    def around(self, value: float) -> tuple[float, float]:
        if not self.relative:
            return value - self.size, value + self.size
        ends = value * math.exp(-self.size), value * math.exp(self.size)
        return min(ends), max(ends)


@dataclass(frozen=True, eq=False)
class Estimate:
    """Nothing in it depends on the inputs that an answer is free to change."""

    #: The relative L2 error, for each of the problem's `scored`.
    errors: Mapping[str, float]
    margins: Mapping[str, Margin]
    #: From points to targets (draw, point, target). The first draw is the prediction, and each
    #: of the others is off by the expected error, with signs of its own.
    draws: Callable[[Floats], Floats]


class Neighbour(NamedTuple):
    """A training shape."""

    #: That of its first case in the data set.
    name: str
    #: In units of the usual distance from a training shape to the next.
    distance: float
    #: Polylines (n, 2) that draw it. Each ends at its own first point.
    lines: list[Floats]
