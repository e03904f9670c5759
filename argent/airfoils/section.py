"""An airfoil of unit chord, in the window of the plane where its flow is given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.interpolate import CubicSpline

from argent.arrays import Complexes, Flags, Floats, arc_lengths, to_complex, to_points
from argent.errors import InputError
from argent.geometry.outline import Outline, checked_ring, near

#: Every section has this many straight panels, half of them on each side of its nose.
PANELS = 192
NOSE = PANELS // 2
#: A trailing edge thinner than this is sharp.
SHARP = 2e-4
MOST_HEIGHT = 0.45
_TOLERANCE = 1e-4  # the panels lie closer than this to the curve that they stand for

Window = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Section(Outline):
    """Its outer ring is the window, which is no wall. Its one obstacle is the airfoil."""

    @classmethod
    def through(cls, curve: Complexes, window: Window) -> "Section":
        """From close points that run from the tail over the top to (0, 0), and back below."""
        _check(curve)
        wall = _panelled(curve)
        if abs(wall[0] - wall[-1]) < SHARP:
            wall = closed(wall)[:-1]
        checked_ring(to_points(wall), "the section")
        (left, bottom), (right, top) = window
        box = np.array([(left, bottom), (right, bottom), (right, top), (left, top)], dtype=float)
        regions = {"airfoil": 4 + np.arange(len(wall))}
        return cls((box, to_points(wall[::-1])), regions, tolerance=_TOLERANCE)

    @cached_property
    def wall(self) -> Complexes:
        """The panels' ends in Selig's order. A sharp trailing edge is the first and the last."""
        return np.resize(to_complex(self.rings[1][::-1]), PANELS + 1)

    @cached_property
    def normals(self) -> Complexes:
        """Into the fluid, at each point of the wall."""
        steps = np.diff(self.wall) / np.abs(np.diff(self.wall))
        tangents = np.append(steps, steps[-1]) + np.append(steps[0], steps)
        return np.asarray(-1j * tangents / np.abs(tangents))

    @cached_property
    def arc(self) -> Floats:
        return arc_lengths(self.wall)

    @property
    def gap(self) -> float:
        """The thickness of the trailing edge."""
        return float(abs(self.wall[0] - self.wall[-1]))

    @cached_property
    def nose_radius(self) -> float:
        return _nose_radius(self.wall, self.arc, self.arc[NOSE])

    @property
    def subject(self) -> Floats:
        return np.array([[-0.15, -0.22], [1.3, 0.24]])

    @property
    def walls(self) -> tuple[Floats, ...]:
        return (self.rings[1][::-1],)

    @property
    def implied(self) -> dict[str, float]:
        pitch = round(float(np.degrees(self.placement.angle)), 2)
        return {"alpha": pitch} if abs(pitch) >= 0.1 else {}

    def heights(self, x: Floats) -> tuple[Floats, Floats]:
        """Of the upper and of the lower surface."""
        front = int(self.wall.real.argmin())
        upper, lower = self.wall[front::-1], self.wall[front:]
        return np.interp(x, upper.real, upper.imag), np.interp(x, lower.real, lower.imag)

    def contains(self, points: Floats) -> Flags:
        """Few points are near the airfoil, and only those need its polygon."""
        x, y = points.T
        (left, bottom), (right, top) = self.bounds + np.array([[-1], [1]]) * self.tolerance
        inside = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
        close = (np.abs(x - 0.5) < 0.6) & (np.abs(y) <= np.abs(self.wall.imag).max())
        inside[close] = super().contains(points[close])
        return inside

    def smooth_wall(self, places: Floats) -> Complexes:
        """Points between the panels' ends, which are at the places 0 to PANELS."""
        return np.asarray(CubicSpline(np.arange(PANELS + 1), self.wall)(places))


def closed(wall: Complexes) -> Complexes:
    """The wall, thinned towards its tail until that is sharp."""
    side = np.sign(NOSE - np.arange(PANELS + 1))
    aft = np.clip(wall.real / np.where(side > 0, wall[0].real, wall[-1].real), 0, 1)
    return np.asarray(wall - side * aft**4 * (wall[0] - wall[-1]) / 2)


def _check(curve: Complexes) -> None:
    if not np.isfinite(curve).all():
        raise InputError("the section has a coordinate that is NaN or infinite.")
    if np.abs(curve.imag).max() > MOST_HEIGHT:
        raise InputError(
            f"the section reaches {np.abs(curve.imag).max():.2f} chords from its chord line. "
            f"The limit is {MOST_HEIGHT}."
        )
    if np.ptp(curve.imag) < 0.003:
        raise InputError(
            "the section has next to no height. Its x and y may be in different units."
        )
    if curve.real.min() < -0.03 or curve.real.max() > 1.01:
        raise InputError("the section must lie between its nose at x = 0 and its tail at x = 1.")
    front = int(curve.real.argmin())
    for side in (curve[front::-1], curve[front:]):
        back = np.maximum.accumulate(side.real) - side.real
        if back.max() > 1e-3:
            raise InputError(
                f"the surface turns back on itself {near(to_points(side[back.argmax()]))}. "
                "Each side must run from the nose to the tail."
            )
    if not shapely.is_ccw(shapely.linearrings(to_points(curve))):
        raise InputError("the section's upper surface lies below its lower one.")


def _nose_radius(curve: Complexes, arc: Floats, nose: float) -> float:
    """Of the circle through the nose and the points 0.004 chords to either side of it."""
    a, b, c = np.interp(nose + np.array([-0.004, 0, 0.004]), arc, curve)
    return float(np.clip(0.004 / (abs(np.angle((c - b) / (b - a))) + 1e-9), 0.001, 0.2))


def _panelled(curve: Complexes) -> Complexes:
    """Panels that shorten towards both edges, and that change smoothly with the shape."""
    arc, nose = arc_lengths(curve), int(np.abs(curve).argmin())
    first = np.clip(0.1 * _nose_radius(curve, arc, arc[nose]), 3e-4, 3e-3)
    sides = []
    for end in (0.0, arc[-1]):
        length = abs(end - arc[nose])
        along = length * np.linspace(0, 1, 600) ** 2
        density = 1 / 0.035 + 1 / (first + 0.07 * along) + 1 / (0.005 + 0.2 * (length - along))
        count = np.append(0, np.cumsum(np.diff(along) * (density[1:] + density[:-1])))
        chosen = np.interp(np.linspace(0, count[-1], NOSE + 1), count, along)
        sides.append(arc[nose] + np.sign(end - arc[nose]) * chosen)
    return np.asarray(np.interp(np.append(sides[0][::-1], sides[1][1:]), arc, curve))
