"""Solved cases as the paper measures them: the fields, in their own units, at chosen points."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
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
from argent.metrics import errors_between
from argent.nn import Points
from argent.nn.mixing import corrected
from argent.problems.description import Problem
from argent.problems.scene import Scene
from argent.surrogate import scene_for

LOADS = ("vertical", "horizontal", "diagonal")
_CONTEXT = 3000  # as many as a step of the paper's has

#: From predicted and true fields (point, field) to an error for each field.
Metric = Callable[[Floats, Floats], Floats]
Models = Mapping[str, Checkpoint]
#: By model, and then by field.
Errors = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class Sample:
    problem: Problem
    shape: Shape
    inputs: Inputs
    solution: Solution
    #: The name of a bracket's load.
    load: str = ""
    #: The last scene of each kind, with its load. The samples of one case share them.
    _scenes: dict[tuple[str, int, bool], tuple[str, Scene]] = field(default_factory=dict)

    @cached_property
    def context(self) -> Floats:
        """Points that lie as in training."""
        return self.points(held_out=False)[:_CONTEXT]

    def errors(self, models: Models, metric: Metric) -> Floats:
        """(model, field), at the points where the problem's errors are defined."""
        true = self.true(points := self.points(held_out=True))
        return np.array(
            [metric(self.predicted(m, points, self.context), true) for m in models.values()]
        )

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

    def points(self, held_out: bool) -> Floats:
        cached = problems.features(self.problem).cached_points
        return cached(self.shape, self.solution, held_out, np.random.default_rng(0))[0]

    def _scene(self, model: Checkpoint) -> Scene:
        key = model.features, len(model.cloud), model.network.architecture.parametric
        load, scene = self._scenes.get(key, ("", None))
        if not (scene and (load == self.load or "Fx" in scene.free)):
            scene = scene_for(model, self.shape, self.inputs)
            self._scenes[key] = self.load, scene
        return scene

    def _fields(self, targets: Floats) -> Floats:
        return np.asarray(problems.results(self.problem).fields(targets, self.inputs), dtype=float)


def samples(path: Path, split: str = "test") -> Iterator[Sample]:
    """One at a time, for a bracket's is large. One solved for unit loads gives each of LOADS."""
    with DataSet(path) as data:
        problem = data.problem
        for row in np.flatnonzero(data.splits == split):
            case = data.case(int(row))
            shape = problems.shapes(problem).from_arrays(case.shape)
            loads = {"": case.inputs}
            if any(group.name == "load" for group in problem.presets):
                loads = {n: problem.checked_inputs({"load": n}, shape.axes) for n in LOADS}
            elif "load" in case.inputs:
                loads = {problem.inputs[0].options[round(float(case.inputs["load"]))]: case.inputs}
            first = Sample(problem, shape, case.inputs, case.solution)
            yield from (replace(first, inputs=loads[name], load=name) for name in loads)


def mean_errors(models: Models, some: Iterable[Sample], metric: Metric) -> Errors:
    return means_of(models, [sample.errors(models, metric) for sample in some])


def means_of(models: Models, errors: Sequence[Floats]) -> Errors:
    """From what `Sample.errors` gave."""
    means = np.mean(errors, axis=0).tolist()
    return {
        name: dict(zip((item.name for item in model.problem.fields), row, strict=True))
        for (name, model), row in zip(models.items(), means, strict=True)
    }


def relative(predicted: Floats, true: Floats) -> Floats:
    return errors_between(predicted, true).relative_l2
