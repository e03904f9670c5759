"""The frame, the branch and the scaling of an imported problem, whatever its features."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np
from torch import Tensor

from argent.arrays import Floats, Inputs
from argent.geometry.outline import Outline
from argent.geometry.shape import Shape
from argent.geometry.solid import Solid
from argent.geometry.surface import Surface
from argent.problems.description import Input, Problem
from argent.problems.distance_scene import without_prior
from argent.problems.scene import Queries, Scene

_WIDE = 30.0  # an input that spans this ratio is learned by its logarithm too


class ImportedScene(Scene):
    """In its frame the training shapes' box runs from −1 to 1 along its longest side.

    Its outputs are the fields less their means, over their spreads, so no unit is too small or too
    large for single precision.
    """

    def __init__(self, problem: Problem, shape: Shape, inputs: Inputs) -> None:
        origin = problem.origin
        assert origin
        self._middle, self._half = np.add(origin.low, origin.high) / 2, origin.size / 2
        self._means = np.array([field.mean for field in problem.fields])
        self._spreads = np.array(origin.spreads)
        self.shape = self._placed(shape)
        learned = (item for item in problem.inputs if item.effect == "learned")
        values = [value for item in learned for value in _scaled(item, float(inputs[item.name]))]
        self.branch = [np.array(values)] if values else []

    @abstractmethod
    def features(self, points: Floats) -> Tensor: ...

    def at(self, points: Floats) -> Queries:
        return without_prior(self.features(points), len(self._means))

    def place(self, points: Floats) -> Floats:
        return np.asarray((points - self._middle) / self._half)

    def to_outputs(self, targets: Floats) -> Floats:
        return np.asarray((targets - self._means) / self._spreads)

    def to_targets(self, outputs: Floats) -> Floats:
        return np.asarray(outputs * self._spreads + self._means)

    def norms(self, outputs: Floats, weights: Floats) -> Floats:
        """A case in which a field stays at its mean must not steer all the rest."""
        return np.maximum(super().norms(outputs, weights), 0.05)

    def _placed(self, shape: Shape) -> Shape:
        if isinstance(shape, Outline):
            rings = tuple(map(self.place, shape.rings))
            return Outline(rings, tolerance=shape.tolerance / self._half)
        assert isinstance(shape, Solid)
        return replace(
            shape, surface=Surface(self.place(shape.surface.vertices), shape.surface.faces)
        )


def _scaled(item: Input, value: float) -> list[float]:
    if item.options:
        return [float(round(value) == index) for index in range(len(item.options))]
    low, high = item.usual
    shares = [(value - low) / (high - low)]
    if low > 0 and high > _WIDE * low:
        shares.append(np.log(max(value / low, 1e-3)) / np.log(high / low))
    return [2 * share - 1 for share in shares]
