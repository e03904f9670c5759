"""Bringing a section of any size, place and pitch to unit chord."""

from dataclasses import replace

import numpy as np
import shapely

from argent.airfoils.section import Section, Window
from argent.airfoils.tables import several_elements
from argent.arrays import Complexes, Floats, arc_lengths, to_complex, to_points
from argent.errors import InputError
from argent.geometry.drawing import Drawing, chains_of, check_not_sheet
from argent.geometry.outline import checked_ring, near, turning_angles
from argent.geometry.placement import Placement
from argent.geometry.sketch import Loop, Node, trace

_STEEP = np.radians(50)  # against the mean line, a trailing edge's base is steeper than this
_MOST_NODES = 600
_OPEN_TAIL = 0.06  # of a chain's length


def drawn_ring(drawing: Drawing) -> tuple[Complexes, tuple[str, ...]]:
    """The outer loop of a drawing, with notes on what was passed over."""
    strokes = [stroke for stroke in drawing.strokes if len(stroke) > 1]
    if not strokes:
        raise InputError("the drawing is empty: there is no line or curve.")
    size = np.ptp(np.concatenate(strokes), axis=0).max()
    short = [s for s in strokes if len(s) > 2 or np.linalg.norm(s[0] - s[-1]) < 0.5 * size]
    for some in filter(None, (short, strokes)):  # a chord line would make the outline branch
        chains = [shapely.get_coordinates(chain) for chain in chains_of(some)]
        loops = [shapely.Polygon(chain) for chain in chains if _closes(chain)]
        loops.sort(key=lambda area: -area.area)
        curves = [shapely.LineString(c) for c in chains if len(c) > 2 and not _closes(c)]
        if loops and not any(_is_surface(curve, loops[0]) for curve in curves):
            break
    else:
        end = max(chains, key=len)[0]
        raise InputError(
            f"the section is open: a line stops or branches {near(end)}. Close the gap, or delete "
            "any camber line."
        )
    outer, *others = loops
    if others:
        check_not_sheet(outer)
    if apart := sum(not outer.contains(other.centroid) for other in others):
        raise several_elements(apart + 1, "")
    left = len(chains) - 1 + len(strokes) - len(some)
    notes = [f"Ignored {left} other line(s) or hole(s)."] * bool(left)
    # Among flattened curves, a long segment is a straight line, which a spline must not bow.
    ring = outer.exterior.segmentize(0.02 * size) if drawing.curved else outer.exterior
    return to_complex(shapely.get_coordinates(ring)), (*drawing.notes, *notes)


def _closes(chain: Floats) -> bool:
    gap = np.linalg.norm(chain[0] - chain[-1])
    return bool(len(chain) > 3 and gap < _OPEN_TAIL * shapely.LineString(chain).length)


def _is_surface(curve: shapely.LineString, loop: shapely.Polygon) -> bool:
    """Whether a loose curve shows that the loop is only a part of the section."""
    return bool(
        curve.length > 0.4 * loop.length
        and not loop.contains(curve.interpolate(0.4, normalized=True))
    )


def fitted(ring: Complexes, window: Window, notes: tuple[str, ...] = ()) -> Section:
    """A spline through the points, with its nose at (0, 0) and its tail at (1, 0)."""
    ring = to_complex(checked_ring(to_points(ring), "the section"))
    nose, tail = _ends(ring)
    if abs((tail - nose).real) < 0.1 * abs(tail - nose):
        raise InputError(
            "the section stands upright, so it is not clear which side is the top. Lay it along x. "
            "If its columns are y and then x, name them in a line above the numbers."
        )
    mirrored = tail.real < nose.real
    if mirrored:
        ring, nose, tail = -ring[::-1].conj(), -nose.conjugate(), -tail.conjugate()
    points = _from_tail(ring, nose, tail)
    curve = curve_through(_nodes((points - nose) / (tail - nose))) * (tail - nose) + nose
    tail = (points[0] + points[-1]) / 2
    nose = _nose(curve, tail)
    chord = tail - nose
    origin = -nose.conjugate() if mirrored else nose
    pitch = -float(np.angle(chord)) + 0.0
    placement = Placement((origin.real, origin.imag), pitch, 1 / abs(chord), bool(mirrored))
    section = Section.through((curve - nose) / chord, window)
    return replace(section, placement=placement, notes=(*_described(placement, section), *notes))


def curve_through(loop: Loop) -> Complexes:
    """Close points from the first node to the last."""
    points, follows = trace(loop)
    return to_complex(points[: np.argmax(follows == len(loop) - 1) + 1])


def _ends(ring: Complexes) -> tuple[complex, complex]:
    """The two points that are furthest apart. The nose is the one nearer to the area's centre."""
    first = ring[np.abs(ring - ring[0]).argmax()]
    second = ring[np.abs(ring - first).argmax()]
    left, right = sorted((ring[np.abs(ring - second).argmax()], second), key=np.real)
    centre = complex(*shapely.Polygon(to_points(ring)).centroid.coords[0])
    return (right, left) if ((centre - left) / (right - left)).real > 0.51 else (left, right)


def _from_tail(ring: Complexes, nose: complex, tail: complex) -> Complexes:
    """From the trailing edge's upper corner round to its lower one, without its base."""
    ring = np.roll(ring, -int(np.abs(ring - tail).argmin()))
    closed = np.append(ring, ring[0])
    arc = arc_lengths(closed)
    before = np.interp(np.array([0.06, 0.94]) * arc[-1], arc, closed).mean()
    rising = np.abs(np.angle(np.diff(closed) / (tail - before) / 1j)) < np.pi / 2 - _STEEP
    up, down = int(rising.argmin()), int(rising[::-1].argmin())
    return closed[up : len(closed) - down]


def _nodes(points: Complexes) -> Loop:
    """A table stands for a smooth curve, except where it turns far more than to either side."""
    if len(points) > _MOST_NODES:
        points = points[np.linspace(0, len(points) - 1, _MOST_NODES).round().astype(int)]
    turns = np.degrees(np.abs(turning_angles(to_points(np.append(points, 2 * points[0] + 1)))))[:-1]
    turns[[0, -1]] = 0
    beside = np.maximum(np.roll(turns, 1), np.roll(turns, -1))
    corners = (turns > 135) | ((turns > 5) & (turns > 8 * beside)) | (len(points) < 8)
    corners[[0, -1]] = True
    nose = np.arange(len(points)) == np.abs(points).argmin()
    return tuple(map(Node, points.real, points.imag, ~corners, nose))


def _nose(curve: Complexes, tail: complex) -> complex:
    """The point furthest from the tail, unless the file's own axes show another chord line."""
    reach = np.abs(curve - tail)
    front = np.flatnonzero(reach > 0.98 * reach.max())
    origin = front[np.abs(curve[front]).argmin()]
    if abs(curve[origin]) < 1e-9 * reach.max():
        return 0j
    height = (curve - tail).imag
    for index in front[:-1][height[front[:-1]] * height[front[:-1] + 1] <= 0]:
        share = height[index] / (height[index] - height[index + 1] or 1)
        level = complex((curve[index] + share * (curve[index + 1] - curve[index])).real, tail.imag)
        if abs(level - tail) > 0.9985 * reach.max():
            return level
    return complex(curve[reach.argmax()])


def _described(placement: Placement, section: Section) -> list[str]:
    chord, (x, y), pitch = 1 / placement.scale, placement.origin, np.degrees(placement.angle)
    said = {
        "It faced right, and was mirrored.": placement.mirrored,
        f"Its chord of {chord:.5g} was scaled to 1.": abs(chord - 1) > 5e-5,
        f"Its nose was moved from ({x:.4g}, {y:.4g}).": np.hypot(x, y) > 5e-5 * chord,
        f"A pitch of {abs(pitch):.2f}° nose {'up' if pitch > 0 else 'down'} was removed.": (
            abs(pitch) >= 0.005
        ),
        f"Its trailing edge is blunt, {section.gap:.2%} of the chord thick.": section.gap > 0,
    }
    return [text for text, true in said.items() if true]
