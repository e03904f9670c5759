"""The lid: where it is, how it moves, and how an outline is brought under it."""

from collections.abc import Sequence

import numpy as np
import shapely

from argent.arrays import Floats
from argent.errors import InputError
from argent.geometry.outline import ON_BOUNDARY, Outline, checked_rings, near, turning_angles
from argent.geometry.placement import Placement

#: The lid's speed rises from zero over this length at each end, which keeps its drag finite.
RAMP = 0.01
CORNERS = np.array([[0.0, 0.0], [1.0, 0.0]])
#: No point of a cavity may be further from the lid's left end than this many lid widths.
MAX_EXTENT = 20.0
_SHORTEST_LID = 0.1  # of the outline's size; shorter edges are pieces of a curve


def speed(x: Floats) -> Floats:
    x = np.clip(x, 0, 1)
    return np.expm1(-x / RAMP) * np.expm1((x - 1) / RAMP)


def under_lid(rings: Sequence[Floats], tolerance: float = ON_BOUNDARY) -> Outline:
    """The cavity of rings that have the lid as an edge. Its last outer segment is the lid."""
    outer, *obstacles = checked_rings(rings)
    start = _lid_end(outer)
    if start is None:
        raise InputError("the outline must have the lid, from (0, 0) to (1, 0), as its top edge.")
    outer = np.roll(outer, -start, axis=0)
    outer[[0, -1]] = CORNERS
    if outer[:, 1].max() > ON_BOUNDARY:
        top = outer[outer[:, 1].argmax()]
        raise InputError(f"the outline rises above the lid {near(top)}. Keep it below y = 0.")
    if (extent := np.abs(outer).max()) > MAX_EXTENT:
        raise InputError(f"the cavity reaches {extent:.3g} lid widths. The limit is {MAX_EXTENT:g}.")
    lid, count = len(outer) - 1, len(outer) + sum(map(len, obstacles))
    regions = {"wall": np.delete(np.arange(count), lid), "lid": np.array([lid])}
    return Outline((outer, *obstacles), regions, tolerance=tolerance)


def corner_angles(outline: Outline) -> Floats:
    """The angle of the fluid at the lid's left and right ends, in radians."""
    return np.pi - turning_angles(outline.rings[0])[[0, -1]]


def find_lid(ring: Floats) -> Placement:
    """Place an anticlockwise ring so that one of its straight edges becomes the lid.

    That is its level top edge or, failing one, the longest edge with the whole ring on one side.
    """
    if _lid_end(ring) is not None:
        return Placement()
    size = np.ptp(ring, axis=0).max()
    # Pieces of one straight edge count as one.
    corners = shapely.get_coordinates(shapely.LinearRing(ring).simplify(1e-6 * size))[:-1]
    corners = corners[np.abs(turning_angles(corners)) > 1e-6]
    right, left = corners, np.roll(corners, -1, axis=0)
    widths = np.linalg.norm(right - left, axis=1)
    candidates = []
    for edge in np.flatnonzero(widths >= _SHORTEST_LID * size):
        dx, dy = right[edge] - left[edge]
        origin = float(left[edge, 0]), float(left[edge, 1])
        placement = Placement(origin, -float(np.arctan2(dy, dx)), float(1 / widths[edge]))
        if placement.apply(corners)[:, 1].max() < 1e-4:
            candidates.append(placement)
    if not candidates:
        raise InputError(
            "no edge can be the lid. The outline needs a straight edge, at least a tenth as long "
            "as the shape, with the whole shape on one side of it."
        )
    return min(candidates, key=lambda p: (abs(p.angle) > np.radians(2), round(p.scale * size, 6)))


def _lid_end(ring: Floats) -> int | None:
    """The index of (0, 0) in an anticlockwise ring, if (1, 0) comes just before it."""
    at_left = np.abs(ring - CORNERS[0]).max(axis=1) <= ON_BOUNDARY
    at_right = np.abs(ring - CORNERS[1]).max(axis=1) <= ON_BOUNDARY
    found = np.flatnonzero(at_left & np.roll(at_right, 1))
    return int(found[0]) if len(found) else None
