"""Which part of the plane the panels show. They all share one camera."""

from dataclasses import dataclass

import numpy as np

from argent.arrays import Floats

Point = tuple[float, float]
Size = tuple[float, float]  # of one panel, in pixels
_MARGIN = 1.2
# As shares of the shape's size. Closer than this, single precision would show.
_CLOSEST, _FURTHEST = 1e-3, 30.0


@dataclass(frozen=True)
class Camera:
    """A box of the plane that stays wholly in view, whatever the size of a panel."""

    centre: Point
    span: tuple[float, float]

    @classmethod
    def over(cls, bounds: Floats) -> "Camera":
        x, y = bounds.mean(axis=0).tolist()
        width, height = (np.ptp(bounds, axis=0) * _MARGIN).tolist()
        return cls((x, y), (width, height))

    def scale(self, panel: Size) -> float:
        """Pixels per unit of length."""
        return min(panel[0] / self.span[0], panel[1] / self.span[1])

    def to_pixels(self, points: Floats, panel: Size) -> Floats:
        return (points - self.centre) * (1, -1) * self.scale(panel) + np.divide(panel, 2)

    def to_plane(self, pixel: Point, panel: Size) -> Point:
        x, y = (pixel - np.divide(panel, 2)) * (1, -1) / self.scale(panel) + self.centre
        return float(x), float(y)

    def window(self, panel: Size) -> tuple[Point, Point]:
        """The lowest and the highest corner of what a panel shows."""
        return self.to_plane((0, panel[1]), panel), self.to_plane((panel[0], 0), panel)

    def panned(self, pixels: Point, panel: Size) -> "Camera":
        scale = self.scale(panel)
        return Camera(
            (self.centre[0] - pixels[0] / scale, self.centre[1] + pixels[1] / scale), self.span
        )

    def zoomed(self, factor: float, about: Point, shape_size: float) -> "Camera":
        """Closer by `factor`, with the point `about` staying where it is in the panel."""
        size = max(self.span)
        shrink = min(max(size / factor, _CLOSEST * shape_size), _FURTHEST * shape_size) / size
        x, y = (a + (c - a) * shrink for a, c in zip(about, self.centre, strict=True))
        return Camera((x, y), (self.span[0] * shrink, self.span[1] * shrink))
