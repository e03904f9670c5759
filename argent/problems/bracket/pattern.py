"""Recognising GE's bolt pattern and pin among a part's bores, which gives its pose and its unit."""

from dataclasses import dataclass, replace
from itertools import permutations, product

import numpy as np

from argent.arrays import Floats, Integers
from argent.geometry.bores import Bore

#: In mm, in SimJEB's axes: the bolts run along z and start at z = 0.
BOLTS = np.array([[0, 0], [52.047, 1.580], [0, -148.125], [38.083, -146.968]])
PIN, PIN_AXIS = np.array([-20.924, -74.698, 44.725]), np.array([-0.0304, 0.9995, 0])
_LUG = 14.29  # from the pin's middle to that of each lug
_BOLT_RADII, _PIN_RADII = (3.5, 7.5), (7.0, 13.0)
_BOLT_SLACK, _PIN_SLACK, _LUG_REACH = 6.0, 15.0, 40.0
_SQUARE = np.radians(0.5)  # a part this near to the file's axes lies along them
_PARALLEL = np.cos(np.radians(8))


@dataclass(frozen=True, eq=False)
class Match:
    """`axes` has GE's x, y and z as columns, in the file's axes."""

    bolts: list[Bore]
    lugs: list[Bore]
    axes: Floats
    millimetres: float  # in a unit of the file
    misfit: float  # mm

    @property
    def faces(self) -> tuple[list[Integers], list[Integers]]:
        """Of each support, and of each loaded bore."""
        return [bore.faces for bore in self.bolts], [bore.faces for bore in self.lugs]


def match_pattern(bores: list[Bore], scales: list[float]) -> Match | None:
    """The best match at any of these millimetres per unit. The pin tells up from down.

    Some designs are mirror images of GE's, and their axes are left-handed.
    """
    matches = []
    for scale in scales:
        bolts = [b for b in bores if _BOLT_RADII[0] < b.radius * scale < _BOLT_RADII[1]]
        for first, third in permutations(bolts, 2):
            span = np.cross(third.centre - first.centre, first.axis)
            if abs(np.linalg.norm(span) * scale - 148.125) > 2 * _BOLT_SLACK:
                continue
            for up, hand in product((1, -1), repeat=2):
                z = up * first.axis
                x = -up * span / np.linalg.norm(span)
                axes = np.column_stack([hand * x, np.cross(z, x), z])
                matches.append(_tried(bolts, bores, first, axes, scale))
    best = min(filter(None, matches), key=lambda match: match.misfit, default=None)
    if best and np.abs(best.axes - best.axes.round()).max() < _SQUARE:
        return replace(best, axes=best.axes.round() + 0.0)
    return best


def _tried(
    bolts: list[Bore], bores: list[Bore], first: Bore, axes: Floats, scale: float
) -> Match | None:
    origin = first.centre - axes[:, 2] * first.length / 2

    def place(bore: Bore) -> Floats:
        return np.asarray((bore.centre - origin) @ axes * scale)

    upright = [b for b in bolts if abs(b.axis @ axes[:, 2]) > _PARALLEL]
    places = np.array([place(bore) for bore in upright])
    gaps = np.linalg.norm(places[:, None, :2] - BOLTS, axis=2)
    # Of two bores on one axis, the bolt's is the narrower. The other clears its head.
    chosen = (gaps + np.array([bore.radius * scale for bore in upright])[:, None]).argmin(axis=0)
    misses = gaps[chosen, range(len(BOLTS))]
    if misses.max() > _BOLT_SLACK:
        return None
    lugs = [
        bore
        for bore in bores
        if _PIN_RADII[0] < bore.radius * scale < _PIN_RADII[1]
        and abs(bore.axis @ axes @ PIN_AXIS) > _PARALLEL
        and np.linalg.norm(np.cross(place(bore) - PIN, PIN_AXIS)) < _PIN_SLACK
        and abs((place(bore) - PIN) @ PIN_AXIS) < _LUG_REACH
    ]
    # On each side of the pin's middle, the bore nearest to GE's lug. One long one may serve both.
    along = {bore: (place(bore) - PIN) @ PIN_AXIS for bore in lugs}
    sides = [
        {b: abs(side * along[b] - _LUG) for b in lugs if side * along[b] + b.length * scale / 2 > 3}
        for side in (1, -1)
    ]
    if not all(sides):
        return None
    lugs = list(dict.fromkeys(min(side, key=side.__getitem__) for side in sides))
    off = np.linalg.norm(np.mean([place(bore) for bore in lugs], axis=0) - PIN)
    return Match([upright[n] for n in chosen], lugs, axes, scale, float(misses.mean() + off))
