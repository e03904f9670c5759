import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

from argent.problems.bracket.pattern import BOLTS, PIN


@pytest.fixture(scope="session")
def bracket():
    """A plate with GE's bolt holes and two lugs, and holes and a pocket to mislead."""

    def build(sides=24):
        def along_y(radius, length):
            return Manifold.cylinder(length, radius, quality=sides, center=True).rotate((90, 0, 0))

        body = Manifold.cube((105, 175, 12)).translate((-40, -161, 0))
        for side in (-14, 14):
            body += Manifold.cube((36, 8, 60), True).translate((PIN[0], PIN[1] + side, 32))
        body -= along_y(9.55, 60).translate(PIN)
        for x, y in [*BOLTS, (25, -40), (25, -110)]:
            body -= Manifold.cylinder(20, 5.15, quality=sides).translate((x, y, -1))
            body -= Manifold.cylinder(20, 9, quality=sides).translate((x, y, 8))
        mesh = body.to_mesh()
        return trimesh.Trimesh(np.array(mesh.vert_properties, dtype=float), mesh.tri_verts)

    return build
