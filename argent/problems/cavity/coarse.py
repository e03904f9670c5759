"""A rough solve of the cavity in about fifteen milliseconds, which the network corrects.

The stream function ψ (u = ψ_y, v = -ψ_x) is a cubic spline on a grid over the bounding box. Walls
cut through its cells and hold the flow by Nitsche's method, so no mesh is needed. A first solve on
few cells shows where the second needs its cells, and gives it a start.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from argent.arrays import Floats
from argent.geometry.outline import Outline, turning_angles
from argent.problems.cavity import lid
from argent.problems.cavity.splines import Axis, Factors, Grid, Scatter, multiply

VALUE, X, Y, XX, XY, YY = (0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)
_FIRST_CELLS, CELLS = 14, 28  # along each axis
_WALL_POINTS = 320
# Penalties on slip (over h) and on flow through a wall (over h³). Stiffer ones lock the splines.
_SLIP, _LEAK = 10.0, 400.0
_SOLID = 1e-3  # the weight of space outside the fluid, which keeps its splines determined
_SMOOTHING = 3e-4  # times Re h³, on third derivatives: it damps ripples from cell to cell
_RAMP_RE = (150.0, 400.0, 700.0, 1100.0, 1500.0)  # one Newton step each, on the way up
_HIGHEST_RE = 2000.0  # the grid resolves nothing beyond
# Newton's steps, relative to the flow: longer ones are not trusted, and shorter ones are the last.
_LONGEST, _SETTLED, _ROUGHLY_SETTLED = 0.3, 0.03, 0.1
_ITERATIONS = 24
# Set by the training and validation cases that have two steady flows.
_ONE_FLOW_RE, _SECOND_FLOW_RE, _UNSURE, _ANOTHER_FLOW = 400.0, 500.0, 0.1, 0.25


@dataclass(frozen=True)
class CoarseFlow:
    """Spline coefficients on the cells between `x_edges` and `y_edges`."""

    x_edges: Floats
    y_edges: Floats
    stream: Floats
    pressure: Floats
    distance: Floats  # smoothed by the splines, so that its gradient is a smooth wall normal
    converged: bool
    #: How much the second grid changed the velocity, as a share of it. It foretells the error.
    change: float
    #: Whether another steady flow was found.
    ambiguous: bool = False


def solve_coarse(outline: Outline, reynolds: float) -> CoarseFlow:
    """Where a wall bulges into the jet, the jet may cling to it or leave it, and both are steady.

    The first grid may pick the wrong one, so the flow that grows from a slow one is found as well.
    """
    flow = _on_two_grids(outline, reynolds)
    bulge = -turning_angles(outline.rings[0]).clip(max=0).sum()
    if reynolds < _SECOND_FLOW_RE or bulge < 0.1 or flow.change < _UNSURE:
        return flow
    grown = _on_two_grids(outline, _ONE_FLOW_RE)
    for rung in np.geomspace(_ONE_FLOW_RE, reynolds, 3)[1:]:
        grown = follow(outline, rung, grown)
    cells = _Cells(outline, flow.x_edges, flow.y_edges)
    other = cells.taken(grown.x_edges, grown.y_edges, grown.stream)
    if cells.speed(other - flow.stream) < _ANOTHER_FLOW * cells.speed(other):
        return flow
    return replace(grown, ambiguous=True)


def _on_two_grids(outline: Outline, reynolds: float) -> CoarseFlow:
    reynolds = min(reynolds, _HIGHEST_RE)
    (left, bottom), (right, _) = outline.bounds
    along = np.linspace(left, right, 400), np.linspace(bottom, 0, 400)
    # Cells crowd at the lid and its ends, most at the right one, where a thin jet leaves.
    density = [1 / (0.04 + abs(along[0] - 1)) + 1 / (0.12 + abs(along[0])), 1 / (0.15 - along[1])]
    first = _Cells(
        outline, *(_edges(a, d, _FIRST_CELLS) for a, d in zip(along, density, strict=True))
    )
    stokes = _Stokes(outline, first, reynolds)
    stream = stokes.solver()(stokes.load)
    for rung in (r for r in _RAMP_RE if r < 0.8 * reynolds):
        stream, _ = _newton(stokes, first, stream, rung, settled=np.inf)
    stream, _ = _newton(stokes, first, stream, reynolds, _ROUGHLY_SETTLED)

    wanted = zip(along, density, first.strain_along(stream, along), strict=True)
    cells = _Cells(outline, *(_edges(a, d / d.sum() + s / s.sum(), CELLS) for a, d, s in wanted))
    start = cells.taken(first.x_edges, first.y_edges, stream)
    stream, converged = _newton(_Stokes(outline, cells, reynolds), cells, start, reynolds, _SETTLED)
    change = cells.speed(stream - start) / (cells.speed(stream) + 1e-30)
    return _finished(cells, stream, reynolds, converged, change)


def follow(outline: Outline, reynolds: float, near: CoarseFlow) -> CoarseFlow:
    """Go on from the flow of a like design, on its grid stretched to fit. This is quicker."""
    reynolds = min(reynolds, _HIGHEST_RE)
    old = zip((near.x_edges, near.y_edges), outline.bounds.T, strict=True)
    cells = _Cells(outline, *(np.interp(edges, edges[[0, -1]], ends) for edges, ends in old))
    stokes = _Stokes(outline, cells, reynolds)
    stream, converged = _newton(stokes, cells, near.stream, reynolds, _ROUGHLY_SETTLED)
    if not converged:
        return _on_two_grids(outline, reynolds)
    return _finished(cells, stream, reynolds, converged, near.change)


def _finished(
    cells: "_Cells", stream: Floats, reynolds: float, converged: bool, change: float
) -> CoarseFlow:
    pressure, distance = _pressure(cells, stream, reynolds), cells.fit(cells.distance)
    return CoarseFlow(cells.x_edges, cells.y_edges, stream, pressure, distance, converged, change)


class _Cells:
    """A grid's Gauss points, with the area of `fluid` that each stands for."""

    def __init__(self, outline: Outline, x_edges: Floats, y_edges: Floats) -> None:
        self.x_edges, self.y_edges = x_edges, y_edges
        (self.x, self.dx), (self.y, self.dy) = _gauss(x_edges), _gauss(y_edges)
        self.grid = Grid(Axis(x_edges, self.x, 3), Axis(y_edges, self.y, 3))
        points = np.stack(np.meshgrid(self.x, self.y, indexing="ij"), axis=-1)
        self.distance = outline.signed_distance(points.reshape(-1, 2)).reshape(points.shape[:2])
        nx, ny = np.gradient(self.distance, self.x, self.y)
        across = np.hypot(nx * self.dx[:, None], ny * self.dy) / (np.hypot(nx, ny) + 1e-9)
        wet = np.clip(0.5 - self.distance / (0.7 * across + 1e-9), 0, 1)
        area = np.outer(self.dx, self.dy)
        self.fluid, self.everywhere = area * wet, area * (wet + _SOLID * (1 - wet))

    def fit(self, values: Floats) -> Floats:
        """The coefficients of the spline closest to values at the Gauss points."""
        x, y = (np.linalg.solve(b @ b.T, b) for b in (self.grid.x.values[0], self.grid.y.values[0]))
        return np.asarray(x @ values @ y.T)

    def taken(self, x_edges: Floats, y_edges: Floats, stream: Floats) -> Floats:
        """A spline on other cells, as one on these."""
        return self.fit(Grid(Axis(x_edges, self.x, 0), Axis(y_edges, self.y, 0)).evaluate(stream))

    def speed(self, stream: Floats) -> float:
        """The L2 norm of a stream function's velocity."""
        squares = self.grid.evaluate(stream, X) ** 2 + self.grid.evaluate(stream, Y) ** 2
        return float(np.sqrt((self.fluid * squares).sum()))

    def strain_along(self, stream: Floats, along: tuple[Floats, Floats]) -> list[Floats]:
        """A smooth measure, along each axis, of how much the flow is sheared across the other."""
        xx, xy, yy = (self.grid.evaluate(stream, second) for second in (XX, XY, YY))
        squares = self.fluid * (xx**2 + 2 * xy**2 + yy**2)
        sums = squares.sum(axis=1) / self.dx, squares.sum(axis=0) / self.dy
        smooth = (np.convolve(np.pad(s, 6, "edge"), np.hanning(13), "valid") + 1e-30 for s in sums)
        return [
            np.interp(a, t, s**0.25)
            for a, t, s in zip(along, (self.x, self.y), smooth, strict=True)
        ]


class _Stokes:
    """The linear part of the equations: viscosity, the walls and the lid.

    ψ is zero on the outer wall and an unknown constant on each obstacle. The penalty on its
    departure from that mean is a banded part, less one outer product of `levels` an obstacle.
    """

    def __init__(self, outline: Outline, cells: _Cells, reynolds: float) -> None:
        x_edges, y_edges, area = cells.x_edges, cells.y_edges, cells.everywhere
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
        shear_x, shear_y = nx * b[XX] + ny * b[XY], nx * b[XY] + ny * b[YY]
        smoothing = _SMOOTHING * reynolds * area
        self.matrix = cells.grid.matrix(
            [
                *((area, XX, XX), (2 * area, XY, XY), (area, YY, YY)),
                (smoothing * cell_size(x_edges, cells.x)[:, None] ** 3, (3, 0), (3, 0)),
                (smoothing * cell_size(y_edges, cells.y) ** 3, (0, 3), (0, 3)),
            ]
        )
        self.matrix += boundary.matrix(
            [
                (ds * b[X], slip * b[X] - shear_x),
                (ds * b[Y], slip * b[Y] - shear_y),
                (ds * shear_x, b[X]),  # the skew form, which is stable at any penalty
                (ds * shear_y, b[Y]),
                (leak * b[VALUE], b[VALUE]),
            ]
        )
        self.load = boundary.vector(ds * speed * (slip * b[Y] + shear_y))
        ring = np.repeat(np.arange(len(outline.rings)), [len(r) for r in outline.rings])[segment]
        shares = [leak * (ring == obstacle)[:, None] for obstacle in np.unique(ring)[1:]]
        levels = [boundary.vector(share * b[VALUE]) / np.sqrt(share.sum()) for share in shares]
        self.levels = np.reshape(levels, (-1, *self.load.shape))

    def residual(self, stream: Floats) -> Floats:
        means = np.tensordot(np.tensordot(self.levels, stream), self.levels, 1)
        return multiply(self.matrix, stream) - means - self.load

    def solver(self, added: Floats | float = 0.0) -> Callable[[Floats], Floats]:
        """Factorise with `added` on top of the matrix. Obstacles enter by Woodbury's identity."""
        factors = Factors(self.matrix + added)
        if not len(self.levels):
            return factors.solve
        responses = np.array([factors.solve(level) for level in self.levels])
        coupling = np.eye(len(responses)) - np.einsum("aij,bij->ab", self.levels, responses)

        def solve(vector: Floats) -> Floats:
            banded = factors.solve(vector)
            amounts = np.linalg.solve(coupling, np.tensordot(self.levels, banded))
            return banded + np.tensordot(amounts, responses, 1)

        return solve


def _newton(
    stokes: _Stokes, cells: _Cells, stream: Floats, reynolds: float, settled: float
) -> tuple[Floats, bool]:
    """Newton's method, with convection as ω × u, which does no work.

    A step that is too long is taken again with `inertia`, which makes it a step in time.
    """
    grid, weight = cells.grid, reynolds * cells.fluid
    inertia, last, solve = 0.0, np.inf, None
    for _ in range(_ITERATIONS):
        px, py = grid.evaluate(stream, X), grid.evaluate(stream, Y)
        spin = -weight * (grid.evaluate(stream, XX) + grid.evaluate(stream, YY))
        residual = stokes.residual(stream) + grid.vector(spin * px, Y) - grid.vector(spin * py, X)
        reused = solve is not None
        solve = solve or stokes.solver(
            grid.matrix(
                [(spin, Y, X), (-spin, X, Y)]
                + [(-weight * px, Y, second) for second in (XX, YY)]
                + [(weight * py, X, second) for second in (XX, YY)]
                + [(inertia * weight, first, first) for first in (X, Y) if inertia]
            )
        )
        step = solve(residual)
        size = cells.speed(step) / (cells.speed(stream) + 1e-30)
        if reused and size > 0.5 * last:  # the old factors no longer serve
            solve = None
        elif not size < _LONGEST * (1 + (settled == np.inf)):
            inertia, solve = max(3 * inertia, 0.1), None
        else:
            stream, last = stream - step, size
            if size < settled and (not inertia or settled == np.inf):
                return stream, True
            if inertia:
                inertia, solve = inertia / 3 * (inertia > 0.03), None
    return stream, False


def _pressure(cells: _Cells, stream: Floats, reynolds: float) -> Floats:
    """The pressure, with zero mean, whose gradient best balances the momentum equation."""
    grid, area, everywhere = cells.grid, cells.fluid, cells.everywhere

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


def _edges(along: Floats, density: Floats, cells: int) -> Floats:
    share = np.concatenate([[0.0], np.cumsum(density[1:] + density[:-1])])
    return np.interp(np.linspace(0, share[-1], cells + 1), share, along)


def _gauss(edges: Floats) -> tuple[Floats, Floats]:
    """Three Gauss points in each cell, and their weights."""
    half = np.diff(edges)[:, None] / 2
    points = edges[:-1, None] + half * (1 + np.sqrt(0.6) * np.array([-1, 0, 1]))
    return points.ravel(), (half * np.array([5, 8, 5]) / 9).ravel()
