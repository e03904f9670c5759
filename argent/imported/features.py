"""What the networks see of an imported problem's shapes, in training and in prediction alike."""

from functools import partial

import numpy as np
from scipy.stats import qmc
from torch import Tensor

from argent.arrays import Floats, Inputs
from argent.data.solution import Solution
from argent.geometry.outline import Outline
from argent.geometry.shape import Shape
from argent.geometry.solid import Shell, Solid
from argent.imported.boundary import pieces_of
from argent.imported.potentials import Potentials
from argent.imported.scene import ImportedScene
from argent.problems.description import Problem
from argent.problems.distance_scene import distance_features
from argent.problems.scene import FeatureSet

_HELD_OUT, _TRAINED = 8192, 4096


class DistanceScene(ImportedScene):
    """The paper's form: signed distance and position, on a fixed cloud and at the queries."""

    def __init__(
        self, problem: Problem, shape: Shape, inputs: Inputs, cloud: Floats, near: object = None
    ) -> None:
        super().__init__(problem, shape, inputs)
        self.cloud_points, self.cloud_features = cloud, self.features(cloud)
        self.cloud_inside = self.cloud_features[:, 0].numpy() <= 0

    def features(self, points: Floats) -> Tensor:
        return distance_features(self.shape.signed_distance(points), points)


class PotentialScene(ImportedScene):
    """The cloud is fixed points of the box, and points of the shape's own boundary."""

    def __init__(
        self, problem: Problem, shape: Shape, inputs: Inputs, cloud: Floats, near: object = None
    ) -> None:
        super().__init__(problem, shape, inputs)
        self._potentials = Potentials(self.shape)
        walls = self._potentials.some_points(len(cloud))
        self.cloud_points = np.concatenate([cloud, walls])
        self.cloud_inside = np.append(self.shape.contains(cloud), np.ones(len(walls), bool))
        self.cloud_features = self.features(self.cloud_points)
        self.cloud_features.numpy()[~self.cloud_inside, 0] *= -1  # the distance

    def features(self, points: Floats) -> Tensor:
        return self._potentials(points)


class Features:
    def __init__(self, problem: Problem) -> None:
        self.problem, plane = problem, problem.dimension == 2
        self.FEATURE_SETS = {
            "potentials-1": FeatureSet(
                partial(PotentialScene, problem), partial(self.box, 64 if plane else 128), 4
            ),
            "distance-1": FeatureSet(
                partial(DistanceScene, problem), partial(self.box, 2048 if plane else 4096), 1
            ),
        }
        unit, power = problem.length_unit, "²" if plane else "³"
        self.MEASURE_LABELS = {
            **{f"{end}_{a}": f"{end} {a} (in {unit})" for end in _ENDS for a in problem.axes},
            "content": f"{'area' if plane else 'volume'} (in {unit}{power})",
            "boundary": f"{'perimeter' if plane else 'surface'} (in {unit}{'²' * (not plane)})",
            "holes": "number of holes" if plane else "number of inner surfaces",
            "smallest_hole": f"smallest hole (in {unit})",
            "largest_hole": f"largest hole (in {unit})",
        }

    def box(self, count: int) -> Floats:
        """Points spread over the training shapes' box, in the model's frame."""
        assert self.problem.origin
        half = np.subtract(self.problem.origin.high, self.problem.origin.low)
        return np.asarray((2 * qmc.Sobol(len(half), rng=0).random(count) - 1) * half / half.max())

    def measures(self, shape: Shape) -> dict[str, float]:
        holes = [float(np.ptp(piece.bounds, axis=0).max()) for piece in pieces_of(shape)[1:]]
        values = {
            f"{end}_{axis}": value
            for end, corner in zip(_ENDS, shape.bounds, strict=True)
            for axis, value in zip(self.problem.axes, corner, strict=True)
        }
        if isinstance(shape, Outline):
            values |= {"content": shape.polygon.area, "boundary": shape.lengths.sum()}
        elif isinstance(shape, Solid):
            values |= {} if isinstance(shape, Shell) else {"content": abs(shape.volume)}
            values["boundary"] = shape.surface.areas.sum()
        values |= {"holes": len(holes), "largest_hole": max(holes, default=0)}
        values["smallest_hole"] = min(holes, default=0)
        return {name: float(value) for name, value in values.items()}

    def cached_points(
        self, shape: Shape, solution: Solution, held_out: bool, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Errors are defined at the nodes. Where cells join them, training also looks between."""
        between = 0 if held_out or not solution.order else _TRAINED // 4
        count = _HELD_OUT if held_out else _TRAINED
        nodes = solution.points[np.resize(rng.permutation(len(solution.points)), count - between)]
        points = np.concatenate([nodes, shape.sample(between, rng)]) if between else nodes
        return rng.permutation(points), np.ones(count)


_ENDS = ("least", "greatest")
code_for = Features
