"""Where cells come from: lists of rods, outline files, sketches and examples."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import shapely

from argent.arrays import Complexes, Floats, to_complex
from argent.errors import InputError
from argent.geometry import outline_files
from argent.geometry.drawing import Drawing, rings_of
from argent.geometry.outline import near
from argent.geometry.placement import Placement
from argent.geometry.shape import Choices, check_none
from argent.geometry.sketch import Sketch, loop_through
from argent.point_table import number
from argent.problems.description import Input
from argent.problems.flow_battery import HEIGHT, ROD, WIDTH
from argent.problems.flow_battery.cell import Cell
from argent.problems.flow_battery.families import (
    CORNERS,
    cell_of,
    scattered,
    side_walls,
    sketch_with,
    walls_loop,
)
from argent.reading import reading

SUFFIXES = outline_files.SUFFIXES
FAMILIES = {
    **{f"rods{n}": (partial(scattered, count=n), 0.16) for n in (1, 3, 5)},
    "curved3": (partial(scattered, count=3, curved=True), 0.14),
    "straight": (scattered, 0.16),
    "curved": (partial(scattered, curved=True), 0.22),
}
ANCHORS, OBSTACLES, NAMING, ROUND = CORNERS, True, "", ROD
DRAWING_AREA = ((0.0, 0.0), (WIDTH, HEIGHT))
REGION_LABELS = {"outlet": "outlet ↑", "membrane": "membrane"}
PARAMETERS = (
    Input("rows", "Rows", "", 3.0, usual=(1.0, 4.0), allowed=(1.0, 5.0), whole=True),
    Input("columns", "Rods in a row", "", 2.0, usual=(1.0, 4.0), allowed=(1.0, 4.0), whole=True),
    Input("stagger", "Stagger", "µm", 10.0, usual=(0.0, 20.0), allowed=(-50.0, 50.0)),
    Input("waist", "Waist", "µm", 0.0, usual=(-15.0, 15.0), allowed=(-40.0, 40.0)),
)
from_arrays, from_sketch = Cell.from_arrays, cell_of
_STRAIGHT = walls_loop(np.zeros(3), np.zeros(3))
_ARCH = np.array([0.6, 1, 0.6])


def parametric(rows: float, columns: float, stagger: float, waist: float) -> Sketch:
    row, column = np.indices((round(rows), round(columns))).reshape(2, -1)
    span = WIDTH - 2 * max(waist, 0)
    x = (
        WIDTH / 2
        + span * ((column + 0.5) / round(columns) - 0.5)
        + stagger * (row % 2 - 0.5) * (rows > 1)
    )
    centres = x + 1j * HEIGHT * (row + 1) / (round(rows) + 1)
    return sketch_with(walls_loop(waist * _ARCH, -waist * _ARCH), centres)


def sketch_of(cell: Cell) -> Sketch:
    """A straight wall gets handles to bend it by. Any other keeps its corners."""
    left, right = (
        loop_through(cell.segments[cell.regions[name][1:], 0]) or handles
        for name, handles in (("membrane", _STRAIGHT[7:]), ("wall", _STRAIGHT[2:5]))
    )
    walls = (*CORNERS[:2], *right, *CORNERS[2:], *left)
    return sketch_with(walls, cell.centres, cell.radii)


def claims(path: Path) -> bool:
    return False


def parameters_in(source: str) -> None:
    return None


def read(source: str, choices: Choices | None = None) -> Cell:
    """An outline file, or `rods:x,y;x,y` in µm."""
    check_none(choices)
    if source.lower().startswith("rods:"):
        return cell_of(sketch_with(_STRAIGHT, _centres(source)))
    with reading(Path(source), outline_files.MAX_MEGABYTES):
        return _fitted(outline_files.read_drawing(Path(source)))


def _centres(source: str) -> Complexes:
    pairs = [pair.split(",") for pair in source[5:].split(";") if pair.strip()]
    values = [number(word.strip()) for pair in pairs for word in pair]
    if (
        None in values
        or any(len(pair) != 2 for pair in pairs)
        or not np.isfinite(np.array(values, float)).all()
    ):
        raise InputError(f'{source}: give each rod\'s x,y in µm, as in "rods:30,40;70,80".')
    return to_complex(np.array(values, dtype=float).reshape(-1, 2))


def _fitted(drawing: Drawing) -> Cell:
    """The lowest edge is the inlet, and its length gives the unit."""
    (outer, *loops), notes = rings_of(drawing)
    height = float(np.ptp(outer[:, 1]))
    bottom = outer[outer[:, 1] < outer[:, 1].min() + 1e-4 * height]
    placement = Placement((bottom[:, 0].min(), bottom[:, 1].min()), 0.0, HEIGHT / height)
    outer = placement.apply(outer)
    misses = np.linalg.norm(outer[:, None] - [corner[:2] for corner in CORNERS], axis=2)
    start, *ends = misses.argmin(axis=0)
    first, second, third = (np.array(ends) - start) % len(outer)
    outer = np.roll(outer, -start, axis=0)
    level = np.append(outer[: first + 1, 1], outer[second : third + 1, 1] - HEIGHT)
    if misses.min(axis=0).max() > 0.5 or np.abs(level).max() > 0.5:
        raise InputError(
            f"the cell needs a straight inlet at the bottom and an outlet right above it, each "
            f"{WIDTH:g} wide for a height of {HEIGHT:g}, in any unit."
        )
    outer[[0, first, second, third]] = [corner[:2] for corner in CORNERS]
    left, right = side_walls(outer, first, second, third)
    circles = [_circle(placement.apply(loop)) for loop in loops]
    cell = Cell.of(
        left, right, np.array([c for c, _ in circles]), np.array([r for _, r in circles])
    )
    said = f"Its height of {height:.5g} was taken as {HEIGHT:g} µm, with the inlet at the bottom."
    return replace(cell, placement=placement, notes=(said, *notes))


def _circle(ring: Floats) -> tuple[complex, float]:
    """The circle that a loop stands for. One within 1% of the usual size is of that size."""
    centre = complex(*shapely.Polygon(ring).centroid.coords[0])
    radii = np.abs(to_complex(ring) - centre)
    if len(ring) < 8 or np.ptp(radii) > 0.04 * radii.mean():
        raise InputError(
            f"the obstacle {near([centre.real, centre.imag])} µm is no rod. Rods are round."
        )
    return centre, ROD / 2 if abs(2 * radii.mean() / ROD - 1) < 0.01 else float(radii.mean())


def _placed(
    *centres: complex, left: Sequence[float] = (0, 0, 0), right: Sequence[float] = (0, 0, 0)
) -> Sketch:
    return sketch_with(walls_loop(np.array(left), np.array(right)), np.array(centres))


#: The first is what the app opens on.
EXAMPLES = {
    "Five rods": _placed(28 + 30j, 68 + 26j, 48 + 58j, 24 + 86j, 74 + 82j),
    "One rod": _placed(50 + 45j),
    "Three rods": _placed(35 + 35j, 68 + 55j, 40 + 85j),
    "Staggered": parametric(4, 2, 20, 0),
    "In line": parametric(3, 2, 0, 0),
    "Waist": _placed(32 + 24j, 68 + 24j, 50 + 66j, left=(9, 15, 9), right=(-9, -15, -9)),
    "Winding": _placed(60 + 32j, 45 + 62j, 30 + 92j, left=(10, 0, -10), right=(10, 0, -10)),
}
