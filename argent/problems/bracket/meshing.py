"""Filling a solid with tetrahedra, whatever the triangles that its file happens to have."""

from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np
import pytetwild

from argent.arrays import Floats, Integers
from argent.errors import SolverError
from argent.geometry.solid import Solid, as_manifold, from_manifold

# As shares of the part's size, which for GE's bracket is about 200 mm: the wanted edge, and how
# far the mesh may lie from the surface. The latter sets the size in holes and fillets.
_EDGE, _ENVELOPE = 1 / 40, 1 / 1400


def tetrahedra(solid: Solid, refinement: float = 1.0) -> tuple[Floats, Integers]:
    surface, middle, size = solid.surface, solid.middle, solid.size
    thickness = 2 * solid.volume / surface.areas.sum()
    envelope = min(_ENVELOPE * size, thickness / 20) / refinement**2
    # fTetWild can thin the surface itself, but is far slower at it than Manifold.
    thinned = as_manifold(surface).simplify(envelope / 3)
    surface = surface if thinned.is_empty() else from_manifold(thinned)
    with TemporaryDirectory() as scratch, chdir(scratch):  # fTetWild leaves a file where it runs
        points, cells = pytetwild.tetrahedralize(
            surface.vertices - middle,
            surface.faces.astype(np.int32),
            edge_length_abs=_EDGE * size / refinement,
            epsilon=envelope / surface.size,
            simplify=thinned.is_empty(),
            num_opt_iter=4,
            stop_energy=3,  # never reached: stopping on quality may leave the edges far too long
            num_threads=1,
        )
    volume = np.abs(np.linalg.det(points[cells[:, 1:]] - points[cells[:, :1]])).sum() / 6
    if abs(volume / solid.volume - 1) > 0.02:
        raise SolverError(
            "the mesher could not fill the part. Check that its surface does not cross itself."
        )
    return points + middle, cells
