"""An imported bracket's shapes, which the built-in bracket reads, scales and finds the pose of."""

from typing import Any

import numpy as np

from argent.errors import InputError, Question
from argent.geometry.bores import find_bores
from argent.geometry.shape import Choices
from argent.geometry.solid import Solid
from argent.geometry.surface import Surface
from argent.imported.shapes import Solids
from argent.problems.bracket import regions, shapes
from argent.problems.bracket.pattern import match_pattern

_NOT_GE = "GE's four bolt holes and pin bore were not found"


class Brackets(Solids):
    SUFFIXES: Any = shapes.SUFFIXES
    with_regions = staticmethod(regions.with_regions)

    def read(self, source: str, choices: Choices | None = None) -> Solid:
        """Only a part with GE's bolts and pin, for the model has seen no other."""
        if choices and (choices.supports or choices.load_on):
            raise InputError(f"{self.problem.name} learned GE's supports and loads, and no others.")
        try:
            return shapes.read(source, choices)
        except Question as question:
            if question.topic == "body":
                raise
            raise InputError(
                f"{source}: {_NOT_GE} in it, and {self.problem.name} knows no other supports. The "
                "built-in bracket problem takes any."
            ) from question

    def held(self, surface: Surface) -> Solid:
        """A part in mm that was solved in GE's axes, held at its bolts and loaded at its pin."""
        if not (match := match_pattern(find_bores(surface), [1.0])):
            raise InputError(f"{_NOT_GE} in its mesh.")
        return regions.assigned(Solid(surface, axes=np.eye(3)), *match.faces)


code_for = Brackets
