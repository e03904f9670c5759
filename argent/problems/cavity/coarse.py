"""A rough solve of the cavity in about ten milliseconds, which the network corrects.

The stream function ψ (u = ψ_y, v = -ψ_x) is a cubic spline on a grid over the bounding box. Walls
cut through its cells and hold the flow by Nitsche's method, so no mesh is needed and the answer
varies smoothly as a shape is dragged.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from argent.arrays import Floats
from argent.geometry.outline import Outline
from argent.problems.cavity import lid
from argent.problems.cavity.splines import Axis, Factors, Grid, Scatter, multiply

VALUE, X, Y, XX, XY, YY = (0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)
CELLS = (18, 20)
_WALL_POINTS = 320
# Penalties on slip (over h) and on flow through a wall (over h³). Stiffer ones lock the splines.
_SLIP, _LEAK = 10.0, 400.0
_SOLID = 1e-3  # the weight of space outside the fluid, which keeps its splines determined
_RAMP_RE = (100.0, 250.0, 500.0, 750.0, 1100.0, 1500.0)  # one Newton step each, on the way up
_HIGHEST_RE = 2000.0  # the grid resolves nothing beyond
_ITERATIONS, _SETTLED = 8, 0.02  # the error left after a relative step s is about s²


@dataclass(frozen=True)
class CoarseFlow:
    """Spline coefficients on the cells between `x_edges` and `y_edges`."""

    x_edges: Floats
    y_edges: Floats
    stream: Floats
    pressure: Floats
    distance: Floats  # smoothed by the splines, so that its gradient is a smooth wall normal
    converged: bool


def solve_coarse(outline: Outline, reynolds: float) -> CoarseFlow:
    (left, bottom), (right, _) = outline.bounds
    x_edges = _edges(left, right, CELLS[0], lambda x: 1 / (0.15 + abs(x - 1)) + 1 / (0.3 + abs(x)))
    y_edges = _edges(bottom, 0.0, CELLS[1], lambda y: 1 / (0.1 - y))
    (x, dx), (y, dy) = _gauss(x_edges), _gauss(y_edges)
    grid = Grid(Axis(x_edges, x, 3), Axis(y_edges, y, 3))
    points = np.stack(np.meshgrid(x, y, indexing="ij"), axis=-1)
    distance = outline.signed_distance(points.reshape(-1, 2)).reshape(len(x), len(y))
    wet = np.clip(0.5 - distance / (0.8 * np.minimum.outer(dx, dy)), 0, 1)
    fluid, everywhere = np.outer(dx, dy) * wet, np.outer(dx, dy) * (wet + _SOLID * (1 - wet))

    stokes = _Stokes(outline, x_edges, y_edges, grid, everywhere)
    reynolds = min(reynolds, _HIGHEST_RE)
    stream, converged = _newton(stokes, grid, fluid, reynolds)
    pressure = _pressure(grid, stream, fluid, everywhere, reynolds)
    fit_x, fit_y = (np.linalg.solve(b @ b.T, b) for b in (grid.x.values[0], grid.y.values[0]))
    return CoarseFlow(x_edges, y_edges, stream, pressure, fit_x @ distance @ fit_y.T, converged)


class _Stokes:
    """The linear part of the equations: viscosity, the walls and the lid.

    ψ is zero on the outer wall and an unknown constant on each obstacle. The penalty on its
    departure from that mean is a banded part, less one outer product of `levels` an obstacle.
    """

    def __init__(
        self, outline: Outline, x_edges: Floats, y_edges: Floats, grid: Grid, area: Floats
    ) -> None:
        (top,) = outline.regions["lid"]
        walls = outline.lengths.sum() - 1
        arc = (np.arange(_WALL_POINTS) + 0.5) * walls / _WALL_POINTS
        arc += arc > outline.lengths[:top].sum()  # step over the lid
        points, segment = outline.along(arc / (walls + 1))
        lid_x, lid_ds = _gauss(np.unique(np.clip(x_edges, 0, 1)))
        points = np.concatenate([points, np.column_stack([lid_x, 0 * lid_x])])
        segment = np.concatenate([segment, np.full(len(lid_x), top)])
        ds = np.concatenate([np.full(_WALL_POINTS, walls / _WALL_POINTS), lid_ds])[:, None]
        speed = np.concatenate([np.zeros(_WALL_POINTS), lid.speed(lid_x)])[:, None]

        span = np.diff(outline.segments[segment], axis=1)[:, 0] / outline.lengths[segment, None]
        nx, ny = span[:, 1:], -span[:, :1]
        hx, hy = cell_size(x_edges, points[:, :1]), cell_size(y_edges, points[:, 1:])
        h = 1 / np.hypot(nx / hx, ny / hy)
        boundary = Scatter(x_edges, y_edges, points)
        b = {derivative: boundary.basis(derivative) for derivative in (VALUE, X, Y, XX, XY, YY)}
        slip, leak = _SLIP / h, ds * _LEAK / h**3
        self.matrix = grid.matrix([(area, XX, XX), (2 * area, XY, XY), (area, YY, YY)])
        self.matrix += boundary.matrix(
            [
                (ds * b[X], slip * b[X] - nx * b[XX] - ny * b[XY]),
                (ds * b[Y], slip * b[Y] - nx * b[XY] - ny * b[YY]),
                (leak * b[VALUE], b[VALUE]),
            ]
        )
        self.load = boundary.vector(ds * slip * speed * b[Y])
        ring = np.repeat(np.arange(len(outline.rings)), [len(r) for r in outline.rings])[segment]
        shares = [leak * (ring == obstacle)[:, None] for obstacle in np.unique(ring)[1:]]
        levels = [boundary.vector(share * b[VALUE]) / np.sqrt(share.sum()) for share in shares]
        self.levels = np.reshape(levels, (-1, *self.load.shape))

    def residual(self, stream: Floats) -> Floats:
        means = np.tensordot(np.tensordot(self.levels, stream), self.levels, 1)
        return multiply(self.matrix, stream) - means - self.load

    def solve(self, vector: Floats, added: Floats | float = 0.0) -> Floats:
        """Solve with `added` on top of the matrix. The obstacles enter by Woodbury's identity."""
        factors = Factors(self.matrix + added)
        banded = factors.solve(vector)
        if not len(self.levels):
            return banded
        responses = np.array([factors.solve(level) for level in self.levels])
        coupling = np.eye(len(responses)) - np.einsum("aij,bij->ab", self.levels, responses)
        amounts = np.linalg.solve(coupling, np.tensordot(self.levels, banded))
        return banded + np.tensordot(amounts, responses, 1)


def _newton(stokes: _Stokes, grid: Grid, area: Floats, target: float) -> tuple[Floats, bool]:
    """Newton's method from Stokes flow, with convection as ω × u, which does no work."""
    stream = stokes.solve(stokes.load)
    for reynolds in [r for r in _RAMP_RE if r < target] + [target] * _ITERATIONS:
        px, py = grid.evaluate(stream, X), grid.evaluate(stream, Y)
        weight = reynolds * area
        spin = -weight * (grid.evaluate(stream, XX) + grid.evaluate(stream, YY))
        residual = stokes.residual(stream) + grid.vector(spin * px, Y) - grid.vector(spin * py, X)
        jacobian = grid.matrix(
            [(spin, Y, X), (-spin, X, Y)]
            + [(-weight * px, Y, second) for second in (XX, YY)]
            + [(weight * py, X, second) for second in (XX, YY)]
        )
        step = stokes.solve(residual, jacobian)
        change = (area * (grid.evaluate(step, X) ** 2 + grid.evaluate(step, Y) ** 2)).sum()
        size = np.sqrt(change / ((area * (px**2 + py**2)).sum() + 1e-30))
        stream = stream - step / max(1.0, 2 * size)
        if reynolds == target and size < _SETTLED:
            return stream, True
    return stream, False


def _pressure(
    grid: Grid, stream: Floats, area: Floats, everywhere: Floats, reynolds: float
) -> Floats:
    """The pressure, with zero mean, whose gradient best balances the momentum equation."""

    def psi(x: int, y: int) -> Floats:
        return grid.evaluate(stream, (x, y))

    u, v, shear = psi(0, 1), -psi(1, 0), psi(1, 1)
    along_x = (psi(2, 1) + psi(0, 3)) / reynolds - u * shear - v * psi(0, 2)
    along_y = u * psi(2, 0) + v * shear - (psi(3, 0) + psi(1, 2)) / reynolds
    laplace = grid.matrix([(everywhere, X, X), (everywhere, Y, Y), (1e-6 * area, VALUE, VALUE)])
    pressure = Factors(laplace).solve(
        grid.vector(area * along_x, X) + grid.vector(area * along_y, Y)
    )
    return pressure - (area * grid.evaluate(pressure)).sum() / (area.sum() + 1e-30)


def cell_size(edges: Floats, at: Floats) -> Floats:
    return np.interp(at, (edges[1:] + edges[:-1]) / 2, np.diff(edges))


def _edges(low: float, high: float, cells: int, density: Callable[[Floats], Floats]) -> Floats:
    fine = np.linspace(low, high, 200)
    share = np.concatenate([[0.0], np.cumsum(density((fine[1:] + fine[:-1]) / 2))])
    return np.interp(np.linspace(0, share[-1], cells + 1), share, fine)


def _gauss(edges: Floats) -> tuple[Floats, Floats]:
    """Three Gauss points in each cell, and their weights."""
    half = np.diff(edges)[:, None] / 2
    points = edges[:-1, None] + half * (1 + np.sqrt(0.6) * np.array([-1, 0, 1]))
    return points.ravel(), (half * np.array([5, 8, 5]) / 9).ravel()
