"""Linear elasticity for six unit loads, with quadratic tetrahedra. Any load is a sum of them."""

from collections.abc import Iterator, Sequence
from typing import Any

import ngsolve as ng
import numpy as np
from ngsolve import Grad, InnerProduct, Sym, Trace, ds, dx
from ngsolve.krylovspace import CGSolver

from argent.arrays import Flags, Floats, Inputs, Progress
from argent.data.solution import Solution, lattice
from argent.errors import SolverError
from argent.geometry.solid import Solid
from argent.problems.bracket import PAIRS, meshing

_TOLERANCE, _ROUGH, _ITERATIONS = 1e-3, 3e-2, 500  # of the error in the energy norm
#: The share of the cells that each round of refinement halves: those with the most error.
_ROUNDS = (0.015, 0.01)
_FEWEST = 250  # cells to halve in a round, since a small mesh can afford a larger share
_FINEST = 0.012  # of the part's size: about the radius over which peak stress is averaged


def solve(
    solid: Solid,
    cases: Sequence[Inputs],
    progress: Progress = lambda fraction, text: None,
    refinement: float = 1.0,
) -> Iterator[Solution | SolverError]:
    """Of the inputs only Poisson's ratio matters, so cases that share it share one solution."""
    progress(0.0, "Meshing")
    mesh = meshing.make_mesh(solid, *meshing.tetrahedra(solid, refinement))
    ratios = [float(inputs["nu"]) for inputs in cases]
    for number, share in enumerate(_ROUNDS):
        progress(0.45 + 0.1 * number, "Refining where the error is largest")
        worst = _worst_cells(mesh, ratios[0], share * refinement, _FINEST * solid.size / refinement)
        mesh = meshing.refined(solid, mesh, worst)
    solutions: dict[float, Solution] = {}
    for ratio in ratios:
        if ratio not in solutions:
            solutions[ratio] = unit_loads(mesh, ratio, 2, progress)
        yield solutions[ratio]


def unit_loads(
    mesh: ng.Mesh, poisson: float, order: int, progress: Progress = lambda fraction, text: None
) -> Solution:
    """Displacement × E and stress, for a unit force along and a unit moment about each axis.

    Its `reactions` (support, load, 3) are the forces that the supports put on the part.
    """
    nodes, columns, reactions = _Nodes(mesh, order), [], []
    held = [name for name in mesh.GetBoundaries() if name.startswith("support")]
    owner = np.full(mesh.nv, -1)  # supports may touch, and a vertex counts once
    for number, name in enumerate(held):
        owner[np.array(ng.H1(mesh, order=1).GetDofs(mesh.Boundaries(name)))] = number
    progress(0.7, "Solving")
    for number, (state, forces) in enumerate(_states(mesh, poisson, order, _TOLERANCE), start=1):
        progress(0.7 + 0.05 * number, "Solving")
        columns.append(nodes.averaged(nodes.in_cells(state)))
        # The vertices' functions alone sum to one.
        reactions.append([forces[: mesh.nv][owner == n].sum(axis=0) for n in range(len(held))])
    values, extras = np.hstack(columns, dtype=np.float32), {"reactions": np.stack(reactions, 1)}
    return Solution(nodes.points, nodes.cells, values, order, extras)


def _worst_cells(mesh: ng.Mesh, poisson: float, share: float, finest: float) -> Flags:
    """By Zienkiewicz and Zhu's estimate: how far a cell's stress lies from the averaged one."""
    nodes = _Nodes(mesh, 1)
    error = np.zeros(len(nodes.cells))
    for state, _ in _states(mesh, poisson, 2, _ROUGH):
        stress = nodes.in_cells(state)[..., 3:]
        jumps = stress - nodes.averaged(stress)[nodes.cells]
        error += (jumps**2).sum(axis=(1, 2)) / (nodes.volumes @ (stress**2).sum(axis=(1, 2)))
    error *= nodes.volumes * (meshing.longest_edges(nodes.points, nodes.cells) > finest)
    return np.asarray(error > np.quantile(error, 1 - min(0.2, max(share, _FEWEST / len(error)))))


def _states(
    mesh: ng.Mesh, poisson: float, order: int, tolerance: float
) -> Iterator[tuple[Any, Floats]]:
    """For each unit load: a function of its nine targets, and the forces that hold the nodes."""
    shear, lame = 1 / (2 + 2 * poisson), poisson / ((1 + poisson) * (1 - 2 * poisson))

    def stress(u: Any) -> Any:
        return 2 * shear * Sym(Grad(u)) + lame * Trace(Grad(u)) * ng.Id(3)

    # Unlike VectorH1 this stores 3 × 3 blocks, and sweeps over them are four times as fast.
    space = ng.H1(mesh, order=order, dim=3, dirichlet="support.*")
    u, v = space.TnT()
    stiffness = ng.BilinearForm(InnerProduct(stress(u), Grad(v)).Compile() * dx, symmetric=True)
    matrix = stiffness.Assemble().mat
    solver = CGSolver(matrix, _TwoLevel(space, matrix), tol=tolerance, maxiter=_ITERATIONS)

    displacement = ng.GridFunction(space)
    tensor = stress(displacement)
    parts = [tensor[pair] for pair in PAIRS]
    state = ng.CF((displacement, *parts)).Compile()
    for traction in _unit_tractions(mesh):
        load = ng.LinearForm(traction * v * ds("load.*")).Assemble()
        solver.Solve(load.vec, displacement.vec)
        if not solver.residuals[-1] <= tolerance * solver.residuals[0]:
            raise SolverError("the solver did not converge. Check that the supports hold the part.")
        forces = (matrix * displacement.vec - load.vec).Evaluate()
        yield state, np.array(forces.FV().NumPy()).reshape(-1, 3)


def _unit_tractions(mesh: ng.Mesh) -> list[Any]:
    """Spread over the loaded faces, which stay flexible. Moments are about their centre."""

    def integral(function: Any) -> Floats:
        return np.array(ng.Integrate(function, mesh, definedon=mesh.Boundaries("load.*"), order=2))

    area, place = float(integral(ng.CF(1))), ng.CF((ng.x, ng.y, ng.z))
    arm = place - ng.CF(tuple(integral(place) / area))
    inertia = integral(arm * arm * ng.Id(3) - ng.OuterProduct(arm, arm)).reshape(3, 3)
    forces = [ng.CF(tuple(direction / area)) for direction in np.eye(3)]
    return forces + [ng.Cross(ng.CF(tuple(spin)), arm) for spin in np.linalg.inv(inertia)]


class _TwoLevel(ng.BaseMatrix):
    """Cholesky on the vertices' unknowns, between two Gauss–Seidel sweeps over the edges'.

    Sweeps stall on slivers, so Cholesky takes their edges too.
    """

    def __init__(self, space: Any, matrix: Any) -> None:
        super().__init__()
        self.matrix = matrix
        free, vertex = np.array(space.FreeDofs()), np.arange(space.ndof) < space.mesh.nv
        direct = vertex.copy()
        for cell in meshing.slivers(space.mesh).tolist():
            direct[list(space.GetDofNrs(ng.ElementId(ng.VOL, cell)))] = True
        self.coarse = matrix.Inverse(ng.BitArray((free & direct).tolist()), "sparsecholesky")
        self.edges = matrix.CreateSmoother(ng.BitArray((free & ~vertex).tolist()))

    def Mult(self, residual: Any, step: Any) -> None:
        step[:] = 0
        self.edges.Smooth(step, residual)
        step.data += self.coarse * (residual - self.matrix * step).Evaluate()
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
        corners = meshing.arrays(mesh)[1]
        # A node lies halfway between two vertices, which for a corner are the same one.
        ends = np.array([np.flatnonzero(node)[[0, -1]] for node in shares])
        keys = np.sort(corners[:, ends], axis=2) @ (mesh.nv + 1, 1)
        _, first, index = np.unique(keys.ravel(), return_index=True, return_inverse=True)
        self.points, self.cells = places[first], index.reshape(keys.shape).astype(np.int32)
        self.volumes = np.abs(meshing.volumes(self.points, self.cells))

    def in_cells(self, function: Any) -> Floats:
        """Its values (cell, node of a cell, component), which neighbours need not agree on."""
        return np.asarray(function(self._mapped).reshape(*self.cells.shape, -1))

    def averaged(self, values: Floats) -> Floats:
        index, weights = self.cells.ravel(), np.repeat(self.volumes, self.cells.shape[1])
        sums = [np.bincount(index, weights * c) for c in values.reshape(len(index), -1).T]
        return np.column_stack(sums) / np.bincount(index, weights)[:, None]
