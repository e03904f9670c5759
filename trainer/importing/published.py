"""Finding and opening a published set's files, and its official split."""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import pyvista as pv

from argent.errors import InputError
from argent.outside.grids import caught
from argent.reading import reading
from trainer.importing.source import Request

#: The most that one case's file may have.
MEGABYTES = 2000
NO_SPLIT = "There is no {}, so the splits are by shape, and not the official ones."


def files_in(source: Path, pattern: str) -> dict[str, Path]:
    """By name, at any depth, for archives unpack into folders of their own choosing."""
    if not source.is_dir():
        raise InputError(f"{source} is a file. Give the folder that the data set was unpacked to.")
    found: dict[str, Path] = {}
    for path in sorted(source.rglob(pattern)):
        hidden = any(part.startswith(".") for part in path.relative_to(source).parts)
        if not hidden and found.setdefault(path.name, path) != path:
            raise InputError(f"there are both {found[path.name]} and {path}. Move one away.")
    return found


def by_stem(source: Path, pattern: str) -> dict[str, Path]:
    return {path.stem: path for path in files_in(source, pattern).values()}


def one_file(source: Path, name: str) -> Path:
    if not (found := files_in(source, name)):
        raise InputError(f"{source}: there is no {name} in it. It comes with the data set.")
    return found[name]


def chosen_task(request: Request, tasks: Sequence[str]) -> str:
    """The first is the default."""
    if (task := (request.task or tasks[0]).lower()) not in list(tasks):
        listed = ", ".join(tasks) or "none, for the files of the official splits are missing"
        raise InputError(f"there is no task {request.task!r}. There is: {listed}.")
    return task


def read_grid(path: Path) -> Any:
    """A VTK file's nodes and cells just as it has them, for other files go by their order."""
    with warnings.catch_warnings(action="ignore"):  # PyVista's would repeat the error
        grid = caught(lambda: pv.read(path), "VTK file")
    # Of a legacy file that is cut off, VTK gives the points, no cells and no error.
    if not (isinstance(grid, pv.UnstructuredGrid) and grid.n_cells):
        raise InputError("this is no VTK file of an unstructured mesh, or it is cut off.")
    return grid


@contextmanager
def opened_hdf5(path: Path) -> Iterator[h5py.File]:
    try:
        with h5py.File(path, locking=False) as file:
            yield file
    except OSError as error:
        raise InputError("this is no HDF5 file, or it is cut off or damaged.") from error


def read_json(path: Path) -> Any:
    with reading(path, 100):
        try:
            return json.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise InputError(f"this is not JSON, or it is cut off: {error}.") from error


def listed_splits(path: Path, lists: Any, keys: Mapping[str, str]) -> dict[str, str]:
    """Each case's split, from the lists of cases that a file has under those keys."""
    splits: dict[str, str] = {}
    for split, key in keys.items():
        if not isinstance(lists, Mapping) or not isinstance(lists.get(key), list):
            raise InputError(f"{path}: it has no list of cases named {key!r}.")
        for name in map(str, lists[key]):
            if splits.setdefault(name, split) != split:
                raise InputError(f"{path}: the case {name} is in both train and test.")
    return splits
