"""Solved cases as the paper measures them: the fields, in their own units, at chosen points."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from argent import problems
from argent.arrays import Flags, Floats, Inputs
from argent.checkpoint import Checkpoint
from argent.data.dataset import DataSet
from argent.data.solution import Solution
from argent.geometry.shape import Shape
from argent.nn import Points
from argent.nn.mixing import corrected
from argent.problems.description import Problem
from argent.problems.scene import Scene
from argent.surrogate import scene_for

LOADS = ("vertical", "horizontal", "diagonal")
_CONTEXT = 3000  # as many as a step of the paper's has

#: From predicted and true fields (point, field) to an error for each field.
Metric = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Sample:
    problem: Problem
    shape: Shape
    inputs: Inputs
    solution: Solution
    #: The name of a bracket's load.
    load: str = ""
    _scenes: dict[tuple[str, int, bool], Scene] = field(default_factory=dict)

    def points(self, as_in_training: bool = False) -> Floats:
        """Those at which the problem's errors are defined, or else those of training."""
        cached = problems.features(self.problem).cached_points
        return cached(self.shape, self.solution, not as_in_training, np.random.default_rng(0))[0]

    def true(self, points: Floats) -> Floats:
        return self._fields(self.solution(points))

    @torch.inference_mode()
    def predicted(self, model: Checkpoint, points: Floats, context: Floats) -> Floats:
        """A model that attends to its queries attends to `context`."""
        network, scene = model.network, self._scene(model)

        def batched(values: Floats | Flags | Tensor) -> Tensor:
            return torch.as_tensor(values)[None].to(network.feature_mean)

        def tokens(places: Floats, features: Tensor) -> Points:
            return Points(batched(places), batched(features), batched(np.ones(len(places))) > 0)

        cloud = tokens(scene.cloud_points, scene.cloud_features)
        read = cloud._replace(real=batched(scene.cloud_inside) > 0)
        if network.architecture.reads_queries:
            read = tokens(places := scene.place(context), scene.at(places).features)
        memories = network.encode(cloud, read, list(map(batched, scene.branch)))
        features, prior, gain = scene.at(places := scene.place(points))
        outputs = network.query(batched(places), batched(features), memories)[0].cpu()
        return self._fields(
            scene.to_targets(corrected(prior, gain, outputs, network.signature.mixing).numpy())
        )

    def _scene(self, model: Checkpoint) -> Scene:
        parametric = model.network.architecture.parametric
        if (key := (model.features, len(model.cloud), parametric)) not in self._scenes:
            self._scenes[key] = scene_for(model, self.shape, self.inputs)
        return self._scenes[key]

    def _fields(self, targets: Floats) -> Floats:
        return np.asarray(problems.results(self.problem).fields(targets, self.inputs), dtype=float)


@cache
def samples(path: Path, split: str = "test", most: int | None = None) -> list[Sample]:
    """A bracket that was solved for unit loads gives one for each of LOADS."""
    with DataSet(path) as data:
        problem, found = data.problem, []
        for row in np.flatnonzero(data.splits == split)[:most]:
            case = data.case(int(row))
            shape = problems.shapes(problem).from_arrays(case.shape)
            loads = {"": case.inputs}
            if any(group.name == "load" for group in problem.presets):
                loads = {n: problem.checked_inputs({"load": n}, shape.axes) for n in LOADS}
            elif "load" in case.inputs:
                loads = {problem.inputs[0].options[round(float(case.inputs["load"]))]: case.inputs}
            found += [Sample(problem, shape, loads[name], case.solution, name) for name in loads]
        return found


@cache
def measuring(sample: Sample) -> tuple[Floats, Floats, Floats]:
    """The points at which to measure, the true fields there, and the points to attend to."""
    points = sample.points()
    return points, sample.true(points), sample.points(as_in_training=True)[:_CONTEXT]


def mean_error(model: Checkpoint, some: list[Sample], metric: Metric) -> dict[str, float]:
    errors = [
        metric(sample.predicted(model, points, context), true)
        for sample in some
        for points, true, context in [measuring(sample)]
    ]
    names = [item.name for item in model.problem.fields]
    return dict(zip(names, np.mean(errors, axis=0).tolist(), strict=True))


def relative(predicted: Floats, true: Floats) -> Floats:
    return np.asarray(np.linalg.norm(predicted - true, axis=0) / np.linalg.norm(true, axis=0))
