"""Linear elasticity for six unit loads, with quadratic tetrahedra. Any load is a sum of them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import igl
import netgen.meshing
import ngsolve as ng
import numpy as np
from ngsolve import Grad, InnerProduct, Sym, Trace, ds, dx
from ngsolve.krylovspace import CGSolver

from argent.arrays import Floats, Inputs, Integers
from argent.data.solution import Solution, lattice
from argent.errors import SolverError
from argent.geometry.solid import Solid
from argent.geometry.surface import Surface
from argent.problems.bracket import STRESSES
from argent.problems.bracket.meshing import tetrahedra

Progress = Callable[[float, str], None]
_BOUNDARIES = ("free", "support", "load")
_TOLERANCE, _ITERATIONS = 1e-3, 300  # of the error in the energy norm


def solve(
    solid: Solid,
    cases: Sequence[Inputs],
    progress: Progress = lambda fraction, text: None,
    refinement: float = 1.0,
) -> Iterator[Solution | SolverError]:
    """Of the inputs only Poisson's ratio matters, so cases that share it share one solution."""
    progress(0.0, "Meshing")
    mesh = make_mesh(solid, *tetrahedra(solid, refinement))
    solutions: dict[float, Solution] = {}
    for ratio in (float(inputs["nu"]) for inputs in cases):
        if ratio not in solutions:
            solutions[ratio] = unit_loads(mesh, ratio, 2, progress)
        yield solutions[ratio]


def make_mesh(solid: Solid, points: Floats, cells: Integers) -> ng.Mesh:
    """Each boundary triangle takes the region of the part's nearest face."""
    inverted = np.linalg.det(points[cells[:, 1:]] - points[cells[:, :1]]) > 0  # for Netgen
    cells = np.where(inverted[:, None], cells[:, [0, 1, 3, 2]], cells).astype(np.int64)
    skin = Surface(points, igl.boundary_facets(cells)[0])
    kinds = np.zeros(len(solid.surface.faces), dtype=int)
    for name, faces in solid.regions.items():
        kinds[faces] = _BOUNDARIES.index(name.partition("_")[0])
    found = kinds[solid.surface.nearest(skin.centres)[1]]

    mesh = netgen.meshing.Mesh(dim=3)
    mesh.AddPoints(np.ascontiguousarray(points))
    mesh.AddElements(3, mesh.AddRegion("part", dim=3), cells.astype(np.int32), base=0)
    for kind, name in enumerate(_BOUNDARIES):
        wanted = solid.surface.areas[kinds == kind].sum()
        if abs(skin.areas[found == kind].sum() / wanted - 1) > 0.25:
            raise SolverError(f"the {name} faces are too small for the mesh. Choose larger ones.")
        faces = skin.faces[found == kind].astype(np.int32)
        mesh.AddElements(2, mesh.AddRegion(name, dim=2), faces, base=0)
    return ng.Mesh(mesh)


def unit_loads(
    mesh: ng.Mesh, poisson: float, order: int, progress: Progress = lambda fraction, text: None
) -> Solution:
    """Displacement × E and stress, for a unit force along and a unit moment about each axis."""
    shear, bulk = 1 / (2 + 2 * poisson), poisson / ((1 + poisson) * (1 - 2 * poisson))

    def stress(u: Any) -> Any:
        return 2 * shear * Sym(Grad(u)) + bulk * Trace(Grad(u)) * ng.Id(3)

    progress(0.45, "Assembling")
    space = ng.VectorH1(mesh, order=order, dirichlet="support")
    u, v = space.TnT()
    stiffness = ng.BilinearForm(InnerProduct(stress(u), Grad(v)).Compile() * dx, symmetric=True)
    matrix = stiffness.Assemble().mat
    solver = CGSolver(matrix, _TwoLevel(space, matrix), tol=_TOLERANCE, maxiter=_ITERATIONS)

    nodes = _Nodes(mesh, order)
    displacement, columns = ng.GridFunction(space), []
    for number, traction in enumerate(_unit_tractions(mesh)):
        progress(0.6 + 0.4 * number / 6, f"Solving load {number + 1} of 6")
        load = ng.LinearForm(traction * v * ds("load")).Assemble()
        solver.Solve(load.vec, displacement.vec)
        if not solver.residuals[-1] <= _TOLERANCE * solver.residuals[0]:
            raise SolverError("the solver did not converge. Check that the supports hold the part.")
        tensor = stress(displacement)
        parts = [tensor[tuple(map("xyz".index, pair))] for pair in STRESSES]
        columns.append(nodes.averaged(ng.CF((displacement, *parts)).Compile()))
    return Solution(nodes.points, nodes.cells, np.hstack(columns, dtype=np.float32), order)


def _unit_tractions(mesh: ng.Mesh) -> list[Any]:
    """Spread over the loaded faces, which stay flexible. Moments are about their centre."""

    def integral(function: Any) -> Floats:
        return np.array(ng.Integrate(function, mesh, definedon=mesh.Boundaries("load"), order=2))

    area, place = float(integral(ng.CF(1))), ng.CF((ng.x, ng.y, ng.z))
    arm = place - ng.CF(tuple(integral(place) / area))
    inertia = integral(arm * arm * ng.Id(3) - ng.OuterProduct(arm, arm)).reshape(3, 3)
    forces = [ng.CF(tuple(direction / area)) for direction in np.eye(3)]
    return forces + [ng.Cross(ng.CF(tuple(spin)), arm) for spin in np.linalg.inv(inertia)]


class _TwoLevel(ng.BaseMatrix):
    """Cholesky on the vertices' unknowns, between two Gauss–Seidel sweeps over the edges'."""

    def __init__(self, space: Any, matrix: Any) -> None:
        super().__init__()
        self.matrix = matrix
        index = np.arange(space.ndof).reshape(3, -1).T  # (vertex or edge, component)
        free, vertices = np.array(space.FreeDofs())[index[:, 0]], space.mesh.nv
        coarse = np.zeros(space.ndof, dtype=bool)
        coarse[index[:vertices][free[:vertices]]] = True
        self.coarse = matrix.Inverse(ng.BitArray(coarse.tolist()), inverse="sparsecholesky")
        blocks = index[vertices:][free[vertices:]].tolist()
        self.edges = matrix.CreateBlockSmoother(blocks) if blocks else None

    def Mult(self, residual: Any, step: Any) -> None:
        step[:] = 0
        if self.edges:
            self.edges.Smooth(step, residual)
        step.data += self.coarse * (residual - self.matrix * step).Evaluate()
        if self.edges:
            self.edges.SmoothBack(step, residual)

    def Shape(self) -> tuple[int, int]:
        return self.matrix.shape


class _Nodes:
    """The Lagrange nodes of a mesh. Stress jumps from cell to cell, and is averaged there."""

    def __init__(self, mesh: ng.Mesh, order: int) -> None:
        shares = lattice(3, order)
        rule = ng.IntegrationRule([tuple(node[:3]) for node in shares], [0.0] * len(shares))
        self._mapped = mesh.MapToAllElements(rule, ng.VOL)
        places = ng.CF((ng.x, ng.y, ng.z))(self._mapped)
        corners = mesh.ngmesh.Elements3D().NumPy()["nodes"][:, :4].astype(np.int64)
        # A node lies halfway between two vertices, which for a corner are the same one.
        ends = np.array([np.flatnonzero(node)[[0, -1]] for node in shares])
        keys = np.sort(corners[:, ends], axis=2) @ (mesh.nv + 1, 1)
        _, first, self._index = np.unique(keys.ravel(), return_index=True, return_inverse=True)
        self.points, self.cells = places[first], self._index.reshape(keys.shape).astype(np.int32)
        spans = self.points[self.cells[:, 1:4]] - self.points[self.cells[:, :1]]
        self._weights = np.repeat(np.abs(np.linalg.det(spans)), len(shares))

    def averaged(self, function: Any) -> Floats:
        sums = [np.bincount(self._index, self._weights * c) for c in function(self._mapped).T]
        return np.column_stack(sums) / np.bincount(self._index, self._weights)[:, None]
