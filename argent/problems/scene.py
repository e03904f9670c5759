"""A design, made ready for a network. One function builds it for training and for prediction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from torch import Tensor

from argent.arrays import Flags, Floats, Inputs
from argent.trust import Trust


class Queries(NamedTuple):
    """A prediction is `prior + gain × the network's output`: it learns what physics left open."""

    features: Tensor  # (point, feature)
    prior: Tensor  # (point, target)
    gain: Tensor  # (point, target)


class Scene(Protocol):
    """The geometry cloud carries the same features as a query does."""

    cloud_points: Floats  # (token, dimension)
    cloud_features: Tensor  # (token, feature)
    cloud_inside: Flags  # (token,)
    branch: list[Floats]  # one vector for each branch network

    @property
    def doubt(self) -> Trust | None:
        """A reason, found while building the features, to trust a prediction less."""

    def at(self, points: Floats) -> Queries:
        """The features of points in the domain. Each depends on its own point alone."""


@dataclass(frozen=True)
class FeatureSet:
    """`cloud` makes the fixed points that `scene` takes. Data sets and checkpoints store them.

    `scene` takes a shape, its inputs, those points, and None or a like scene to start from.
    """

    scene: Callable[[Any, Inputs, Floats, Any], Scene]
    cloud: Callable[[], Floats]
    #: So many leading features come from the distance to the wall, which queries may go without.
    distance_columns: int
