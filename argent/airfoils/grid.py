"""The C-grid of both solvers: layers that are marched out from the wall and the wake's line."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.linalg import solve_banded
from scipy.optimize import brentq

from argent.arrays import Complexes, Floats, Integers, arc_lengths, to_points
from argent.errors import SolverError
from argent.geometry.outline import near

_NOSE_REACH = 0.1
_STEPS = 160  # of the march, whose lines are then divided anew


@dataclass(frozen=True)
class Spacing:
    layers: int
    #: The height of the first layer on the wall, and how much it grows per chord of the wake.
    first: float
    fan: float
    #: Its height at the nose, where the boundary layer is thinnest.
    nose: float
    #: Cells along the wake, and across a blunt trailing edge.
    wake: int
    base: int
    #: How strongly the latter crowd towards the edge's corners.
    crowding: float
    far: float
    #: Layers are drawn into the first chord from the wall by this weight, for a thick shear layer.
    bulge: float = 0.0


@dataclass(frozen=True, eq=False)
class CGrid:
    """Each block numbers its nodes by (along, out), so that (i, j), (i, j + 1), (i + 1, j + 1)
    and (i + 1, j) run anticlockwise. A blunt trailing edge has a second block behind it."""

    points: Complexes
    blocks: list[Integers]
    #: The nodes of the wall in Selig's order, and on across any blunt edge, back to the first.
    wall: Integers

    @property
    def quads(self) -> Integers:
        return self.cells(1, [(0, 0), (0, 1), (1, 1), (1, 0)])

    def cells(self, stride: int, nodes: list[tuple[int, int]]) -> Integers:
        """The given nodes of every cell that is `stride` steps long and high."""
        parts = []
        for block in self.blocks:
            first = np.indices([(n - 1) // stride for n in block.shape]).reshape(2, -1, 1) * stride
            parts.append(block[*(first + np.transpose(nodes)[:, None])])
        return np.concatenate(parts)


def c_grid(wall: Complexes, alpha: float, spacing: Spacing) -> CGrid:
    """The wake leaves along the trailing edge's bisector, and turns to `alpha` (radians)."""
    count, blunt = spacing.wake, wall[0] != wall[-1]
    behind = _wake_stations(
        max(abs(wall[1] - wall[0]), 1.5 * abs(wall[0] - wall[-1])), spacing.far, count
    )
    edges = np.array([wall[0] - wall[2], wall[-1] - wall[-3]])
    bisector = np.angle((edges / np.abs(edges)).sum())
    middles = (behind[1:] + behind[:-1]) / 2
    heading = bisector + (alpha - bisector) * np.sqrt(middles / (1 + middles))  # as behind a plate
    cut = np.cumsum(np.diff(behind) * np.exp(1j * heading))
    heights = _growing(spacing.nose, spacing.far, _STEPS)
    lines = _marched(np.concatenate([wall[0] + cut[::-1], wall, wall[-1] + cut]), heights)

    # The wake widens, and its first layers with it. Doing so during the march would fold the grid.
    aft = np.concatenate([behind[:0:-1], np.zeros(len(wall)), behind[1:]])
    fore = np.exp(-np.abs(lines[:, 0]) / _NOSE_REACH)
    firsts = spacing.first + (spacing.nose - spacing.first) * fore
    wanted = np.array([_layers(first, spacing) for first in firsts])
    wanted += np.outer(spacing.fan * aft, np.arange(spacing.layers + 1) + blunt * spacing.base / 2)
    wanted *= spacing.far / wanted[:, -1:]
    nodes = np.array([np.interp(w, heights, line) for w, line in zip(wanted, lines, strict=True)])

    numbers = np.arange(nodes.size).reshape(nodes.shape)
    points = nodes.ravel()
    blocks: list[Integers] = [numbers]
    upper, lower = numbers[count::-1, 0], numbers[-count - 1 :, 0]
    if blunt:
        even = np.arange(1, spacing.base) / spacing.base
        crowded = (1 + np.tanh(spacing.crowding * (2 * even - 1)) / np.tanh(spacing.crowding)) / 2
        across = (points[upper] - points[lower])[:, None]
        shares = even + (crowded - even) * np.abs(across[0] / across)
        inner = points[lower, None] + shares * across
        added = len(points) + np.arange(inner.size).reshape(inner.shape)
        points = np.append(points, inner)
        blocks.append(np.column_stack([lower, added, upper])[::-1])
    else:
        lower[:] = upper
    used, renumbered = np.unique(np.concatenate([b.ravel() for b in blocks]), return_inverse=True)
    parts = np.split(renumbered, [numbers.size])
    blocks = [part.reshape(block.shape) for part, block in zip(parts, blocks, strict=False)]
    on_wall = np.concatenate([blocks[0][count:-count, 0], *(b[-1, 1:] for b in blocks[1:])])
    grid = CGrid(points[used], blocks, on_wall)
    _check_unfolded(grid)
    return grid


def _growing(first: float, total: float, count: int) -> Floats:
    """From 0 to `total` in steps that grow by one ratio."""
    ratio = brentq(lambda r: first * (r**count - 1) / (r - 1) - total, 1 + 1e-9, 10.0)
    return np.asarray(first * (ratio ** np.arange(count + 1) - 1) / (ratio - 1))


def _layers(first: float, spacing: Spacing) -> Floats:
    heights = _growing(first, spacing.far, spacing.layers)
    if not spacing.bulge:
        return heights
    even = np.linspace(0, 1, spacing.layers + 1)
    counted = even + spacing.bulge * heights / (heights + 0.5)
    return np.asarray(PchipInterpolator(counted, heights)(even * counted[-1]))


def _wake_stations(first: float, far: float, count: int) -> Floats:
    """Steps that grow slowly through the window, and quickly beyond it."""
    along = np.append(0, np.geomspace(first / 10, far, 2000))

    def cells(growth: float) -> Floats:
        density = 1 / (first + growth * along * (1 + 3 * along**2 / (100 + along**2)))
        return np.append(0, np.cumsum(np.diff(along) * (density[1:] + density[:-1]) / 2))

    counted = cells(brentq(lambda growth: cells(growth)[-1] - count, 1e-3, 10.0))
    return np.interp(np.linspace(0, counted[-1], count + 1), counted, along)


def _marched(line: Complexes, heights: Floats) -> Complexes:
    """Each step follows normals that are smoothed over about the height reached."""
    layers = [line]
    for height, step in zip(heights[1:], np.diff(heights), strict=True):
        steps = np.diff(line)
        lengths, turn = np.abs(steps), np.unwrap(np.angle(steps))
        shares = np.append(lengths, 0) + np.append(0, lengths)
        local = np.concatenate([turn[:1], (turn[1:] + turn[:-1]) / 2, turn[-1:]])
        links = 2 * (0.7 * height) ** 2 / lengths
        diagonal = shares + np.append(links, 0) + np.append(0, links)
        bands = np.array([np.append(0, -links), diagonal, np.append(-links, 0)])
        line = line - 1j * step * np.exp(1j * solve_banded((1, 1), bands, shares * local))
        # Points that the edges crowded together spread out along the layer.
        arc = arc_lengths(line)
        ease = np.minimum(0.25 * step / shares[1:-1], 0.4) * height / (height + 0.03)
        eased = arc.copy()
        eased[1:-1] += ease * np.diff(arc, 2)
        layers.append(line := np.interp(eased, arc, line))
    return np.array(layers).T


def _check_unfolded(grid: CGrid) -> None:
    corners = grid.points[grid.quads]
    sides = np.roll(corners, -1, axis=1) - corners
    turns = (sides * np.roll(sides, 1, axis=1).conj()).imag.min(axis=1)
    if (turns <= 0).any():
        folded = corners[turns <= 0, 0]
        where = near(to_points(folded[np.abs(folded - 0.5).argmin()]))
        raise SolverError(f"the grid folds over {where}. Smooth the section there.")
