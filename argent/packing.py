"""Designs and references as plain data and arrays, for a file or for another process."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from argent import problems
from argent.answer import Answer
from argent.data.solution import Solution
from argent.design import Design
from argent.geometry.shape import Choices
from argent.geometry.sketch import Node, Sketch
from argent.problems.description import Problem, tupled
from argent.trust import Trust

Packed = dict[str, Any]


def packed_design(design: Design) -> Packed:
    """Without the path of its file, for a project is passed on."""
    sketch = design.sketch
    return {
        "name": design.name,
        "shape": dict(design.shape.to_arrays()),
        "notes": design.shape.notes,
        "inputs": design.inputs,
        "parameters": design.parameters,
        "envelope": design.envelope,
        "edited": design.edited,
        "choices": asdict(design.choices),
        "sketch": sketch
        and {"loops": sketch.loops, "rigid": sketch.rigid, "exact": sketch.exact is not None},
    }


def unpacked_design(problem: Problem, packed: Packed, file: Path | None = None) -> Design:
    bare = problems.shapes(problem).from_arrays(packed["shape"])
    shape = replace(cast(Any, bare), notes=tuple(packed["notes"]))
    sketch = None
    if drawn := packed["sketch"]:
        loops = tuple(tuple(Node(*node) for node in loop) for loop in drawn["loops"])
        sketch = Sketch(loops, drawn["rigid"], shape if drawn["exact"] else None)
    inputs = {item.name: item.checked(packed["inputs"][item.name]) for item in problem.inputs}
    return Design(
        packed["name"],
        shape,
        inputs,
        tuple(packed["parameters"]) if packed["parameters"] else None,
        packed["envelope"],
        sketch,
        packed["edited"],
        file,
        Choices(**tupled(packed["choices"])),
    )


def packed_reference(answer: Answer) -> Packed:
    solution = answer.targets
    assert isinstance(solution, Solution)
    parts = {name: getattr(solution, name) for name in ("points", "cells", "values", "order")}
    return {
        "solution": parts | {"extras": dict(solution.extras)},
        "trust": asdict(answer.trust),
        "free": sorted(answer.free),
        "lacks": sorted(answer.lacks),
        "source": answer.source,
        "direct": answer.direct,
    }


def unpacked_reference(problem: Problem, design: Design, packed: Packed) -> Answer:
    solution = Solution(**packed["solution"])
    nodes = len(solution.points)
    if len(solution.values) != nodes or np.max(solution.cells) >= nodes:
        raise ValueError("a reference's cells do not fit its points")
    return Answer(
        problem,
        design.shape,
        design.inputs,
        solution,
        Trust(**tupled(packed["trust"])),
        free=frozenset(packed["free"]),
        lacks=frozenset(packed["lacks"]),
        envelope=design.envelope,
        source=packed["source"],
        direct=packed["direct"],
    )
