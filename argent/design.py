"""A shape with its inputs, and the ways to name one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from argent import problems
from argent.arrays import Inputs
from argent.errors import InputError
from argent.geometry.outline import Outline
from argent.geometry.shape import Choices, Shape
from argent.geometry.sketch import Sketch
from argent.problems.description import ENVELOPE, Problem

if TYPE_CHECKING:
    from argent.problems.interfaces import Outlines, Solids

PROJECT_SUFFIX = ".argent"
FAMILY, EXAMPLE = "family:", "example:"


@dataclass(frozen=True, eq=False)
class Design:
    """`parameters` are those of the parametric family, if it made the shape."""

    name: str
    shape: Shape
    inputs: Inputs
    parameters: tuple[float, ...] | None = None
    #: Whether the worst of the preset loads is meant, in place of the load in `inputs`.
    envelope: bool = False
    #: The control points of an outline.
    sketch: Sketch | None = None
    #: Whether the user has changed its walls, or picked its supports or loaded faces.
    edited: bool = False
    #: What it was read from, so that it can be read again or in another way.
    file: Path | None = None
    choices: Choices = field(default_factory=Choices)

    @property
    def title(self) -> str:
        return self.name

    @property
    def plain(self) -> dict[str, Any]:
        """What any kind of design is made of."""
        return {item.name: getattr(self, item.name) for item in fields(Design)}

    def given(self, problem: Problem) -> dict[str, object]:
        """Its inputs, as `Surrogate.encode` takes them."""
        if not (self.envelope and (loads := problem.loads)):
            return dict(self.inputs)
        rest = {name: value for name, value in self.inputs.items() if name not in loads.inputs}
        return {**rest, loads.name: ENVELOPE}

    def same_shape(self, other: "Design") -> bool:
        return self.shape is other.shape

    def changes(self, other: "Design") -> set[str]:
        """The inputs in which they differ."""
        return {k for k, value in self.inputs.items() if not np.array_equal(value, other.inputs[k])}

    def same_as(self, other: "Design") -> bool:
        return (
            self.same_shape(other) and self.envelope == other.envelope and not self.changes(other)
        )


def read_design(
    problem: Problem,
    source: str,
    given: Mapping[str, object] | None = None,
    choices: Choices | None = None,
) -> Design:
    """From a shape's file, a project, `example:NAME`, `family:NAME=VALUE,…` or the problem's own
    specification. A project brings its inputs too, and those that are `given` replace them."""
    rest, envelope = problem.without_envelope(given)
    problem.checked_inputs(rest)  # before any slow work
    choices, kind = choices or Choices(), source.lower()
    if not (kind.startswith((FAMILY, EXAMPLE)) or kind.endswith(PROJECT_SUFFIX)):
        shapes = problems.shapes(problem)
        shape, file = shapes.read(source, choices), Path(source)
        values = shapes.parameters_in(source) if choices == Choices() else None
        design = Design(file.name, shape, {}, values, choices=choices)
        design = replace(design, file=file.absolute()) if file.exists() else design
    elif choices != Choices():
        raise InputError(f"--unit, --body, --support and --load-on do not apply to {source}.")
    elif kind.startswith(FAMILY):
        design = of_family(problem, _family_values(problem, source[len(FAMILY) :]))
    elif kind.startswith(EXAMPLE):
        design = _example(problem, source[len(EXAMPLE) :])
    else:
        from argent.project import design_in  # which builds on this module

        return _with_changes(problem, design_in(Path(source), problem), rest, envelope)
    inputs = problem.checked_inputs(rest, design.shape.axes)
    return replace(design, inputs=inputs, envelope=envelope)


def of_family(problem: Problem, values: Sequence[float]) -> Design:
    """It has no inputs yet."""
    if problem.dimension == 3:
        solid = cast("Solids", problems.shapes(problem)).parametric(*values)
        return Design("Parametric part", solid, {}, tuple(values))
    shapes = cast("Outlines", problems.shapes(problem))
    name = shapes.name_of(*values) if shapes.NAMING else "Parametric shape"
    sketch = shapes.parametric(*values)
    return Design(name, shapes.from_sketch(sketch), {}, tuple(values), sketch=sketch)


def parameters_named(shapes: "Outlines", name: str) -> tuple[float, ...] | None:
    """Those of an example that bears one of the family's names."""
    try:
        return shapes.named(name) if shapes.NAMING else None
    except InputError:
        return None


def inputs_on(problem: Problem, design: Design, shape: Shape) -> Inputs:
    """A design's inputs for another shape, with whose pose a preset load turns."""
    loads = problem.loads
    option = loads and loads.option_of(design.inputs, design.shape.axes)
    return design.inputs | (loads.values(option, shape.axes) if loads and option else {})


def sketch_of(problem: Problem, design: Design) -> Sketch:
    assert isinstance(design.shape, Outline)
    return design.sketch or cast("Outlines", problems.shapes(problem)).sketch_of(design.shape)


def _family_values(problem: Problem, text: str) -> list[float]:
    items = {item.name.casefold(): item for item in problems.shapes(problem).PARAMETERS}
    if not items:
        raise InputError(f"{problem.name} has no family of shapes.")
    values = {item: item.default for item in items.values()}
    for name, _, value in (pair.partition("=") for pair in text.split(",") if pair.strip()):
        if not (item := items.get(name.strip().casefold())):
            names = ", ".join(item.name for item in values)
            raise InputError(f"after {FAMILY} give NAME=VALUE for any of {names}, not {name!r}.")
        values[item] = float(item.checked(value))
    return list(values.values())


def _example(problem: Problem, wanted: str) -> Design:
    shapes = cast("Outlines", problems.shapes(problem))
    for name, example in shapes.EXAMPLES.items():
        if name.casefold() == wanted.strip().casefold():
            if isinstance(example, Sketch):
                shape, values = shapes.from_sketch(example), parameters_named(shapes, name)
                return Design(name, shape, {}, values, sketch=example)
            return replace(of_family(problem, example), name=name)
    listed = ", ".join(shapes.EXAMPLES) or "none"
    raise InputError(f"{problem.name} has no example named {wanted!r}. It has: {listed}.")


def _with_changes(
    problem: Problem, design: Design, given: Mapping[str, object], envelope: bool
) -> Design:
    """A preset or an alias stands for the inputs that it sets."""
    named = {name.casefold() for name in given}
    for group in (group for group in problem.presets if group.name in named):
        named |= {name.casefold() for name in group.inputs}
    kept = {name: value for name, value in design.inputs.items() if name.casefold() not in named}
    aliases = {alias.name.casefold(): alias.name for alias in problem.aliases}
    direct = {name: value for name, value in given.items() if name.casefold() not in aliases}
    inputs = problem.checked_inputs(kept | direct, design.shape.axes)
    for name in (name for name in given if name not in direct):
        inputs = problem.changed(inputs, aliases[name.casefold()], cast(float, given[name]))
    loaded = problem.loads and not problem.loads.inputs <= kept.keys()
    return replace(design, inputs=inputs, envelope=envelope or (design.envelope and not loaded))
