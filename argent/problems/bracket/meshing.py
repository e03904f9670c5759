"""Filling a solid with tetrahedra, whatever the triangles that its file happens to have."""

from contextlib import chdir
from tempfile import TemporaryDirectory

import igl
import netgen.meshing
import ngsolve as ng
import numpy as np
import pytetwild

from argent.arrays import Flags, Floats, Integers
from argent.errors import SolverError
from argent.geometry.solid import Solid, as_manifold, from_manifold
from argent.geometry.surface import Surface, groups

# As shares of the part's size, which for GE's bracket is about 200 mm: the wanted edge, and how
# far the mesh may lie from the surface. The latter sets the size in holes and fillets.
_EDGE, _ENVELOPE = 1 / 32, 1 / 1400
_FLAT, _SLIVER = 1e-4, 1 / 40  # as `_fullness` measures them
_TRIES, _FULL = 3, 0.998  # a mesh with less of the volume is searched for pits


def tetrahedra(solid: Solid, refinement: float = 1.0) -> tuple[Floats, Integers]:
    """fTetWild is random, and now and then leaves a pit, which in a rib can add a third to the
    displacement. Such a mesh is made again. If all are pitted, the fullest is taken."""
    tried = []
    for _ in range(_TRIES):
        points, cells = _filled(solid, refinement)
        tried.append((filled := np.abs(volumes(points, cells)).sum() / solid.volume, points, cells))
        if not (filled < _FULL and _pitted(solid, points, cells)):
            break
    filled, points, cells = max(tried, key=lambda mesh: mesh[0])
    if abs(filled - 1) > 0.02:
        raise SolverError(
            "the mesher could not fill the part. Check that its surface does not cross itself."
        )
    return snapped(solid, points, cells), cells


def _pitted(solid: Solid, points: Floats, cells: Integers) -> bool:
    """Whether some of the surface is further from the mesh than half a mean wall."""
    skin = Surface(points, igl.boundary_facets(cells.astype(np.int64))[0])
    gaps = skin.nearest(solid.surface.spread(20_000)[0])[0]
    return bool(gaps.max() > solid.volume / solid.surface.areas.sum())


def _filled(solid: Solid, refinement: float) -> tuple[Floats, Integers]:
    surface, middle, size = solid.surface, solid.middle, solid.size
    thickness = 2 * solid.volume / surface.areas.sum()
    envelope = min(_ENVELOPE * size, thickness / 20) / refinement**2
    # fTetWild can thin the surface itself, but is far slower at it than Manifold.
    thinned = as_manifold(surface).simplify(envelope / 2)
    surface = surface if thinned.is_empty() else from_manifold(thinned)
    with TemporaryDirectory() as scratch, chdir(scratch):  # fTetWild leaves a file where it runs
        points, cells = pytetwild.tetrahedralize(
            surface.vertices - middle,
            surface.faces.astype(np.int32),
            edge_length_abs=_EDGE * size / refinement,
            epsilon=envelope / surface.size,
            simplify=thinned.is_empty(),
            num_opt_iter=2,  # after five it refines round its worst cells, to a million of them
            stop_energy=3,  # never reached: stopping on quality may leave the edges far too long
            num_threads=1,
        )
    points, cells = _tidied(points + middle, cells, surface, envelope)
    rng = np.random.default_rng(0)
    while len(flat := cells[_fullness(points, cells) < _FLAT]):
        # The solver copes with a sliver, but not with a cell of no volume at all.
        nudges = 1e-3 * longest_edges(points, flat)[:, None, None]
        points[flat] += nudges * rng.normal(size=(*flat.shape, 3))
    return points, cells


def make_mesh(solid: Solid, points: Floats, cells: Integers) -> ng.Mesh:
    """Each boundary triangle takes the region of the part's nearest face, or else is "free"."""
    inverted = volumes(points, cells) > 0  # for Netgen
    cells = np.where(inverted[:, None], cells[:, [0, 1, 3, 2]], cells).astype(np.int64)
    skin = Surface(points, igl.boundary_facets(cells)[0])
    kinds = np.zeros(len(solid.surface.faces), dtype=int)
    for kind, faces in enumerate(solid.regions.values(), start=1):
        kinds[faces] = kind
    found = kinds[solid.surface.nearest(skin.centres)[1]]

    mesh = netgen.meshing.Mesh(dim=3)
    mesh.AddPoints(np.ascontiguousarray(points))
    mesh.AddElements(3, mesh.AddRegion("part", dim=3), cells.astype(np.int32), base=0)
    for kind, name in enumerate(["free", *solid.regions]):
        wanted = solid.surface.areas[kinds == kind].sum()
        if abs(skin.areas[found == kind].sum() - wanted) > 0.25 * wanted:
            role = name.partition("_")[0]
            raise SolverError(f"the {role} faces are too small for the mesh. Choose larger ones.")
        triangles = skin.faces[found == kind].astype(np.int32)
        mesh.AddElements(2, mesh.AddRegion(name, dim=2), triangles, base=0)
    return ng.Mesh(mesh)


def refined(solid: Solid, mesh: ng.Mesh, marked: Flags) -> ng.Mesh:
    """Cut the marked cells to half their size. New points of the boundary go to the surface."""
    mesh.SetRefinementFlags(marked.tolist())
    mesh.Refine()
    points, cells = arrays(mesh)
    return make_mesh(solid, snapped(solid, points, cells), cells)


def snapped(solid: Solid, points: Floats, cells: Integers) -> Floats:
    """The points, with the boundary's moved to the surface unless that would flatten a cell."""
    moved, skin = points.copy(), np.unique(igl.boundary_facets(cells.astype(np.int64))[0])
    moved[skin] = solid.surface.closest_points(points[skin])[0]
    before = volumes(points, cells)
    while (flat := volumes(moved, cells) / before < 0.5).any():
        moved[cells[flat]] = points[cells[flat]]
    return moved


def arrays(mesh: ng.Mesh) -> tuple[Floats, Integers]:
    cells = mesh.ngmesh.Elements3D().NumPy()["nodes"][:, :4].astype(np.int64) - 1
    return np.array(mesh.ngmesh.Coordinates()), cells


def slivers(mesh: ng.Mesh) -> Integers:
    return np.flatnonzero(_fullness(*arrays(mesh)) < _SLIVER)


def _fullness(points: Floats, cells: Integers) -> Floats:
    """Each cell's volume, over that of a regular one on its longest edge."""
    return np.abs(volumes(points, cells)) * 72**0.5 / longest_edges(points, cells) ** 3


def _tidied(
    points: Floats, cells: Integers, surface: Surface, envelope: float
) -> tuple[Floats, Integers]:
    """fTetWild lays cells of no volume on flat faces. They are peeled off, and so are crumbs."""
    while True:
        outer = np.bincount(igl.boundary_facets(cells.astype(np.int64))[1], minlength=len(cells))
        caps = (_fullness(points, cells) < _FLAT) & (outer > 0)
        caps[caps] = surface.nearest(points[cells[caps]].mean(axis=1))[0] < envelope
        if not caps.any():
            break
        cells = cells[~caps]
    # A crumb that hangs on by an edge or a corner would swing freely.
    beside = igl.tet_tet_adjacency(cells.astype(np.int64))[0]
    cell, side = np.nonzero(beside >= 0)
    labels = groups(np.column_stack([cell, beside[cell, side]]), len(cells))
    used, cells = np.unique(cells[labels == np.bincount(labels).argmax()], return_inverse=True)
    return points[used], cells.reshape(-1, 4)


def longest_edges(points: Floats, cells: Integers) -> Floats:
    first, second = np.triu_indices(4, 1)
    edges = points[cells[:, first]] - points[cells[:, second]]
    return np.asarray(np.linalg.norm(edges, axis=2).max(axis=1))


def volumes(points: Floats, cells: Integers) -> Floats:
    """Signed by the order of each cell's corners."""
    a, b, c = (points[cells[:, corner]] - points[cells[:, 0]] for corner in (1, 2, 3))
    return np.asarray((np.cross(a, b) * c).sum(axis=1) / 6)
