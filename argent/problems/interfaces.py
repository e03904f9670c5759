"""What each module of a problem's folder provides. The app and the trainer know nothing more.

A problem that only has a solver needs no `features.py`, FEATURES, FAMILIES or editor.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from argent.arrays import Floats, Inputs, Progress, Sampler
from argent.data.solution import Solution
from argent.errors import SolverError
from argent.geometry.outline import Outline
from argent.geometry.shape import Choices, Shape
from argent.geometry.sketch import Node, Sketch
from argent.problems.description import Input, Problem
from argent.problems.scene import FeatureSet


class Definition(Protocol):
    """`__init__.py`, which imports nothing heavy."""

    PROBLEM: Problem
    #: The name of the feature set that each training preset uses.
    FEATURES: Mapping[str, str]
    CASES_PER_SHAPE: int


class Shapes(Protocol):
    """`shapes.py`. The members from ANCHORS on serve the app's 2-D editor."""

    SUFFIXES: Sequence[str]
    #: Each family's maker of random shapes, and its share of a mixed data set.
    FAMILIES: Mapping[str, tuple[Callable[[np.random.Generator], Shape], float]]

    def read(self, source: str, choices: Choices | None = None) -> Shape:
        """A file, or a specification such as `cavity:1,0,0`."""

    def from_arrays(self, arrays: Mapping[str, Any]) -> Shape: ...

    #: The first and last nodes of the outer loop, which cannot be edited.
    ANCHORS: tuple[Node, Node]
    #: The lowest and highest corner of the room that new walls usually need.
    DRAWING_AREA: tuple[tuple[float, float], tuple[float, float]]
    #: What to write beside the boundary regions that are more than a wall.
    REGION_LABELS: Mapping[str, str]
    EXAMPLES: Mapping[str, Sketch]
    PARAMETERS: Sequence[Input]

    def parametric(self, *values: float) -> Sketch: ...

    def from_sketch(self, sketch: Sketch) -> Outline:
        """Raises InputError, with the reason, if the sketch is no valid domain."""


class Features(Protocol):
    """`features.py`."""

    FEATURE_SETS: Mapping[str, FeatureSet]
    #: What users read for each of `measures`, whose own names checkpoints store.
    MEASURE_LABELS: Mapping[str, str]

    def measures(self, shape: Shape) -> dict[str, float]:
        """Numbers whose ranges over the training set decide trust."""

    def training_points(
        self, shape: Shape, count: int, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Points in random order, and weights with mean 1 that undo their crowding."""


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
