"""Reading the strokes of any outline file."""

from pathlib import Path

import numpy as np
import shapely

from argent.arrays import Floats
from argent.errors import InputError
from argent.geometry.drawing import MAX_POINTS, Drawing
from argent.point_table import read_rows

SUFFIXES = (".dxf", ".svg", ".csv", ".txt", ".dat", ".tsv")
MAX_MEGABYTES = 10


def read_drawing(path: Path) -> Drawing:
    # The parsers are imported on use: ezdxf alone would add a third of a second to every launch.
    suffix = path.suffix.lower()
    if suffix == ".dxf":
        from argent.geometry.dxf import read_dxf

        return read_dxf(path)
    if suffix == ".svg":
        from argent.geometry.svg import read_svg

        return read_svg(path)
    if suffix in SUFFIXES:
        return _read_point_list(path)
    raise InputError(f"this kind of file holds no outline. Use one of: {', '.join(SUFFIXES)}.")


def _read_point_list(path: Path) -> Drawing:
    """A loop ends where it returns to its first point, and the last one closes by itself."""
    points, lines = read_rows(path, ("x", "y"), MAX_POINTS)
    rows, strokes, start = points.tolist(), [], 0
    for index, row in enumerate(rows):
        if index >= start + 3 and row == rows[start]:
            strokes.append(points[start : index + 1])
            start = index + 1
    if start < len(rows):
        steps = np.diff(lines[start:])
        gaps = start + 1 + np.flatnonzero(steps > steps.min(initial=len(rows) + lines[-1]))
        blocks = np.split(points[start:], gaps - start)
        if not _are_loops(blocks, bool(strokes)):
            blocks = [points[start:]]
        elif shapely.Polygon(points[start:]).is_valid:
            raise InputError(
                f"the points from line {lines[gaps[0]]} on may be an obstacle, or more of the same "
                "loop. End each loop with its first point again, or delete the blank row."
            )
        strokes += [np.vstack([block, block[:1]]) for block in blocks]
    return Drawing(strokes)


def _are_loops(blocks: list[Floats], all_obstacles: bool) -> bool:
    """Whether the runs of points between blank rows make sense as loops of their own."""
    if len(blocks) < 2 or min(map(len, blocks)) < 3:
        return False
    first, *others = areas = list(map(shapely.Polygon, blocks))
    if not shapely.is_valid(areas).all():
        return False
    return bool((shapely.disjoint if all_obstacles else shapely.contains)(first, others).all())
