"""The numbers of a design that a study can vary."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NamedTuple, cast

import numpy as np

from argent import problems
from argent.design import FAMILY, Design, inputs_on, of_family, sketch_of
from argent.errors import InputError
from argent.geometry.sketch import extent, placed
from argent.problems.description import Input, Problem
from argent.problems.interfaces import Outlines


class Knob(NamedTuple):
    item: Input
    kind: Literal["input", "family", "obstacle"]
    #: In the design.
    value: float

    @property
    def whole(self) -> bool:
        return self.item.whole or bool(self.item.options)


def knobs(problem: Problem, design: Design) -> dict[str, Knob]:
    """The inputs, the family's parameters, and each obstacle's centre and size.

    A shape that the family did not make has the parameters' defaults.
    """
    values, shapes = problem.with_aliases(design.inputs), problems.shapes(problem)
    unused = problem.unused_inputs(design.envelope)
    inputs = (i for i in (*problem.inputs, *problem.aliases) if i.size == 1)
    found = [Knob(i, "input", float(values[i.name])) for i in inputs if i.name not in unused]
    parameters = design.parameters or [item.default for item in shapes.PARAMETERS]
    each = zip(shapes.PARAMETERS, parameters, strict=True)
    found += [Knob(item, "family", float(value)) for item, value in each]
    if problem.dimension == 2 and cast(Outlines, shapes).OBSTACLES:
        found += _obstacles(problem, design, bool(cast(Outlines, shapes).ROUND))
    known: dict[str, Knob] = {}
    for knob in found:  # an imported input may be called x1
        known.setdefault(knob.item.name + "_" * (knob.item.name in known), knob)
    return known


def _obstacles(problem: Problem, design: Design, rods: bool) -> list[Knob]:
    found, (outer, *loops) = [], sketch_of(problem, design).loops
    corners = np.array([node[:2] for node in outer])
    for number, (centre, size) in enumerate(map(extent, loops), start=1):
        low, high = corners.min(axis=0) + 0.65 * size, corners.max(axis=0) - 0.65 * size
        parts = [*zip("xy", centre, low, high, strict=True), ("size", size, size / 2, 1.5 * size)]
        for name, value, *ends in parts[: 2 if rods else 3]:
            least, most = sorted(float(f"{end:.3g}") for end in ends)
            label = f"{'Rod' if rods else 'Obstacle'} {number}, {name}"
            allowed = 1e-9 * size if name == "size" else -1e9, 1e9
            item = Input(f"{name}{number}", label, problem.length_unit, 0, (least, most), allowed)
            found.append(Knob(item, "obstacle", value))
    return found


def check_together(design: Design, chosen: list[Knob]) -> None:
    kinds = {knob.kind: knob.item.name for knob in chosen}
    if "family" in kinds and "obstacle" in kinds:
        raise InputError(f"vary {kinds['family']} or {kinds['obstacle']}: the family places those.")
    if "family" in kinds and not design.parameters:
        raise InputError(
            f"{kinds['family']} is a parameter of the family of shapes, and {design.name} is not "
            f"of that family. Start from one that is, such as {FAMILY}{kinds['family']}=VALUE."
        )


def varied(problem: Problem, design: Design, values: Mapping[str, float]) -> Design:
    """Raises InputError if the values give no valid design."""
    known = knobs(problem, design)
    now = {name: values.get(name, knob.value) for name, knob in known.items()}
    kinds = {known[name].kind for name in values}
    if "family" in kinds:
        items = problems.shapes(problem).PARAMETERS
        made = of_family(problem, [now[item.name] for item in items])
        design = replace(
            made, inputs=inputs_on(problem, design, made.shape), envelope=design.envelope
        )
    elif "obstacle" in kinds:
        sketch = sketch_of(problem, design)
        places = {k.item.name: now[name] for name, k in known.items() if k.kind == "obstacle"}
        for n, loop in enumerate(sketch.loops[1:], start=1):
            size = places.get(f"size{n}", extent(loop)[1])
            sketch = placed(sketch, n, (places[f"x{n}"], places[f"y{n}"]), size)
        shape = cast(Outlines, problems.shapes(problem)).from_sketch(sketch)
        shape = replace(shape, placement=getattr(design.shape, "placement", shape.placement))
        design = replace(design, shape=shape, sketch=sketch, parameters=None, edited=True)
    inputs = design.inputs
    # Aliases come last, so that Re holds whatever the chord is.
    for name in (n for n, knob in known.items() if n in values and knob.kind == "input"):
        inputs = problem.changed(inputs, name, values[name])
    return replace(design, inputs=inputs)
