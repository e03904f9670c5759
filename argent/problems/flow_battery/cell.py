"""The cell: an inlet at y = 0, an outlet at y = 120, two side walls, and round rods."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.interpolate import PchipInterpolator

from argent.arrays import Complexes, Floats, to_complex, to_points
from argent.errors import InputError
from argent.geometry.outline import Outline, checked_ring, near
from argent.problems.flow_battery import HEIGHT, ROD, WIDTH

MOST_RODS = 16
#: The least gap beside a rod, the narrowest channel, and how far a wall may bulge out, in µm.
GAP, NARROWEST, BULGE = 2.0, 20.0, 40.0
#: The inlet's speed falls to zero over this length at each wall, which keeps the pressure finite.
TAPER = 3.0
_SIDES, _TOLERANCE = 64, 0.02


@dataclass(frozen=True, eq=False)
class Cell(Outline):
    """Its outer ring starts with the inlet, and its left wall is the membrane."""

    @classmethod
    def of(
        cls, left: Floats, right: Floats, centres: Complexes, radii: Floats | None = None
    ) -> "Cell":
        """Each wall runs from the inlet to the outlet, with both its ends."""
        radii = np.full(len(centres), ROD / 2) if radii is None else radii
        outer = np.concatenate([left[:1], right, left[:0:-1]])
        _check_walls(left, right)
        checked_ring(outer, "the channel")
        _check_rods(shapely.Polygon(outer), centres, radii)
        # Sorted, so that the order in which they were given changes nothing.
        order = np.lexsort((centres.real, centres.imag))
        circle = np.exp(-2j * np.pi * np.arange(_SIDES) / _SIDES)
        rods = to_points(centres[order, None] + radii[order, None] * circle)
        segments, top = np.arange(len(outer) + _SIDES * len(rods)), len(right)
        names = ("inlet", "wall", "outlet", "membrane", "rods")
        regions = dict(zip(names, np.split(segments, [1, top, top + 1, len(outer)]), strict=True))
        return cls((outer, *rods), regions, tolerance=_TOLERANCE)

    @cached_property
    def centres(self) -> Complexes:
        return to_complex(np.array([ring.mean(axis=0) for ring in self.rings[1:]]))

    @cached_property
    def radii(self) -> Floats:
        return np.array([np.ptp(ring[:, 0]) / 2 for ring in self.rings[1:]])

    @property
    def subject(self) -> Floats:
        """With room for the inlet's profile."""
        return self.bounds - np.array([[0, 6], [0, 0]])

    def side(self, name: str) -> Complexes:
        """A region of the outer ring, with the cell on its left."""
        segments = self.segments[self.regions[name]]
        return to_complex(np.vstack([segments[:, 0], segments[-1, 1]]))

    def wall_x(self, y: Floats) -> tuple[Floats, Floats]:
        left, right = self.side("membrane")[::-1], self.side("wall")
        return np.interp(y, left.imag, left.real), np.interp(y, right.imag, right.real)


def inlet_speed(profile: Floats, x: Floats) -> Floats:
    """The profile, whose values are evenly spaced from wall to wall, tapered at its ends and then
    scaled back to its own mean."""
    curve = PchipInterpolator(np.linspace(0, WIDTH, len(profile)), profile)
    fine = np.linspace(0, WIDTH, 801)

    def tapered(x: Floats) -> Floats:
        return np.asarray(curve(x) * np.tanh(x / TAPER) * np.tanh((WIDTH - x) / TAPER))

    if not profile.any():
        raise InputError("the inlet's speed is zero everywhere.")
    return tapered(x) * (curve.integrate(0, WIDTH) / np.trapezoid(tapered(fine), fine))


def _check_walls(left: Floats, right: Floats) -> None:
    for wall in (left, right):
        if (np.diff(wall[:, 1]) < -1e-6).any():
            where = near(wall[np.diff(wall[:, 1]).argmin()])
            raise InputError(
                f"a wall turns back {where}. Each must run from the inlet to the outlet."
            )
        if np.abs(wall[:, 0] - WIDTH / 2).max() > WIDTH / 2 + BULGE:
            raise InputError(f"a wall may bulge out by {BULGE:g} µm at most.")
    neck = shapely.shortest_line(shapely.LineString(left), shapely.LineString(right))
    if neck.length < NARROWEST:
        raise InputError(
            f"the walls block the channel {near(neck.centroid.coords[0])}. Keep them "
            f"{NARROWEST:g} µm apart."
        )


def _check_rods(channel: shapely.Polygon, centres: Complexes, radii: Floats) -> None:
    if not 1 <= len(centres) <= MOST_RODS:
        raise InputError(
            f"the cell needs 1 to {MOST_RODS} rods to carry its current, not {len(centres)}."
        )
    if radii.min() < 2:
        raise InputError("a rod must be 4 µm thick or more.")
    spots = shapely.points(to_points(centres))
    room = np.where(shapely.contains(channel, spots), 1, -1) * shapely.distance(
        channel.exterior, spots
    )
    for centre, gap in zip(centres, room - radii, strict=True):
        if not gap >= GAP - 1e-6:
            fault = "blocks the gap at" if gap > 0 else "is not within"
            raise InputError(
                f"the rod {near(to_points(centre))} {fault} the cell's edge. "
                f"Keep it {GAP:g} µm inside."
            )
    gaps = np.abs(centres[:, None] - centres) - radii[:, None] - radii + np.diag(radii + HEIGHT)
    if gaps.min() < GAP - 1e-6:
        first, second = np.unravel_index(gaps.argmin(), gaps.shape)
        where = near(to_points((centres[first] + centres[second]) / 2))
        fault = "overlap" if gaps.min() <= 0 else "block the gap between them"
        raise InputError(f"two rods {fault} {where}. Keep them {GAP:g} µm apart.")
