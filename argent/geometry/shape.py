"""What the rest of the library asks of a shape, in two dimensions or three."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from argent.arrays import Flags, Floats


class Shape(Protocol):
    """A domain in its problem's frame."""

    @property
    def bounds(self) -> Floats:
        """The lowest and the highest corner, (2, dimension)."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed or changed on the way from the file."""

    def contains(self, points: Floats) -> Flags:
        """Which points lie in the domain. The boundary belongs to it."""

    def signed_distance(self, points: Floats) -> Floats:
        """The distance to the boundary, negative inside."""

    def sample(self, count: int, rng: np.random.Generator) -> Floats:
        """Points drawn uniformly from the domain."""

    def to_arrays(self) -> Mapping[str, NDArray[Any]]:
        """The shape as a data set stores it."""
