"""The solution for one design, from a model or from the solver, ready to be read anywhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
from numpy.typing import ArrayLike

from argent import problems
from argent.arrays import Floats, Inputs, Progress, Sampler
from argent.data.solution import Solution
from argent.errors import InputError, SolverError, SolverMissing
from argent.estimate import Estimate, Neighbour
from argent.examples import stored_solution
from argent.geometry.outline import Outline
from argent.geometry.shape import Shape
from argent.geometry.surface import Surface
from argent.grid import MAX_POINTS, Grid
from argent.problems.description import ENVELOPE, Problem, Variable
from argent.solver_process import SolverProcess
from argent.trust import Trust

DEFAULT_RESOLUTION = 256
_CHUNK = 1 << 16


@dataclass(frozen=True, eq=False)
class Answer:
    problem: Problem
    shape: Shape
    inputs: Inputs
    targets: Sampler
    trust: Trust
    #: What a model built for the design, from which a like design can start.
    scene: object = None
    #: The inputs that may change while `targets` stay.
    free: frozenset[str] = frozenset()
    #: The derived fields that it cannot give.
    lacks: frozenset[str] = frozenset()
    #: The factor on its hot spots' stress, which lowers its safety factor. The solver's is 1.
    allowance: float = 1.0
    #: Whether fields and quantities are the worst of the problem's preset loads.
    envelope: bool = False
    #: The name of the file that it was read from, if another program solved it.
    source: str = ""
    #: Whether `targets` gives the fields themselves, with NaN for any that its file lacks. Nothing
    #: else can then be derived from it.
    direct: bool = False
    #: None for a solver's answer, and for a model that is not calibrated.
    estimate: Estimate | None = None
    #: Finds the training shapes that are most like its own, the nearest first.
    nearest: Callable[[], list[Neighbour]] = list

    @cached_property
    def cases(self) -> dict[str, Inputs]:
        return self.problem.cases(self.inputs, self.shape.axes, self.envelope)

    @property
    def presets(self) -> dict[str, str]:
        """The load's and the material's names, where the problem has such presets."""
        return self.problem.preset_names(self.inputs, self.shape.axes, self.envelope)

    @property
    def caption(self) -> str:
        """The inputs in a line, with the names of the load and the material."""
        values, parts = self.problem.with_aliases(self.inputs), []
        names = (item.name for item in (*self.problem.inputs, *self.problem.conditions))
        left = {name: values[name] for name in names if isinstance(values[name], float)}
        for group, name in zip(self.problem.presets, self.presets.values(), strict=True):
            own = {key: left.pop(key) for key in list(left) if key in group.inputs}
            listed = ", ".join(f"{k} = {v:g}" for k, v in own.items() if v or not group.vectors)
            detail = f" ({listed or 'none'})" * (name != ENVELOPE)
            parts.append(f"{group.name}: {name}{detail}")
        return ", ".join([*parts, *(f"{name} = {value:g}" for name, value in left.items())])

    @property
    def known_fields(self) -> list[str]:
        """All of the problem's, unless it comes from a file that lacks some."""
        names = [field.name for field in self.problem.fields]
        if self.direct and isinstance(self.targets, Solution):
            return [n for n, v in zip(names, self.targets.values[0], strict=True) if np.isfinite(v)]
        return names

    def under(self, inputs: Inputs, envelope: bool = False) -> "Answer | None":
        """The answer for other inputs, if it needs no new work."""
        changed = {k for k, v in inputs.items() if not np.array_equal(v, self.inputs[k])}
        if not changed and envelope == self.envelope:
            return self
        changed |= self.problem.unused_inputs(envelope)
        return replace(self, inputs=inputs, envelope=envelope) if changed <= self.free else None

    def enveloped(self) -> "Answer":
        if not (answer := self.under(self.inputs, envelope=True)):
            raise InputError("this model predicts one load at a time, so it has no envelope.")
        return answer

    @cached_property
    def quantities(self) -> dict[str, float]:
        """They do not depend on the points asked for. One that does not exist is NaN."""
        if self.direct:
            return {quantity.name: np.nan for quantity in self.problem.quantities}
        measure = problems.results(self.problem).quantities
        found = [measure(self.shape, inputs, self.targets) for inputs in self.cases.values()]
        each = {q: [case[q.name] for case in found] for q in self.problem.quantities}
        return {
            q.name: min(values) / self.allowance if q.lower_is_worse else max(values)
            for q, values in each.items()
        }

    @property
    def estimated_errors(self) -> dict[str, float]:
        """The relative L2 error to expect, for each of the problem's `scored`."""
        return dict(self.estimate.errors) if self.estimate else {}

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """Where the solver's value lies nine times in ten, for each quantity that has a margin."""
        if not self.estimate or self.direct:
            return {}
        found = {}
        for quantity in self.problem.quantities:
            if margin := self.estimate.margins.get(quantity.name):
                value = self.quantities[quantity.name]
                low, high = margin.around(value * self.allowance**quantity.lower_is_worse)
                if np.isfinite([low, high]).all():
                    found[quantity.name] = min(low, value), max(high, value)
        return found

    def error_map(self, derived: Sequence[str] = ()) -> "Answer | None":
        """An answer whose fields, and some derived ones, are the absolute errors to expect of this
        one's. Under the envelope each is the largest of any load."""
        if not (estimate := self.estimate) or self.direct:
            return None
        loads = [replace(self, inputs=inputs, envelope=False) for inputs in self.cases.values()]

        def errors(points: Floats) -> Floats:
            targets, found = estimate.draws(points), []
            for load in loads:
                fields, *others = ([*load.fields_of(draw, derived).values()] for draw in targets)
                found.append(np.sqrt(np.mean(np.square(np.subtract(others, fields)), axis=0)))
            return np.asarray(np.max(found, axis=0).T)

        return self.with_errors(errors, "Estimated error", derived)

    def with_errors(self, errors: Sampler, kind: str, derived: Sequence[str] = ()) -> "Answer":
        """One that has these magnitudes in place of its fields and of some derived ones."""
        known = {item.name: item for item in self.problem.derived}
        sizes = (
            Variable(item.name, f"{kind} of {item.name}", item.unit, False, clip=1.0)
            for item in (*self.problem.fields, *map(known.__getitem__, derived))
        )
        problem = replace(self.problem, fields=tuple(sizes), derived=(), velocity=())
        design = problem, self.shape, self.inputs, errors, self.trust
        return Answer(*design, envelope=self.envelope, direct=True)

    @cached_property
    def per_obstacle(self) -> list[dict[str, float]]:
        """Each obstacle's `x` and `y`, and its share of the problem's `per_obstacle` quantities."""
        if self.direct or not (self.problem.per_obstacle and isinstance(self.shape, Outline)):
            return []
        measure = problems.obstacle_results(self.problem).per_obstacle
        x, y = np.transpose([ring.mean(axis=0) for ring in self.shape.rings[1:]]).round(9)
        columns = {"x": x, "y": y} | measure(self.shape, self.inputs, self.targets)
        return [{name: float(v[n]) for name, v in columns.items()} for n in range(len(x))]

    def fields_of(self, targets: Floats, derived: Sequence[str] = ()) -> dict[str, Floats]:
        """The problem's fields, and some of its derived ones, at the points of those targets."""
        names = [*(item.name for item in self.problem.fields), *derived]
        if self.direct:
            columns = np.pad(targets, ((0, 0), (0, len(derived))), constant_values=np.nan)
            return dict(zip(names, columns.T, strict=True))
        known = [item.name for item in self.problem.derived]
        if unknown := [name for name in derived if name not in known]:
            raise InputError(
                f"{self.problem.name} has no derived field named {unknown[0]!r}. "
                f"It has: {', '.join(known) or 'none'}."
            )
        code, found = problems.results(self.problem), []
        for inputs in self.cases.values():
            more = (code.derived(targets, inputs, name) for name in derived)
            found.append([*code.fields(targets, inputs).T, *more])
        return {name: reduce(_larger, values) for name, *values in zip(names, *found, strict=True)}

    def at(
        self,
        points: ArrayLike | Grid | Surface | None = None,
        progress: Callable[[float], None] = lambda fraction: None,
        derived: Sequence[str] = (),
    ) -> "Result":
        """The fields at points (n, dimension), or on a lattice. Outside the domain they are NaN."""
        if points is None:
            points = self.shape.lattice(DEFAULT_RESOLUTION)
        where = points if isinstance(points, Grid | Surface) else _checked(points, self.problem)
        names = [*(item.name for item in self.problem.fields), *derived]
        fields = {name: np.full(len(where), np.nan, dtype=np.float32) for name in names}
        for start in range(0, len(where), _CHUNK):
            progress(start / len(where))
            some = where[start : start + _CHUNK]
            known = isinstance(where, Surface)  # which was cut from the shape
            inside = np.arange(len(some)) if known else np.flatnonzero(self.shape.contains(some))
            if len(inside):
                for name, values in self.fields_of(self.targets(some[inside]), derived).items():
                    fields[name][start + inside] = values
        return Result(self, where, fields)


def _larger(first: Floats, second: Floats) -> Floats:
    return np.where(np.abs(second) > np.abs(first), second, first)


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
    if not problem.solvable:
        raise SolverMissing(
            f"{problem.name} was imported, and has no solver here. Open a result of your own "
            "solver as the reference."
        )
    (outcome,) = solver.solve(shape.to_arrays(), [inputs], progress)
    if isinstance(outcome, SolverMissing) and (stored := stored_solution(problem, shape, inputs)):
        note = "The solver is not installed. This solution of the example comes with the package."
        return replace(reference(problem, shape, inputs, stored), trust=Trust("high", (note,)))
    if isinstance(outcome, SolverError):
        raise outcome
    return reference(problem, shape, inputs, outcome)


def reference(problem: Problem, shape: Shape, inputs: Inputs, solution: Solution) -> Answer:
    if not problem.solvable:
        trust = Trust("high", ("It is a case of the data set.",))
        return Answer(problem, shape, inputs, solution, trust, source="the data set")
    values = problem.with_aliases(inputs)
    untested = tuple(
        f"The solver is validated for {i.name} from {i.usual[0]:g} to {i.usual[1]:g} only."
        for i in problem.conditions
        if np.min(values[i.name]) < i.usual[0] or np.max(values[i.name]) > i.usual[1]
    )
    trust = Trust("medium", untested) if untested else Trust("high", ("The solver converged.",))
    trust = Trust("low", shape.flaws) if shape.flaws else trust
    return Answer(problem, shape, inputs, solution, trust, free=problem.exact_inputs)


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
