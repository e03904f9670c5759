"""The transform from a file's coordinates to a problem's frame."""

from dataclasses import dataclass

import numpy as np

from argent.arrays import Floats


@dataclass(frozen=True)
class Placement:
    """Take `origin` to (0, 0), turn anticlockwise by `angle` (radians), then scale."""

    origin: tuple[float, float] = (0.0, 0.0)
    angle: float = 0.0
    scale: float = 1.0

    def apply(self, points: Floats) -> Floats:
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return (points - self.origin) @ np.array([[cos, sin], [-sin, cos]]) * self.scale

    def undo(self, points: Floats) -> Floats:
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return points / self.scale @ np.array([[cos, -sin], [sin, cos]]) + self.origin
