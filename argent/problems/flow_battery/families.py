"""Random cells for data sets."""

from contextlib import suppress

import numpy as np
import shapely

from argent.arrays import Complexes, Floats, to_complex
from argent.errors import InputError
from argent.geometry.sketch import Loop, Node, Sketch, ellipse, trace
from argent.problems.flow_battery import HEIGHT, ROD, WIDTH
from argent.problems.flow_battery.cell import Cell

CORNERS = tuple(
    Node(x, y, fixed=True) for x, y in ((0.0, 0.0), (WIDTH, 0.0), (WIDTH, HEIGHT), (0.0, HEIGHT))
)
_FLATNESS = 0.01


def walls_loop(left: Floats, right: Floats) -> Loop:
    """Smooth walls that are moved right by these amounts, at even steps between their ends."""
    heights = np.linspace(0, HEIGHT, len(left) + 2)[1:-1].tolist()
    up = (Node(WIDTH + float(x), y, True) for x, y in zip(right, heights, strict=True))
    down = (Node(float(x), y, True) for x, y in zip(left[::-1], heights[::-1], strict=True))
    return (*CORNERS[:2], *up, *CORNERS[2:], *down)


def sketch_with(walls: Loop, centres: Complexes, radii: Floats | None = None) -> Sketch:
    sizes = np.full(len(centres), ROD / 2) if radii is None else radii
    rods = (ellipse(z.real, z.imag, r, r) for z, r in zip(centres, sizes, strict=True))
    return Sketch((walls, *rods), rigid=True)


def side_walls(ring: Floats, first: int, second: int, third: int) -> tuple[Floats, Floats]:
    """The left and the right wall, thinned, from the inlet up.

    The ring starts at the first of CORNERS, and has the others at these indices.
    """
    lines = np.vstack([ring[third:], ring[:1]])[::-1], ring[first : second + 1]
    left, right = (shapely.LineString(line).simplify(_FLATNESS) for line in lines)
    return shapely.get_coordinates(left), shapely.get_coordinates(right)


def cell_of(sketch: Sketch) -> Cell:
    loop, *rods = sketch.loops
    points, follows = trace(loop)
    _, first, second, third = (int(np.argmax(follows == loop.index(corner))) for corner in CORNERS)
    if np.ptp(points[second : third + 1, 1]) or points[: first + 1, 1].any():
        raise InputError("the inlet and the outlet are straight. Bend the side walls instead.")
    left, right = side_walls(points, first, second, third)
    nodes = to_complex(np.array([[node[:2] for node in rod] for rod in rods]).reshape(-1, 8, 2))
    return Cell.of(
        left, right, nodes.mean(axis=1).round(9), np.ptp(nodes.real, axis=1).round(9) / 2
    )


def scattered(rng: np.random.Generator, count: int | None = None, curved: bool = False) -> Cell:
    """So many rods, or else one to eight, anywhere that they fit."""
    count = count or int(rng.integers(1, 9))
    while True:
        size = rng.uniform(3, 12) * curved
        walls = walls_loop(*rng.normal(0, size, (2, rng.integers(1, 4))).clip(-24, 24))
        centres, cell = np.empty(0, dtype=complex), None
        for x, y in rng.uniform((-15, 10), (WIDTH + 15, HEIGHT - 10), (100, 2)):
            with suppress(InputError):
                cell = cell_of(sketch_with(walls, np.append(centres, x + 1j * y)))
                centres = cell.centres
                if len(centres) == count:
                    return cell
