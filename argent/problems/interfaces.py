"""What each module of a problem's folder provides. The app and the trainer know nothing more."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from argent.airfoils.section import Section
from argent.arrays import Flags, Floats, Inputs, Integers, Progress, Sampler
from argent.data.solution import Solution
from argent.errors import SolverError
from argent.geometry.outline import Outline
from argent.geometry.shape import Choices, Shape
from argent.geometry.sketch import Loop, Node, Sketch
from argent.geometry.solid import Solid
from argent.metrics import Errors
from argent.problems.description import HotSpot, Input, Problem
from argent.problems.parameters import Parameters
from argent.problems.scene import FeatureSet


class Definition(Protocol):
    """`__init__.py`, which imports nothing heavy."""

    PROBLEM: Problem
    #: The name of the feature set that each training preset uses.
    FEATURES: Mapping[str, str]
    CASES_PER_SHAPE: int
    #: How each training preset differs for this problem, in the tables of a settings file.
    #: A key such as "paper deeponet" holds further changes for one kind of model, and
    #: "fast brief" those for a run of a few minutes on a CPU.
    PRESET_CHANGES: Mapping[str, Mapping[str, Any]]


class Shapes(Protocol):
    """`shapes.py`, which also has the members of Outlines or of Solids."""

    SUFFIXES: Sequence[str]
    #: Each family's maker of random shapes, and its share of a mixed data set.
    FAMILIES: Mapping[str, tuple[Callable[[np.random.Generator], Shape], float]]

    def read(self, source: str, choices: Choices | None = None) -> Shape:
        """A file, or a specification such as `cavity:1,0,0`."""

    def from_arrays(self, arrays: Mapping[str, Any]) -> Shape: ...

    PARAMETERS: Sequence[Input]

    def parameters_in(self, source: str) -> tuple[float, ...] | None:
        """The values of PARAMETERS, if `source` is a specification of the family."""


class Solids(Shapes, Protocol):
    #: Values of PARAMETERS.
    EXAMPLES: Mapping[str, tuple[float, ...]]

    def parametric(self, *values: float) -> Solid: ...

    def with_regions(self, solid: Solid, regions: Mapping[str, Integers]) -> Solid: ...

    def toggled(self, solid: Solid, kind: str, point: Floats) -> Solid:
        """Make the hole or face at a point a "support" or a "load", or free it if it is one."""


class Outlines(Shapes, Protocol):
    #: The nodes of the first loop that cannot be edited. If the last is the first, it is closed.
    ANCHORS: Sequence[Node]
    OBSTACLES: bool
    #: If above zero, obstacles are rods of this diameter, and walls are bent but not drawn.
    ROUND: float
    #: An example of the names that `named` takes, or nothing if shapes have none.
    NAMING: str
    #: The lowest and highest corner of the room that new walls usually need.
    DRAWING_AREA: tuple[tuple[float, float], tuple[float, float]]
    #: What to write beside the boundary regions that are more than a wall.
    REGION_LABELS: Mapping[str, str]
    EXAMPLES: Mapping[str, Sketch]

    def parametric(self, *values: float) -> Sketch: ...

    def from_sketch(self, sketch: Sketch) -> Outline:
        """Raises InputError, with the reason, if the sketch is no valid domain."""

    def sketch_of(self, outline: Outline) -> Sketch: ...

    def walls(self, nodes: Sequence[Node]) -> Loop:
        """The first loop, from the points that a user has clicked."""

    def named(self, name: str) -> tuple[float, ...]:
        """Values of PARAMETERS."""

    def name_of(self, *values: float) -> str: ...

    def claims(self, path: Path) -> bool:
        """Whether a file that other problems could open is plainly of this kind. It is quick."""


class Features(Protocol):
    """`features.py`."""

    FEATURE_SETS: Mapping[str, FeatureSet]
    #: What users read for each of `measures`, whose own names checkpoints store.
    MEASURE_LABELS: Mapping[str, str]

    def measures(self, shape: Shape) -> dict[str, float]:
        """Numbers whose ranges over the training set decide trust."""

    def parameters(self, shape: Shape) -> Parameters:
        """What a DeepONet's branch takes. Without this function it takes the measures."""

    def cached_points(
        self, shape: Shape, solution: Solution, held_out: bool, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Points in random order, and weights with mean 1 that undo any crowding.

        Those of a held-out case are where the problem's errors are defined.
        """


class Solver(Protocol):
    """`solver.py`, which only a child process imports."""

    def solve(
        self, shape: Shape, cases: Sequence[Inputs], progress: Progress
    ) -> Iterator[Solution | SolverError]:
        """One outcome for each case."""


class Results(Protocol):
    """`results.py`."""

    def fields(self, targets: Floats, inputs: Inputs) -> Floats:
        """The shown fields (n, field) from the learned targets (n, target)."""

    def quantities(self, shape: Shape, inputs: Inputs, targets: Sampler) -> dict[str, float]: ...

    def derived(self, targets: Floats, inputs: Inputs, name: str) -> Floats:
        """One of the problem's derived fields, if it has any."""


class ObstacleResults(Results, Protocol):
    def per_obstacle(self, outline: Outline, inputs: Inputs, targets: Sampler) -> dict[str, Floats]:
        """Each of the problem's `per_obstacle` quantities, in the order of the outline's rings."""


class SolidResults(Results, Protocol):
    #: The share of a part's size over which a hot spot's stress is averaged.
    RADIUS: float

    def hot_spots(self, solid: Solid, inputs: Inputs, targets: Sampler) -> list[HotSpot]:
        """The worst first."""

    def strength(self, inputs: Inputs) -> float:
        """The stress at which the material yields."""

    def clear_of_supports(self, solid: Solid, points: Floats) -> Flags:
        """Where stress means something. An ideal clamp makes it unbounded beside itself."""

    def load(self, inputs: Inputs) -> Floats:
        """The force and the moment, (2, 3)."""

    def reactions(self, inputs: Inputs, solution: Solution) -> Floats:
        """The force (support, 3) that each support puts on the part."""


class SectionResults(Results, Protocol):
    def unit_flow(self, targets: Floats) -> Floats:
        """The velocity's components over the stream's speed, and the pressure coefficient."""

    def friction(self, section: Section, targets: Sampler) -> Floats:
        """The friction coefficient at each point of the wall, positive clockwise."""

    def gauges(self, section: Section) -> Floats:
        """If there is an angle to vary: the points whose targets give the coefficients."""

    def coefficients(self, at_gauges: Floats) -> Floats:
        """Lift, drag and moment, from those targets (..., point, target)."""


class Scores(Protocol):
    """`scores.py`, if the problem has `scores`. It imports nothing heavy."""

    def errors(self, predicted: Floats, reference: Floats, weight: Floats) -> Errors:
        """Errors (case, score) from a model's outputs (case, point, output)."""
