"""SimJEB (Whalen, Beyene and Mueller 2021): brackets that people designed, under four loads."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from argent import problems
from argent.arrays import Floats, Integers
from argent.errors import InputError
from argent.geometry.solid import Solid
from argent.geometry.surface import members
from argent.outside.sheet import read_sheet
from argent.reading import reading
from trainer.importing import brackets
from trainer.importing.brackets import LOADS, Design, Tetrahedra
from trainer.importing.published import MEGABYTES, NO_SPLIT, by_stem, chosen_task, files_in
from trainer.importing.source import Request, Source

OPTIONS = ("table", "task")
CREDIT = (
    "SimJEB (Whalen, Beyene and Mueller 2021), doi:10.7910/DVN/XFUWJG, reported to be under the "
    "ODC-By. Its designs are entries to GE's bracket challenge on GrabCAD, whose CAD is reported "
    "to be for non-commercial use only."
)
PROBLEM = brackets.problem_of("simjeb", "SimJEB's brackets", elastic=True)
_PARTS = ("xdisp", "ydisp", "zdisp", "stress")
#: A node's `surf` on the bolt holes and on the pin's bores.
_CODES = {"support": 2, "load": 3}
_METADATA = "all_bracket_metadata"


def read(request: Request) -> Source:
    meshes = by_stem(request.source, "*.vtk")
    tables = files_in(request.source, "*field.csv")
    results = {name.removesuffix("field.csv"): path for name, path in tables.items()}
    if not results:
        raise InputError(f"{request.source} holds no table of SimJEB's, such as 0field.csv.")
    source, design = Source(PROBLEM, [], credit=CREDIT), lru_cache(1)(_design)
    splits = _splits(request, source.notes)
    for name in sorted({*meshes, *results, *splits}):
        path = results.get(name, request.source / f"{name}field.csv")
        if name not in results:
            source.faults.append((path, "there is no such file."))
        elif name not in meshes:
            source.faults.append((path, f"there is no mesh {name}.vtk for it."))
        elif splits and name not in splits:
            source.faults.append((path, f"{_METADATA} has no row for it."))
        else:
            reader = partial(design, meshes[name], path)
            source.entries += brackets.entries_of(name, path, splits.get(name), reader)
    return source


def _splits(request: Request, notes: list[str]) -> dict[str, str]:
    column = f"test_split_{chosen_task(request, '012')}"
    found = (request.table, *files_in(request.source, f"{_METADATA}.*").values())
    if not (path := next(filter(None, found), None)):
        if request.task:
            raise InputError(
                f"{request.source}: there is no {_METADATA}.tab to take the task from."
            )
        notes.append(NO_SPLIT.format(f"{_METADATA}.tab"))
        return {}
    with reading(path, 10):
        sheet = read_sheet(path, 10_000)
        cells = {h.name: column for h, column in zip(sheet.headings, sheet.columns, strict=True)}
        flags = [flag.lower() for flag in cells.get(column, [""])]
        if "id" not in cells or set(flags) - {"true", "false"}:
            raise InputError(f"it needs a column id, and a column {column} of True and False.")
    splits = ["test" if flag == "true" else "train" for flag in flags]
    entries = list(zip(cells.get("link_name", ()), splits, strict=False))
    kin = sum(split == "test" and (entry, "train") in entries for entry, split in entries)
    notes.append(f"The split is SimJEB's {column}.")
    notes += [
        f"{kin} test design(s) are variants of a training design, from the same GrabCAD entry."
    ] * bool(kin)
    return dict(zip(cells["id"], splits, strict=True))


def _design(mesh_file: Path, path: Path) -> Design:
    mesh = Tetrahedra.read(mesh_file)
    with reading(path, MEGABYTES):
        names = {load: [f"{load}_{part}" for part in _PARTS] for load in LOADS}
        table = brackets.read_columns(path, ["surf", *"xyz", *np.ravel([*names.values()])])
        rows = mesh.rows_in(np.column_stack([table[axis] for axis in "xyz"]))
        fields = brackets.fields_in(table, names, rows)
        return Design(_marked(mesh, table["surf"][rows]), mesh, fields)


def _marked(mesh: Tetrahedra, codes: Floats) -> Solid:
    """The loads are along the file's axes, even where a design lies askew in them."""
    surface, regions = mesh.surface, dict[str, Integers]()
    at_corners = codes[KDTree(mesh.points).query(surface.vertices)[1]][surface.faces]
    for kind, code in _CODES.items():
        chosen = (at_corners == code).all(axis=1)
        if not len(faces := np.flatnonzero(chosen)):
            raise InputError(f"its column surf marks no face with {code}, as a {kind}.")
        patches = members(surface.patches_of(chosen)[faces])
        regions |= {f"{kind}_{number}": faces[some] for number, some in enumerate(patches)}
    shapes: Any = problems.shapes(PROBLEM)
    return shapes.with_regions(Solid(surface, axes=np.eye(3)), regions)
