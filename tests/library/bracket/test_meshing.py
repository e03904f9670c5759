import numpy as np
import pyvista as pv

from argent.geometry.solid import Solid
from argent.geometry.surface import Surface
from argent.problems.bracket import meshing


def test_a_mesh_with_a_pit_is_made_again(monkeypatch):
    grid = pv.RectilinearGrid(np.arange(21.0), np.arange(21.0), np.array([0.0, 1])).to_tetrahedra(6)
    points, cells = np.array(grid.points, float), grid.cells_dict[pv.CellType.TETRA]
    box = pv.Box((0, 20, 0, 20, 0, 1), quads=False)
    plate = Solid(Surface(np.array(box.points, float), box.regular_faces.astype(np.int64)))
    pitted = cells[np.abs(points[cells].mean(axis=1)[:, :2] - 10).max(axis=1) > 1]
    meshes = iter([pitted, cells, None])
    monkeypatch.setattr(meshing, "_filled", lambda *_: (points, next(meshes)))
    assert len(meshing.tetrahedra(plate)[1]) == len(cells) > len(pitted)
    assert next(meshes) is None
