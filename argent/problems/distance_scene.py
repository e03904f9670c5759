"""The paper's features: the signed distance and the position, with no prior to correct."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from argent.arrays import Floats
from argent.geometry.distance import distance_to_segments
from argent.geometry.outline import Outline
from argent.problems.scene import Queries, Scene


def distance_features(distance: Floats, points: Floats) -> Tensor:
    return torch.tensor(np.column_stack([distance, points]), dtype=torch.float32)


def without_prior(features: Tensor, outputs: int) -> Queries:
    """The network's outputs are then the prediction itself."""
    nothing = torch.zeros(len(features), outputs)
    return Queries(features, nothing, nothing + 1)


class DistanceScene(Scene):
    """Of a plane problem. The network gives each target in `spread`s from its `mean`.

    The distance is to the `walls` segments, or else to all, and has `sign` in the domain. `unit` is
    the length that is 1 to the network.
    """

    def __init__(
        self,
        outline: Outline,
        cloud: Floats,
        branch: Sequence[Floats],
        mean: ArrayLike,
        spread: ArrayLike,
        *,
        walls: Floats | None = None,
        sign: int = -1,
        unit: float = 1.0,
    ) -> None:
        self._walls = outline.segments if walls is None else walls
        self._sign, self._unit = sign, unit
        self._scaling = torch.tensor(np.array([mean, spread]), dtype=torch.float32)
        self.branch = list(branch)
        self.cloud_points, self.cloud_inside = cloud, outline.contains(cloud * unit)
        sides = np.where(self.cloud_inside, 1, -1)
        self.cloud_features = distance_features(sides * self._distance(cloud), cloud)

    def at(self, points: Floats) -> Queries:
        mean, spread = self._scaling[:, None].expand(-1, len(points), -1)
        return Queries(distance_features(self._distance(points), points), mean, spread)

    def place(self, points: Floats) -> Floats:
        return points / self._unit

    def _distance(self, points: Floats) -> Floats:
        return self._sign * distance_to_segments(points * self._unit, self._walls) / self._unit
