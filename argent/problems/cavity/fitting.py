"""Bringing a drawing of any size, place and tilt under the lid."""

from dataclasses import replace

import numpy as np
import shapely

from argent.arrays import Floats
from argent.errors import InputError
from argent.geometry.drawing import Drawing, rings_of
from argent.geometry.outline import ON_BOUNDARY, Outline, turning_angles
from argent.geometry.placement import Placement
from argent.geometry.sketch import FLATNESS
from argent.problems.cavity.lid import CORNERS, lid_index, under_lid

_SHORTEST_LID = 0.1  # of the outline's size; a shorter edge is a piece of a curve
_STRAIGHT = 1e-4  # of the outline's size; rounded coordinates bend an edge by less
_KEPT_WHOLE = 200  # a polygon with more corners is a sampled curve, and is thinned


def fitted(drawing: Drawing) -> Outline:
    rings, notes = rings_of(drawing)
    placement = find_lid(rings[0])
    outer, *obstacles = map(placement.apply, rings)
    # Start at the lid's left end and stop at its right, which drops any points along the lid.
    left, right = (np.linalg.norm(outer - corner, axis=1).argmin() for corner in CORNERS)
    outer = np.roll(outer, -left, axis=0)[: (right - left) % len(outer) + 1]
    outer[[0, -1]] = CORNERS
    outer[:, 1] = np.minimum(outer[:, 1], 0)

    thin = drawing.curved or sum(map(len, rings)) > _KEPT_WHOLE
    lines = [shapely.LineString(outer), *map(shapely.LinearRing, obstacles)]
    lines = shapely.simplify(shapely.MultiLineString(lines), FLATNESS if thin else 1e-9)
    tolerance = 1.5 * FLATNESS if thin else ON_BOUNDARY
    outline = under_lid(
        [shapely.get_coordinates(part) for part in shapely.get_parts(lines)], tolerance
    )
    return replace(outline, placement=placement, notes=(*_described(placement), *notes))


def find_lid(ring: Floats) -> Placement:
    """Place an anticlockwise ring so that one of its straight edges becomes the lid.

    That is its level top edge or, failing one, the longest edge with the whole ring on one side.
    """
    size = np.ptp(ring, axis=0).max()
    right = _corners(ring, _STRAIGHT * size)
    if lid_index(right) is not None and right[:, 1].max() <= ON_BOUNDARY:
        return Placement()
    left = np.roll(right, -1, axis=0)
    widths = np.linalg.norm(right - left, axis=1)
    candidates = []
    for edge in np.flatnonzero(widths >= _SHORTEST_LID * size):
        dx, dy = right[edge] - left[edge]
        origin = float(left[edge, 0]), float(left[edge, 1])
        placement = Placement(origin, -float(np.arctan2(dy, dx)), float(1 / widths[edge]))
        if placement.apply(right)[:, 1].max() * widths[edge] < _STRAIGHT * size:
            candidates.append(placement)
    if not candidates:
        raise InputError(
            "no edge can be the lid. The outline needs a straight edge, at least a tenth as long "
            "as the shape, with the whole shape on one side of it."
        )

    def preference(placement: Placement) -> tuple[bool, float, float, float]:
        tilt = round(abs(placement.angle), 6)
        return tilt > np.radians(10), round(placement.scale * size, 6), tilt, placement.origin[0]

    return min(candidates, key=preference)


def _corners(ring: Floats, tolerance: float) -> Floats:
    """The ring without the points that only divide a straight edge."""
    # Thinning keeps the point that it starts from, so start from the sharpest corner.
    ring = np.roll(ring, -np.abs(turning_angles(ring)).argmax(), axis=0)
    thinned = shapely.LineString([*ring, ring[0]]).simplify(tolerance)
    corners = shapely.get_coordinates(thinned)[:-1]
    chords = np.roll(corners, -1, axis=0) - np.roll(corners, 1, axis=0)
    legs = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    bend = np.abs(np.sin(turning_angles(corners))) * legs * np.roll(legs, -1)
    return corners[bend > tolerance / 2 * np.linalg.norm(chords, axis=1)]


def _described(placement: Placement) -> tuple[str, ...]:
    ends = placement.undo(CORNERS)
    if np.allclose(ends, CORNERS, atol=ON_BOUNDARY):
        return ()
    (x0, y0), (x1, y1) = ends.round(9) + 0.0
    steps = ["moved"] * bool(x0 or y0)
    if abs(turn := np.degrees(placement.angle)) > 1e-4:
        steps.append(f"turned by {turn:.4g}°")
    if abs(placement.scale - 1) > 1e-9:
        steps.append(f"scaled by 1/{1 / placement.scale:.6g}")
    edge = f"The edge from ({x0:.6g}, {y0:.6g}) to ({x1:.6g}, {y1:.6g})"
    return (f"{edge} became the lid: the outline was {', '.join(steps)}.",)
