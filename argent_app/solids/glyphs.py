"""The cones and arrows that show where a part is held and loaded."""

import numpy as np
import pyvista as pv

from argent.arrays import Floats
from argent.geometry.solid import Solid

INKS = {"support": "#00a05a", "load": "#e8710a"}
_CONES = 8  # on each region


def cones(solid: Solid, kind: str) -> pv.PolyData:
    """Small cones that press on the regions of one kind."""
    parts = []
    for faces in solid.faces_of(kind):
        region = solid.surface.part(faces)
        points, on = region.spread(30 * _CONES)
        chosen, gaps = [0], np.full(len(points), np.inf)
        while len(chosen) < _CONES:  # each as far from the others as can be
            gaps = np.minimum(gaps, np.linalg.norm(points - points[chosen[-1]], axis=1))
            chosen.append(int(gaps.argmax()))
        marks = pv.PolyData(points[chosen])
        marks["out"] = region.normals[on[chosen]]
        cone = pv.Cone(center=(0.5, 0, 0), direction=(-1, 0, 0), radius=0.4, resolution=10)
        parts.append(marks.glyph(orient="out", scale=False, factor=0.014 * solid.size, geom=cone))
    return pv.merge(parts) if parts else pv.PolyData()


def arrows(solid: Solid, loads: list[Floats]) -> pv.PolyData:
    """For each load (2, 3): an arrow for its force, and one with two heads for its moment."""
    if not solid.faces_of("load"):
        return pv.PolyData()
    start, length, parts = solid.region("load").middle, 0.24 * solid.size, []
    for force, moment in loads:
        for vector, shares in ((force, [1.0]), (moment, [0.85, 0.7])):
            for share in shares if vector.any() else ():
                shape = {"tip_length": 0.2, "tip_radius": 0.07, "shaft_radius": 0.022}
                parts.append(pv.Arrow(start=start, direction=vector, scale=share * length, **shape))
    return pv.merge(parts) if parts else pv.PolyData()
