"""The lid: how it moves, and what makes an outline a cavity under it."""

from collections.abc import Sequence

import numpy as np

from argent.arrays import Floats
from argent.errors import InputError
from argent.geometry.outline import ON_BOUNDARY, Outline, checked_rings, near, turning_angles

#: The lid's speed rises from zero over this length at each end, which keeps its drag finite.
RAMP = 0.01
CORNERS = np.array([[0.0, 0.0], [1.0, 0.0]])
#: No point of a cavity may be further from the lid's left end than this many lid widths.
MAX_EXTENT = 20.0


def speed(x: Floats) -> Floats:
    x = np.clip(x, 0, 1)
    return np.expm1(-x / RAMP) * np.expm1((x - 1) / RAMP)


def under_lid(rings: Sequence[Floats], tolerance: float = ON_BOUNDARY) -> Outline:
    """The cavity of rings that have the lid as an edge. Its last outer segment is the lid."""
    outer, *obstacles = checked_rings(rings)
    start = lid_index(outer)
    if start is None:
        raise InputError("the outline must have the lid, from (0, 0) to (1, 0), as its top edge.")
    outer = np.roll(outer, -start, axis=0)
    outer[[0, -1]] = CORNERS
    if outer[:, 1].max() > ON_BOUNDARY:
        top = outer[outer[:, 1].argmax()]
        raise InputError(f"the outline rises above the lid {near(top)}. Keep it below y = 0.")
    if (extent := np.abs(outer).max()) > MAX_EXTENT:
        raise InputError(
            f"the cavity reaches {extent:.3g} lid widths. The limit is {MAX_EXTENT:g}."
        )
    lid, count = len(outer) - 1, len(outer) + sum(map(len, obstacles))
    regions = {"wall": np.delete(np.arange(count), lid), "lid": np.array([lid])}
    return Outline((outer, *obstacles), regions, tolerance=tolerance)


def corner_angles(outline: Outline) -> Floats:
    """The angle of the fluid at the lid's left and right ends, in radians."""
    return np.pi - turning_angles(outline.rings[0])[[0, -1]]


def lid_index(ring: Floats) -> int | None:
    """The index of (0, 0) in an anticlockwise ring, if (1, 0) comes just before it."""
    at_left = np.abs(ring - CORNERS[0]).max(axis=1) <= ON_BOUNDARY
    at_right = np.abs(ring - CORNERS[1]).max(axis=1) <= ON_BOUNDARY
    found = np.flatnonzero(at_left & np.roll(at_right, 1))
    return int(found[0]) if len(found) else None
