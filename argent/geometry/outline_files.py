"""Reading the strokes of any outline file."""

from pathlib import Path

from argent.errors import InputError
from argent.geometry.drawing import MAX_POINTS, Drawing
from argent.point_table import read_points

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
    points = read_points(path, ("x", "y"), MAX_POINTS)
    rows, strokes, start = points.tolist(), [], 0
    for index, row in enumerate(rows):
        if index >= start + 3 and row == rows[start]:
            strokes.append(points[start : index + 1])
            start = index + 1
    if start < len(rows):
        strokes.append(points[[*range(start, len(rows)), start]])
    return Drawing(strokes)
