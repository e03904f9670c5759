"""The solution for one design, from a model or from the solver, ready to be read anywhere."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from argent import problems
from argent.arrays import Floats, Inputs, Sampler
from argent.data.solution import Solution
from argent.errors import InputError, SolverError
from argent.geometry.shape import Shape
from argent.geometry.surface import Surface
from argent.grid import MAX_POINTS, Grid
from argent.metrics import errors_between
from argent.problems.description import Problem
from argent.solver_process import Progress, SolverProcess
from argent.trust import Trust

DEFAULT_RESOLUTION = 256
_CHUNK = 1 << 16
_ERROR_POINTS = 32_768


@dataclass(frozen=True, eq=False)
class Answer:
    problem: Problem
    shape: Shape
    inputs: Inputs
    targets: Sampler
    trust: Trust
    #: What a model built for the design, from which a like design can start.
    scene: object = None

    @cached_property
    def quantities(self) -> dict[str, float]:
        """They do not depend on the points asked for. One that does not exist is NaN."""
        return problems.results(self.problem.name).quantities(self.shape, self.inputs, self.targets)

    def at(
        self,
        points: ArrayLike | Grid | Surface | None = None,
        progress: Callable[[float], None] = lambda fraction: None,
    ) -> "Result":
        """The fields at points (n, dimension), or on a lattice. Outside the domain they are NaN."""
        if points is None:
            points = self.shape.lattice(DEFAULT_RESOLUTION)
        where = points if isinstance(points, Grid | Surface) else _checked(points, self.problem)
        show = problems.results(self.problem.name).fields
        values = np.full((len(self.problem.fields), len(where)), np.nan, dtype=np.float32)
        for start in range(0, len(where), _CHUNK):
            progress(start / len(where))
            some = where[start : start + _CHUNK]
            if len(inside := np.flatnonzero(self.shape.contains(some))):
                values[:, start + inside] = show(self.targets(some[inside]), self.inputs).T
        names = (field.name for field in self.problem.fields)
        return Result(self, where, dict(zip(names, values, strict=True)))


@dataclass(frozen=True, eq=False)
class Result:
    """Each of `fields` has a value for each point, in the points' order."""

    answer: Answer
    where: Floats | Grid | Surface
    fields: dict[str, Floats]

    @property
    def points(self) -> Floats:
        return self.where[:]

    @property
    def quantities(self) -> dict[str, float]:
        return self.answer.quantities

    @property
    def trust(self) -> Trust:
        return self.answer.trust


def solved(
    problem: Problem,
    shape: Shape,
    inputs: Inputs,
    solver: SolverProcess,
    progress: Progress = lambda fraction, text: None,
) -> Answer:
    (outcome,) = solver.solve(shape.to_arrays(), [inputs], progress)
    if isinstance(outcome, SolverError):
        raise outcome
    return reference(problem, shape, inputs, outcome)


def reference(problem: Problem, shape: Shape, inputs: Inputs, solution: Solution) -> Answer:
    untested = tuple(
        f"The solver is validated for {i.name} from {i.usual[0]:g} to {i.usual[1]:g} only."
        for i in problem.inputs
        if np.min(inputs[i.name]) < i.usual[0] or np.max(inputs[i.name]) > i.usual[1]
    )
    trust = Trust("medium", untested) if untested else Trust("high", ("The solver converged.",))
    return Answer(problem, shape, inputs, solution, trust)


def compare(prediction: Answer, truth: Answer) -> dict[str, dict[str, float]]:
    """Each field's `relative_l2`, `mae` and `maximum` error over the whole domain.

    They are summed over the solver's cells, which crowd at peaks that uniform points miss.
    """
    solution = truth.targets
    assert isinstance(solution, Solution)
    inner, weights = solution.quadrature(-(-_ERROR_POINTS // len(solution.cells)))
    points = np.concatenate([inner, solution.points])  # the nodes count for the maximum alone
    weights = np.pad(weights * len(points) / len(inner), (0, len(solution.points)))
    ours, true = (np.column_stack(list(a.at(points).fields.values())) for a in (prediction, truth))
    relative, mae, maximum = errors_between(ours, true, weights[:, None])
    return {
        field.name: {"relative_l2": float(r), "mae": float(m), "maximum": float(worst)}
        for field, r, m, worst in zip(truth.problem.fields, relative, mae, maximum, strict=True)
    }


def _checked(points: ArrayLike, problem: Problem) -> Floats:
    wanted = f"points must be an array of numbers with columns {', '.join(problem.axes)}"
    try:
        array = np.atleast_2d(np.asarray(points, dtype=float))
    except (TypeError, ValueError):
        raise InputError(f"{wanted}.") from None
    if array.ndim != 2 or array.shape[1] != problem.dimension:
        raise InputError(f"{wanted}, not of shape {array.shape}.")
    if len(array) > MAX_POINTS:
        raise InputError(f"there are {len(array):,} points. The limit is {MAX_POINTS:,} at a time.")
    if not (finite := np.isfinite(array).all(axis=1)).all():
        raise InputError(f"point {finite.argmin()} has a coordinate that is NaN or infinite.")
    return array
