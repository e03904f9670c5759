"""What the user has chosen to see."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from argent.answer import DEFAULT_RESOLUTION
from argent.arrays import Floats
from argent.grid import Grid
from argent.problems.description import Problem, Variable
from argent_app.camera import Point

Kind = Literal["prediction", "reference", "error"]
Mode = Literal["prediction", "reference", "error", "all"]
ErrorKind = Literal["absolute", "signed", "relative"]
SPEED = "speed"
HEADINGS = {"prediction": "Prediction", "reference": "Reference (solver)", "error": "Error"}


@dataclass(frozen=True)
class Display:
    field: str
    mode: Mode = "prediction"
    error: ErrorKind = "absolute"
    #: The percentage of largest magnitudes that the colours leave out, of the field and of its
    #: error. An error's few peaks would otherwise leave the rest of its picture black.
    clip: float = 0.0
    error_clip: float = 0.5
    contours: bool = False
    streamlines: bool = True
    arrows: bool = False
    #: Points along each side of the visible part of the shape.
    resolution: int = DEFAULT_RESOLUTION
    #: The lowest and highest corner in view, or None for the whole shape.
    window: tuple[Point, Point] | None = None
    #: The ends of the line plot, or an axis along which it crosses the middle of the shape.
    line: tuple[Point, Point] | int = 1

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("prediction", "reference", "error") if self.mode == "all" else (self.mode,)

    def grid(self, bounds: Floats, resolution: int) -> Grid:
        if self.window:
            low, high = np.maximum(bounds[0], self.window[0]), np.minimum(bounds[1], self.window[1])
            bounds = np.array([low, high]) if (low < high).all() else bounds
        return Grid.over(bounds, resolution)

    def line_ends(self, bounds: Floats) -> Floats:
        if isinstance(self.line, int):
            return np.where(np.arange(2) == self.line, bounds, bounds.mean(axis=0))
        return np.array(self.line)


def variables(problem: Problem) -> dict[str, Variable]:
    """What can be shown: the speed, if there is a flow, and the problem's fields."""
    fields = {field.name: field for field in problem.fields}
    if not problem.velocity:
        return fields
    speed = Variable(SPEED, "Speed", fields[problem.velocity[0]].unit, signed=False)
    return {SPEED: speed} | fields


def values_of(problem: Problem, fields: dict[str, Floats], name: str) -> Floats:
    if name == SPEED:
        return np.sqrt(sum(fields[component] ** 2 for component in problem.velocity))
    return fields[name]
