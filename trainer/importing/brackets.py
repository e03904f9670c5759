"""What SimJEB, DeepJEB and Point-DeepONet share: tetrahedra, with fields under GE's loads."""

import csv
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import igl
import numpy as np
import pyvista as pv
from scipy.spatial import KDTree

from argent import problems
from argent.arrays import Floats, Integers
from argent.data.solution import Solution, lattice
from argent.errors import InputError
from argent.geometry.solid import Solid
from argent.geometry.surface import Surface
from argent.imported import draft, free_input
from argent.outside.mesh import with_area
from argent.problems.description import Origin, Problem
from argent.reading import reading
from trainer.importing.published import MEGABYTES, read_grid
from trainer.importing.source import Entry, Reading

BRACKET: Any = problems.definition("bracket")
#: The files' names for the bracket's loads.
LOADS = dict(zip(("ver", "hor", "dia", "tor"), BRACKET.LOADS, strict=True))
_SAME_NODE = 0.01  # mm
#: The corners between which the nodes of VTK's quadratic tetrahedron lie.
_VTK_NODES = [(0, 0), (1, 1), (2, 2), (3, 3), (0, 1), (1, 2), (0, 2), (0, 3), (1, 3), (2, 3)]


def problem_of(name: str, title: str, elastic: bool) -> Problem:
    """The plastic set has no torsion."""
    load = free_input("load", options=list(LOADS.values())[: 3 + elastic])
    origin = Origin(reader="bracket", solver="bracket" * elastic)
    return draft(name, title, 3, "mm", [load], BRACKET.PROBLEM.fields, origin)


@dataclass(frozen=True, eq=False)
class Tetrahedra:
    """Without the nodes that no cell uses, through which the solver held and loaded the part."""

    points: Floats
    cells: Integers
    #: Each node's place in its file.
    numbers: Integers
    surface: Surface

    @classmethod
    def read(cls, path: Path) -> "Tetrahedra":
        with reading(path, MEGABYTES):
            grid = read_grid(path)
            kinds = grid.distinct_cell_types & {pv.CellType.TETRA, pv.CellType.QUADRATIC_TETRA}
            if len(kinds) != 1:
                raise InputError("it is no mesh of either linear or quadratic tetrahedra.")
            cells = grid.cells_dict[kinds.pop()]
            if cells.max() >= grid.n_points or not np.isfinite(grid.points).all():
                raise InputError("it is damaged: a node is missing, NaN or infinite.")
        numbers, index = np.unique(cells, return_inverse=True)
        points, cells = np.array(grid.points[numbers]), index.reshape(cells.shape)
        if cells.shape[1] > 4:
            shares = np.eye(4)[_VTK_NODES].mean(axis=1)
            cells = cells[:, KDTree(shares).query(lattice(3, 2))[1]]
        surface = Surface.of(points, igl.boundary_facets(cells[:, :4].astype(np.int64))[0])
        if surface.volumes.sum() < 0:
            surface = Surface(surface.vertices, surface.faces[:, ::-1].copy())
        whole = with_area(
            points[cells[:, :4]].reshape(-1, 3), np.arange(4 * len(cells)).reshape(-1, 4)
        )
        return cls(points, cells[whole[:, 0] // 4].astype(np.int32), numbers, surface)

    def rows_in(self, places: Floats) -> Integers:
        """Each node's row in a table that has those coordinates, in whatever order."""
        if not np.isfinite(places).all():
            raise InputError("a coordinate is NaN or infinite.")
        gaps, rows = KDTree(places).query(self.points, distance_upper_bound=_SAME_NODE)
        if lost := int(np.isinf(gaps).sum()):
            raise InputError(
                f"it lacks {lost:,} of its mesh's {len(gaps):,} nodes. It is cut off, or of "
                "another design."
            )
        return np.asarray(rows)


class Design(NamedTuple):
    solid: Solid
    mesh: Tetrahedra
    #: For each load: the displacement and the stress at the mesh's nodes.
    fields: Mapping[str, Floats]

    def under(self, load: str) -> Reading:
        values = self.fields[load].astype(np.float32)
        values[:, 3] = np.abs(values[:, 3])  # DeepJEB's von Mises stress has a sign
        order = 1 + (self.mesh.cells.shape[1] > 4)
        solution = Solution(self.mesh.points, self.mesh.cells, values, order)
        if np.isfinite(values).all():
            self._check(load, values[:, :3])
        return Reading(self.solid, {"load": float(list(LOADS).index(load))}, solution)

    def _check(self, load: str, moved: Floats) -> None:
        """Values that belong to other nodes, or to another load, would train without a sign."""
        nodes, regions = KDTree(self.mesh.points), map(self.solid.region, ("support", "load"))
        held, loaded = (nodes.query(region.vertices)[1] for region in regions)
        lengths = np.linalg.norm(moved, axis=1)
        if np.median(lengths[held]) > 0.2 * np.median(lengths):
            raise InputError(
                "its bolt holes move, so its values are not those of its mesh's nodes."
            )
        names, given = BRACKET.FORCES + BRACKET.MOMENTS, BRACKET.LOADS[LOADS[load]]
        force, moment = np.reshape([given.get(name, 0.0) for name in names], (2, 3))
        arms = self.mesh.points[loaded] - self.mesh.points[loaded].mean(axis=0)
        if ((force + np.cross(moment, arms)) * moved[loaded]).sum() <= 0:
            raise InputError(f"its pin does not move the way that GE's {LOADS[load]} load pulls.")


def entries_of(name: str, path: Path, split: str | None, read: Callable[[], Design]) -> list[Entry]:
    """A case for each load."""

    def case(load: str) -> Reading:
        return read().under(load)

    return [Entry(f"{name}_{k}", path, partial(case, k), split, load) for k, load in LOADS.items()]


def fields_in(
    table: Mapping[str, Floats], names: Mapping[str, Sequence[str]], rows: Integers
) -> dict[str, Floats]:
    """For each load, those rows of the columns that `names` lists for it."""
    return {load: np.column_stack([table[n][rows] for n in some]) for load, some in names.items()}


def held(problem: Problem, mesh: Tetrahedra) -> Solid:
    shapes: Any = problems.shapes(problem)
    return shapes.held(mesh.surface)


def read_columns(path: Path, names: Sequence[str]) -> dict[str, Floats]:
    """These tables are large, and all written alike, so NumPy reads them."""
    try:
        with path.open(encoding="utf-8-sig") as file, warnings.catch_warnings(action="error"):
            header = [name.strip() for name in next(csv.reader(file), [])]
            if missing := [name for name in names if name not in header]:
                raise InputError(f"it has no column named {', '.join(missing)}.")
            columns = [header.index(name) for name in names]
            table = np.loadtxt(file, delimiter=",", usecols=columns, ndmin=2)
    except InputError:
        raise
    except (ValueError, UserWarning, csv.Error) as error:
        raise InputError(f"it is cut off or damaged ({error}).") from error
    return dict(zip(names, table.T, strict=True))
