"""The HDF5 data set: solved cases, and a cache of network features that is built from them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import h5py
import numpy as np

from argent.arrays import Flags, Floats, Inputs, Integers
from argent.data.case import Case, read_arrays, read_inputs
from argent.errors import InputError
from argent.problems.description import Problem

FORMAT, VERSION = "argent-dataset", 1
#: What a cached point holds, in the order of its columns.
COLUMNS = ("position", "weight", "target", "prior", "gain", "features")


@dataclass(frozen=True, eq=False)
class Table:
    """The cached features of one split. Points and clouds stay in the file, which must be open."""

    cases: Integers  # rows of the data set's index, which repeat if a case has variants
    points: Floats | h5py.Dataset  # (case, point, column), each case's in random order
    widths: tuple[int, ...]  # of each of COLUMNS
    cloud_points: Floats | h5py.Dataset  # (case, token, dimension)
    cloud_features: Floats | h5py.Dataset  # (case, token, feature)
    cloud_inside: Flags | h5py.Dataset  # (case, token)
    branches: tuple[Floats, ...]  # each (case, size)
    norms: Floats  # (case, target): root mean squares
    measures: dict[str, Floats]  # each (case,)
    distance_columns: int
    mixing: tuple[tuple[int, int], ...]
    cloud: Floats

    def __len__(self) -> int:
        return len(self.cases)

    @property
    def arrays(self) -> list[Any]:
        """All that a network is given of each case."""
        clouds = self.cloud_points, self.cloud_features, self.cloud_inside
        return [self.points, *clouds, self.norms, *self.branches]

    def spread(self, most: int) -> Integers:
        """Up to so many of its rows, evenly spaced."""
        return np.linspace(0, len(self) - 1, min(most, len(self))).astype(int)


class DataSet:
    """An open data set. `names`, `splits`, `families` and `shape_ids` have a row for each case."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path}: there is no such file.")
        try:
            self._file = h5py.File(path, locking=False)
        except OSError as error:
            if h5py.is_hdf5(path):
                raise InputError(
                    f"{path}: the data set is cut off or damaged. Copy it again."
                ) from error
            raise InputError(
                f"{path}: this is not an ArGEnT data set, nor any HDF5 file."
            ) from error
        try:
            self._read_header()
        except BaseException:
            self.close()
            raise

    def _read_header(self) -> None:
        header = self._file.attrs
        if str(header.get("format")) != FORMAT:
            raise InputError(f"{self.path}: this HDF5 file is not an ArGEnT data set.")
        if header.get("version", 0) > VERSION:
            raise InputError(
                f"{self.path}: a newer release wrote this data set. Upgrade to open it."
            )
        try:
            self.problem = Problem.from_dict(json.loads(header["problem"]))
            self.provenance: dict[str, Any] = json.loads(header["provenance"])
            #: The feature set that each training preset uses.
            self.presets: dict[str, str] = json.loads(header.get("presets", "{}"))
            index = self._file["index"]
            self.names, self.splits, self.families = (
                index[key].asstr()[()] for key in ("name", "split", "family")
            )
            self.shape_ids: Integers = index["shape_id"][()]
        except (KeyError, OSError, TypeError, ValueError) as error:
            raise InputError(f"{self.path}: the data set is damaged ({error}).") from error

    @cached_property
    def inputs(self) -> dict[str, Floats]:
        return {name: values[()] for name, values in self._file["index/inputs"].items()}

    @cached_property
    def identity(self) -> str:
        """It differs between data sets, and `prepare` leaves it as it is."""
        parts = [" ".join(self.names).encode(), *(a.tobytes() for a in self.inputs.values())]
        return hashlib.sha256(b"".join([self.provenance["command"].encode(), *parts])).hexdigest()

    @property
    def examples(self) -> dict[str, dict[str, Any]]:
        """The shapes that a model of an imported problem opens on."""
        groups = self._file.get("examples", {}).items()
        return {name: {key: array[()] for key, array in group.items()} for name, group in groups}

    def case(self, row: int) -> Case:
        return Case.read(self._file["cases"][self.names[row]])

    @cached_property
    def training(self) -> dict[str, int]:
        """The shape id of each training case, by name, be it solved or not."""
        if unsolved := self._file.get("unsolved"):
            return {name: int(group.attrs["shape_id"]) for name, group in unsolved.items()}
        rows = self.splits == "train"
        return dict(zip(self.names[rows], self.shape_ids[rows].tolist(), strict=True))

    def design(self, name: str) -> tuple[dict[str, Any], Inputs]:
        """A training case's shape and inputs, without the cost of its solution."""
        group = self._file.get("unsolved", self._file["cases"])[name]
        return read_arrays(group, "shape"), read_inputs(group)

    def table(self, features: str, split: str, parameters: bool = False) -> Table:
        """With `parameters`, those of each shape are one more branch."""
        if f"features/{features}" not in self._file:
            raise InputError(
                f"{self.path} has no {features!r} features. "
                f"Build them with: python -m trainer prepare {self.path}"
            )
        cache = self._file["features"][features]
        if split not in cache:
            raise InputError(f"{self.path} has no {split} cases. Generate more cases.")
        group = cache[split]
        cases = np.flatnonzero(self.splits == split)
        branches = [f"branch{n}" for n in range(cache.attrs["branches"])]
        if parameters and "parameters" not in group:
            raise InputError(
                f"{self.path} has no shape parameters, which a DeepONet needs. "
                f"Build them with: python -m trainer prepare {self.path}"
            )
        return Table(
            cases=np.repeat(cases, len(group["norms"]) // len(cases)),
            mixing=tuple(map(tuple, json.loads(cache.attrs.get("mixing", "[]")))),
            widths=tuple(cache.attrs["widths"].tolist()),
            branches=tuple(group[name][()] for name in branches + ["parameters"] * parameters),
            measures=dict(
                zip(json.loads(cache.attrs["measures"]), group["measures"][()].T, strict=True)
            ),
            distance_columns=int(cache.attrs["distance_columns"]),
            cloud=cache["cloud"][()],
            points=group["points"],
            cloud_points=group["cloud_points"],
            cloud_features=group["cloud_features"],
            cloud_inside=group["cloud_inside"],
            norms=group["norms"][()],
        )

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def create(path: Path) -> h5py.File:
    """A new file whose large arrays are aligned, to the pages in which a disk is read."""
    return h5py.File(path, "w", alignment_threshold=1 << 18, alignment_interval=4096)


def write_index(file: h5py.File, problem: Problem, provenance: Mapping[str, Any]) -> None:
    """Complete a file whose `cases` group is filled."""
    file.attrs.update(format=FORMAT, version=VERSION, problem=json.dumps(problem.to_dict()))
    file.attrs["provenance"] = json.dumps(provenance)
    names: Sequence[str] = sorted(file["cases"])
    cases = [file["cases"][name] for name in names]
    index = file.create_group("index")
    index["name"] = names
    for key in ("split", "family", "shape_id"):
        index[key] = [case.attrs[key] for case in cases]
    inputs = index.create_group("inputs")
    for item in problem.inputs:
        inputs[item.name] = [case["inputs"][item.name][()] for case in cases]
