"""The cavity flows of the ArGEnT paper's authors.

They are a problem of their own, since their lid's speed does not fall off towards its ends as the
built-in cavity's does. That changes the pressure by more than the shipped model's error.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from argent import problems
from argent.errors import InputError
from argent.geometry.outline import outline_of
from argent.imported import draft, free_input
from argent.outside.mesh import scattered
from argent.problems.description import Problem
from argent.reading import reading
from trainer.importing.published import listed_splits, one_file, opened_hdf5, read_json
from trainer.importing.source import Entry, Reading, Request, Source

OPTIONS = ()
CREDIT = "The lid-driven cavity data of the ArGEnT paper's authors (arXiv 2602.11626)."
_CAVITY = problems.definition("cavity").PROBLEM
_NOTE = "Its frame and its pressure's datum are the file's own. GeoParas follow from the shape."


def read(request: Request) -> Source:
    path = request.source
    if path.is_dir():
        path = one_file(path, "LidDriven_dataset_forTrain.h5")
    manifest = path.with_name(f"{path.stem}_manifest.json")
    with _opened(path) as cases:
        fields, inputs = (_names(cases, key) for key in ("field_names", "OPParas_names"))
        if missing := [name for name in _CAVITY.targets if name not in fields]:
            raise InputError(f"it has no field {', '.join(missing)}. It has: {', '.join(fields)}.")
        if len(inputs) != 1:
            raise InputError(
                f"its OPParas are {', '.join(inputs)}, and not the Reynolds number alone."
            )
        groups = {name: case for name, case in cases.items() if isinstance(case, h5py.Group)}
        names = {str(int(case.attrs["caseID"])): name for name, case in groups.items()}
    lists = read_json(manifest)
    # The file of half circles has test cases alone.
    keys = {"test": "test"} | (
        {"train": "train"} if isinstance(lists, dict) and "train" in lists else {}
    )
    splits, source = listed_splits(manifest, lists, keys), Source(_problem(), [], [_NOTE])
    source.credit, columns = CREDIT, [fields.index(name) for name in _CAVITY.targets]
    if unlisted := len(names.keys() - splits.keys()):
        source.notes.append(f"{unlisted:,} case(s) are in neither split, and are left out.")
    for number, split in splits.items():
        if name := names.get(number):
            case = partial(_case, path, name, columns, source.notes)
            source.entries.append(Entry(name, path / name, case, split))
        else:
            source.faults.append((path / f"case{number:0>6}", f"only {manifest.name} has it."))
    return source


def _problem() -> Problem:
    title, inputs = "The ArGEnT paper's cavities", [free_input("Re")]
    return draft("argent-cavity", title, 2, "L", inputs, _CAVITY.fields, velocity=_CAVITY.velocity)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with reading(path, 1_000_000):
        try:
            with opened_hdf5(path) as file:
                yield file["cases"]
        except KeyError as error:
            raise InputError(f"it is not laid out as the authors' file is: {error}.") from error


def _names(cases: Any, key: str) -> list[str]:
    return np.atleast_1d(cases.attrs[key]).astype(str).tolist()


def _case(path: Path, name: str, columns: list[int], notes: list[str]) -> Reading:
    with _opened(path) as cases:
        case = cases[name]
        places, values, ring = (
            np.asarray(case[k], float) for k in ("xyd", "field", "boundaryPoints")
        )
        reynolds = float(np.ravel(case.attrs["OPParas"])[0])
    # The paper's Re is from 100 to 1000, and its branch takes Re / 1000. The public loader hands
    # OPParas to the branch as it is, so a file may hold either.
    if reynolds <= 1:
        reynolds *= 1000
        notes.append("An OPParas of 1 or less is taken as Re / 1000, as the paper's branch has it.")
    if (
        {places.ndim, values.ndim, ring.ndim} != {2}
        or len(places) != len(values)
        or values.shape[1] <= max(columns)
    ):
        raise InputError("its xyd, field and boundaryPoints are not tables that fit together.")
    if not (np.isfinite(places).all() and np.isfinite(ring).all()):
        raise InputError("a coordinate is NaN or infinite.")
    outline, places = outline_of([ring[:, :2]]), places[:, :2]
    if outside := int((outline.signed_distance(places) > 1e-2).sum()):
        raise InputError(f"{outside:,} of its points lie outside its boundaryPoints.")
    return Reading(outline, {"Re": reynolds}, scattered(places, values[:, columns], outline))
