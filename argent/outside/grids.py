"""Results that VTK reads: its own files, and OpenFOAM cases."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyvista as pv

from argent.arrays import Floats
from argent.errors import InputError
from argent.geometry.surface import Surface
from argent.outside.mesh import MAX_NODES, Column, Mesh, flat_axis, with_area
from argent.outside.sheet import Heading

#: In VTK's order.
_COMPONENTS = {
    2: "x y", 3: "x y z", 4: "xx xy yx yy", 6: "xx yy zz xy yz xz", 9: "xx xy xz yx yy yz zx zy zz",
}  # fmt: skip
_CLERICAL = ("vtk", "normals", "tcoords")


def read_grid(path: Path) -> Mesh:
    grid = caught(lambda: pv.read(path, force_ext=path.suffix.lower()), "VTK file")
    return replace(_mesh(grid), stated=_stated(grid))


def read_foam(case: Path) -> Mesh:
    """Cell values, and those on the patches. Nothing is written into the case's folder."""

    def read() -> Any:
        reader = pv.POpenFOAMReader(case / "system" / "controlDict")
        reader.reader.AddDimensionsToArrayNamesOn()
        reader.cell_to_point_creation = False
        if max(reader.time_values, default=0) == 0 and (case / "processor0").is_dir():
            reader.case_type = "decomposed"
        if (time := max(reader.time_values, default=0)) == 0:
            raise InputError("it has no results after time 0. Run its solver first.")
        reader.set_active_time_value(time)
        reader.enable_all_cell_arrays()
        reader.enable_all_patch_arrays()
        return reader.read()

    blocks = caught(read, "OpenFOAM case")
    if "internalMesh" not in list(blocks.keys()):
        raise InputError("it has no mesh, or several regions. Export one region with foamToVTK.")
    inner = blocks["internalMesh"]
    patches = list(blocks["boundary"]) if "boundary" in list(blocks.keys()) else []
    mesh = _mesh(inner, [p for p in patches if set(inner.cell_data) <= set(p.cell_data)])
    return replace(
        mesh, length_unit="m", notes=(*mesh.notes, "The last time of each case was read.")
    )


def caught(read: Callable[[], Any], kind: str) -> Any:
    """VTK only logs what goes wrong, and then returns what it has."""
    damaged = InputError(f"this is no {kind}, or it is cut off or damaged.")
    with pv.vtk_verbosity("off"), pv.VtkErrorCatcher(send_to_logging=False) as caught:
        try:
            found = read()
        except InputError:
            raise
        except (OSError, RuntimeError, ValueError, Warning) as error:
            raise damaged from error
    if caught.error_events:
        raise damaged
    return found


def _stated(grid: Any) -> dict[str, float]:
    numbers = {
        Heading.of(name).name: float(values.flat[0])
        for name, values in grid.field_data.items()
        if values.size == 1 and values.dtype.kind in "fi"
    }
    with suppress(KeyError, TypeError, ValueError):  # our own exports have it
        numbers |= json.loads(grid.field_data["summary"][0])["inputs"]
    return numbers


def _mesh(read: Any, patches: list[Any] | None = None) -> Mesh:
    if not 0 < read.n_points <= 5 * MAX_NODES:
        raise InputError(f"it has {read.n_points:,} points. Up to {5 * MAX_NODES:,} can be read.")
    if not np.isfinite(read.points).all():
        raise InputError("a coordinate is NaN or infinite.")
    grid = read.cast_to_unstructured_grid()
    if not grid.n_cells or not (top := grid.max_cell_dimensionality):
        return _laid_flat(
            Mesh(np.array(grid.points, float), None, _columns(grid.point_data, False))
        )
    if top == 1:
        raise InputError("its cells are lines, and cover no area.")
    if grid.min_cell_dimensionality < top:  # a mesher's boundary elements
        kinds = [kind for kind in grid.distinct_cell_types if pv.CellType(kind).dimension == top]
        grid = grid.extract_cells_by_type(kinds)
    # Many writers give each cell its own copy of its nodes. The tolerance is a share of the grid's
    # size, whatever PyVista's docs say, and a boundary layer is a tiny share of a far field.
    grid = grid.clean(tolerance=1e-10, produce_merge_map=False)
    for name in (name for name, array in read.point_data.items() if array.dtype.kind in "iub"):
        grid.point_data[name] = np.asarray(grid.point_data[name], np.int64)  # it was averaged
    thin = _thin_axis(grid) if top == 3 else None
    parts = [grid, *(patches or [])]
    centres = np.concatenate([part.cell_centers().points for part in parts], dtype=float)
    celled = {name: np.concatenate([p.cell_data[name] for p in parts]) for name in grid.cell_data}
    if thin is not None:
        grid, top = grid.slice("xyz"[thin], origin=grid.center).cast_to_unstructured_grid(), 2
        inner = np.abs(centres[:, thin] - grid.center[thin])
        keep = inner <= 0.25 * np.ptp(read.points[:, thin])  # not the front and the back
        centres, celled = centres[keep], {name: values[keep] for name, values in celled.items()}
    skin = None
    if top == 3:
        outer = grid.extract_surface(algorithm="dataset_surface").triangulate()
        skin = Surface.of(outer.points, outer.regular_faces)
    simplices = grid.triangulate()
    points = np.array(simplices.points, float)
    cells = np.asarray(simplices.cell_connectivity).reshape(-1, top + 1)
    # Where a field is given both ways, the cell data is the solver's own.
    columns = _columns(simplices.point_data, False) | _columns(celled, True)
    mesh = _laid_flat(Mesh(points, cells, columns, centres, skin))
    return replace(mesh, cells=with_area(mesh.points, cells))


def _thin_axis(grid: Any) -> int | None:
    """Finite-volume solvers give a plane case one layer of cells, with like values on each side."""
    for axis in (2, 1, 0):
        heights = np.asarray(grid.points[:, axis])
        low, high = (
            np.abs(heights - h) < 1e-4 * np.ptp(heights) for h in (heights.min(), heights.max())
        )
        if (low | high).all() and low.sum() == high.sum() and grid.n_cells > 1:
            nodal = [c.values for c in _columns(grid.point_data, False).values() if not c.clerical]
            ends = [(np.sort(v[low]), np.sort(v[high])) for v in nodal]
            size = max((np.abs(v).max() for v in nodal), default=0)
            if all(np.allclose(a, b, 1e-4, 1e-7 * size, equal_nan=True) for a, b in ends):
                return axis
    return None


def _columns(arrays: Any, celled: bool) -> dict[str, Column]:
    columns = {}
    for title, array in arrays.items():
        if array.dtype.kind not in "fiub":
            continue
        (name, unit), table = Heading.of(title), np.asarray(array, float).reshape(len(array), -1)
        clerical = array.dtype.kind != "f" or name.casefold().startswith(_CLERICAL)
        count = table.shape[1]
        parts = _COMPONENTS[count].split() if count in _COMPONENTS else range(count)
        for part, values in zip(parts, table.T, strict=True):
            full = (name or "field") + f"_{part}" * (count > 1)
            columns[full] = Column(values, unit, celled, clerical)
    return columns


def _laid_flat(mesh: Mesh) -> Mesh:
    """In a plane across x or y, the other two axes become x and y, in vectors too."""
    if (axis := flat_axis(mesh.points)) is None:
        return mesh

    def flat(points: Floats) -> Floats:
        return np.delete(points, axis, axis=1)

    order = "xyz".replace("xyz"[axis], "") + "xyz"[axis]
    columns = {}
    for name, column in mesh.columns.items():
        stem, _, part = name.rpartition("_")
        turned = f"{stem}_{'xyz'[order.index(part)]}" if stem and part in list(order) else name
        columns[turned] = column
    notes = (f"It lies in the {order[:2]} plane, whose axes became x and y.",) * (axis != 2)
    centres = None if mesh.centres is None else flat(mesh.centres)
    return replace(mesh, points=flat(mesh.points), centres=centres, columns=columns, notes=notes)
