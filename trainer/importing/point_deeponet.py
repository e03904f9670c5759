"""Point-DeepONet's data (Park and Kang 2024): DeepJEB's brackets, loaded beyond yield."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from argent.arrays import Floats
from argent.errors import InputError
from argent.geometry.solid import Solid
from trainer.importing import brackets
from trainer.importing.brackets import LOADS, Design, Tetrahedra
from trainer.importing.published import (
    NO_SPLIT,
    by_stem,
    chosen_task,
    files_in,
    listed_splits,
    one_file,
)
from trainer.importing.source import Entry, Reading, Request, Source

OPTIONS = ("geometries", "task")
CREDIT = (
    "Point-DeepONet's data set (Park and Kang 2024), reported to be under CC BY-SA 4.0. Its shapes "
    "are DeepJEB's (Hong, Kwon, Shin, Park and Kang 2025), under the ODC-By 1.0."
)
PROBLEM = brackets.problem_of("point-deeponet", "Elastic-plastic brackets", elastic=False)
_KEY = re.compile(r"(ver|hor|dia)_(\d+_\d+)")
_SPLIT = re.compile(r"combined_(\d+)_split_(\w+)_train_valid\.npz")
_USUAL = "3000-random"
_UNCLIPPED = (
    "Values are as solved. The authors' code clips each to about its 0.1 and 99.9 percentiles, for "
    "training and for its errors."
)
_MADE = " The authors' notebook 1.2.split_dataset.ipynb writes it."


def read(request: Request) -> Source:
    nodes, targets = (
        _Archive(one_file(request.source, f"{n}.npz")) for n in ("xyzdmlc", "targets")
    )
    folder = request.geometries or request.source
    if not (meshes := by_stem(folder, "*.vtk")):
        raise InputError(
            f"{folder} holds no .vtk mesh. Give DeepJEB's VolumeMesh with --geometries."
        )
    source, part = Source(PROBLEM, [], [_UNCLIPPED], credit=CREDIT), lru_cache(1)(_part)
    splits, keys = _splits(request, source.notes), {*nodes.arrays, *targets.arrays}
    if unlisted := len(keys - splits.keys()) * bool(splits):
        source.notes.append(
            f"{unlisted:,} case(s) are in neither split. --task all takes them too."
        )
    for key in sorted(splits or keys, key=lambda key: key.split("_")[::-1]):
        path = targets.path / key
        if not (named := _KEY.fullmatch(key)):
            source.faults.append((path, "its name is not a load and a design, as ver_611_513 is."))
        elif named[2] not in meshes:
            source.faults.append((path, f"there is no mesh {named[2]}.vtk for it."))
        else:
            case = partial(_case, key, nodes, targets, partial(part, meshes[named[2]]))
            # With the design first, its cases lie together, and its mesh is prepared once.
            name = f"{named[2]}_{named[1]}"
            source.entries.append(Entry(name, path, case, splits.get(key), LOADS[named[1]]))
    return source


class _Archive:
    """An .npz file, whose arrays NumPy reads one at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not zipfile.is_zipfile(path):
            raise InputError(f"{path}: this is no .npz file, or it is cut off.")
        with self._checked():
            self.arrays = np.load(path)

    def __getitem__(self, key: str) -> Any:
        if key not in self.arrays:
            raise InputError(f"{self.path.name} has no {key}.")
        with self._checked():
            return self.arrays[key]

    def table(self, key: str, columns: int) -> Floats:
        found = np.asarray(self[key])
        if found.shape[1:] != (columns,) or found.dtype.kind != "f":
            raise InputError(f"in {self.path.name} it is no table of {columns} columns.")
        return found

    @contextmanager
    def _checked(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
            raise InputError(f"{self.path}: it is cut off or damaged ({error}).") from error


def _splits(request: Request, notes: list[str]) -> dict[str, str]:
    found = files_in(request.source, "combined_*.npz")
    paths = {"-".join(m.groups()): found[m[0]] for m in map(_SPLIT.fullmatch, found) if m}
    task = chosen_task(request, [*sorted(paths, key=lambda name: name != _USUAL), "all"])
    if task == "all":
        if not request.task:
            notes.append(NO_SPLIT.format("combined_3000_split_random_train_valid.npz") + _MADE)
        return {}
    archive = _Archive(paths[task])
    lists = {key: np.ravel(archive[key]).tolist() for key in archive.arrays}
    notes.append(f"The split is that of {archive.path.name}, whose valid cases are the test.")
    return listed_splits(archive.path, lists, {"train": "train", "test": "valid"})


def _part(path: Path) -> tuple[Solid, Tetrahedra]:
    mesh = Tetrahedra.read(path)
    return brackets.held(PROBLEM, mesh), mesh


def _case(
    key: str, nodes: _Archive, targets: _Archive, part: Callable[[], tuple[Solid, Tetrahedra]]
) -> Reading:
    (solid, mesh), load = part(), key.partition("_")[0]
    places, values = nodes.table(key, 9)[:, :3], targets.table(key, 4)
    if len(values) != len(places):
        raise InputError(f"it has {len(values):,} rows, and in {nodes.path.name} {len(places):,}.")
    return Design(solid, mesh, {load: values[mesh.rows_in(places)]}).under(load)
