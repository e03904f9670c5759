"""DeepJEB (Hong et al. 2025): generated brackets, under SimJEB's four loads.

Its solver decks have SimJEB's signs, and the text of its paper is reported to have others.
"""

from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from argent.arrays import Floats
from argent.errors import InputError
from argent.reading import reading
from trainer.importing import brackets
from trainer.importing.brackets import BRACKET, LOADS, Design, Tetrahedra
from trainer.importing.published import (
    MEGABYTES,
    NO_SPLIT,
    by_stem,
    chosen_task,
    files_in,
    listed_splits,
    one_file,
    opened_hdf5,
    read_json,
)
from trainer.importing.source import Request, Source

OPTIONS = ("task",)
CREDIT = "DeepJEB (Hong, Kwon, Shin, Park and Kang 2025), under the ODC-By 1.0."
PROBLEM = brackets.problem_of("deepjeb", "DeepJEB's brackets", elastic=True)
_NAMES = {
    load: [*(f"{load}_{axis}_disp(mm)" for axis in "xyz"), f"{load}_stress(MPa)"] for load in LOADS
}
_WANTED = [name for names in _NAMES.values() for name in names]
_PLACES = [f"coord_{axis}(mm)" for axis in "xyz"]
_LACKING, _LENGTH = "ver_x_disp(mm)", "ver_resultant_disp(mm)"


def read(request: Request) -> Source:
    meshes, stores, tables = (
        by_stem(request.source, pattern)
        for pattern in ("VolumeMesh/*.vtk", "FieldMesh/*.h5", "Field/*.csv")
    )
    if not (results := stores | tables):
        raise InputError(f"{request.source} holds neither Field/*.csv nor FieldMesh/*.h5.")
    note = "DeepJEB's von Mises stress has a sign. Its size is taken."
    source = Source(PROBLEM, [], [note], credit=CREDIT)
    splits, design = _splits(request, source.notes), lru_cache(1)(partial(_design, source.notes))
    if unlisted := len(results.keys() - splits.keys()) * bool(splits):
        source.notes.append(f"{unlisted:,} design(s) are in neither split, and are left out.")
    for name in sorted(splits or results):
        path = results.get(name, request.source / "Field" / f"{name}.csv")
        if name not in results:
            source.faults.append((path, f"there is no such file, and no FieldMesh/{name}.h5."))
        elif name not in meshes:
            source.faults.append((path, f"there is no mesh VolumeMesh/{name}.vtk for it."))
        else:
            reader = partial(design, meshes[name], path)
            source.entries += brackets.entries_of(name, path, splits.get(name), reader)
    return source


def _splits(request: Request, notes: list[str]) -> dict[str, str]:
    found = files_in(request.source, "test_split_*.json").values()
    tasks = [path.stem.removeprefix("test_split_") for path in found]
    if not (tasks or request.task):
        notes.append(NO_SPLIT.format("Metadata/test_split_random.json"))
        return {}
    task = chosen_task(request, sorted(tasks, key=lambda name: name != "random"))
    paths = {s: one_file(request.source, f"{s}_split_{task}.json") for s in ("train", "test")}
    notes.append(f"The split is DeepJEB's {task} one.")
    lists = {path.name: read_json(path) for path in paths.values()}
    return listed_splits(paths["test"].parent, lists, {s: path.name for s, path in paths.items()})


def _design(notes: list[str], mesh_file: Path, path: Path) -> Design:
    mesh = Tetrahedra.read(mesh_file)
    with reading(path, MEGABYTES):
        if path.suffix == ".csv":
            table = brackets.read_columns(path, _PLACES + _WANTED)
            rows = mesh.rows_in(np.column_stack([table[name] for name in _PLACES]))
        else:
            # The values are in the VTK file's order, and not in that of the vertices beside them.
            table, rows = _read_store(path, mesh), mesh.numbers
            if _LACKING not in table:
                table[_LACKING] = _recovered(table)
                notes.append(
                    f"Where an HDF5 file lacks {_LACKING}, it follows from the horizontal and the "
                    "diagonal load, and agrees with the file's length of that displacement."
                )
        return Design(brackets.held(PROBLEM, mesh), mesh, brackets.fields_in(table, _NAMES, rows))


def _read_store(path: Path, mesh: Tetrahedra) -> dict[str, Floats]:
    with opened_hdf5(path) as file:
        stored = file.get("nodal_variables", {})
        names = [_LENGTH if n == _LACKING and n not in stored else n for n in _WANTED]
        if missing := [name for name in names if name not in stored]:
            raise InputError(f"it has no nodal_variables/{missing[0]}.")
        table = {name: np.ravel(stored[name]).astype(float) for name in names}
    count = int(mesh.numbers[-1]) + 1
    for name in (name for name in names if len(table[name]) != count):
        raise InputError(
            f"{name} has {len(table[name]):,} values, for {count:,} nodes of its mesh."
        )
    return table


def _recovered(table: dict[str, Floats]) -> Floats:
    """The solve is linear, and the diagonal load is a sum of the other two forces."""
    vertical, horizontal, diagonal = (BRACKET.LOADS[LOADS[k]] for k in ("ver", "hor", "dia"))
    rest = table["dia_x_disp(mm)"] - table["hor_x_disp(mm)"] * diagonal["Fx"] / horizontal["Fx"]
    found = rest * vertical["Fz"] / diagonal["Fz"]
    length = np.linalg.norm([found, table["ver_y_disp(mm)"], table["ver_z_disp(mm)"]], axis=0)
    if np.abs(length - table[_LENGTH]).max() > 0.01 * table[_LENGTH].max():
        raise InputError(f"it has no {_LACKING}, and its loads do not add up. Use its Field table.")
    return np.asarray(found)
