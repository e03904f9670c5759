"""What the user is working on, and its undo history."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from argent.arrays import Inputs
from argent.geometry.outline import Outline
from argent.geometry.sketch import Sketch, loop_through

UNDO_STEPS = 500


@dataclass(frozen=True, eq=False)
class Design:
    """`shape` is always valid. `parameters` are those of the parametric family, if it made it."""

    name: str
    sketch: Sketch
    shape: Outline
    inputs: Inputs
    parameters: tuple[float, ...] | None = None
    edited: bool = False

    @classmethod
    def of(cls, name: str, shape: Outline, inputs: Inputs) -> "Design":
        """A design whose control points are the corners of a finished shape."""
        return cls(name, Sketch(tuple(map(loop_through, shape.rings))), shape, inputs)

    def same_as(self, other: "Design") -> bool:
        """Whether one solution answers both."""
        return (
            self.sketch == other.sketch
            and self.inputs.keys() == other.inputs.keys()
            and all(np.array_equal(v, other.inputs[name]) for name, v in self.inputs.items())
        )


class History:
    """A gesture changes `current` many times, and becomes one undo step when it is committed."""

    def __init__(self, design: Design) -> None:
        self.current = self.committed = design
        self.past: deque[Design] = deque(maxlen=UNDO_STEPS)
        self.future: list[Design] = []

    @property
    def in_gesture(self) -> bool:
        return self.current is not self.committed

    def commit(self) -> None:
        if not self.current.same_as(self.committed):
            self.past.append(self.committed)
            self.future.clear()
        self.committed = self.current

    def abandon(self) -> None:
        self.current = self.committed

    def undo(self) -> None:
        self.commit()
        if self.past:
            self.future.append(self.current)
            self.current = self.committed = self.past.pop()

    def redo(self) -> None:
        self.commit()
        if self.future:
            self.past.append(self.current)
            self.current = self.committed = self.future.pop()
