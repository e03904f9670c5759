"""Writing results and outlines to files."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from argent.airfoils.section import Section
from argent.airfoils.tables import write_selig
from argent.answer import Answer, Result
from argent.atomic import replacing
from argent.errors import InputError
from argent.geometry.outline import Outline
from argent.geometry.surface import Surface
from argent.grid import Grid
from argent.picture import write_result
from argent.problems.description import Problem
from argent.spreadsheet import as_text
from argent.structure import hot_spots, reactions

#: These hold the shape, and no field.
SHAPE_SUFFIXES = (".dxf", ".dat")
#: How a report begins.
REPORT_MARK = '<!DOCTYPE html><meta name="generator" content="ArGEnT Explorer">'
_FORMAT = "argent-result"
_CHUNK = 1 << 16
Progress = Callable[[float], None]


def summary(answer: Answer) -> dict[str, Any]:
    """Plain data for JSON, in which a quantity that does not exist is null."""
    problem = answer.problem
    unused = problem.unused_inputs(answer.envelope)
    inputs = problem.with_aliases(answer.inputs)
    facts: dict[str, Any] = {
        "problem": problem.name,
        "inputs": {k: np.asarray(v).tolist() for k, v in inputs.items() if k not in unused},
        **answer.presets,
        "quantities": {k: v if math.isfinite(v) else None for k, v in answer.quantities.items()},
        "trust": asdict(answer.trust),
        "notes": list(answer.shape.notes),
    }
    if answer.estimate:
        facts["estimated_errors"], facts["intervals"] = answer.estimated_errors, answer.intervals
    if nearest := answer.nearest():
        facts["nearest"] = [{"name": each.name, "distance": each.distance} for each in nearest]
    if problem.per_obstacle:
        facts["per_obstacle"] = answer.per_obstacle
    if problem.loads:
        facts["hot_spot_allowance"] = answer.allowance
        facts["hot_spots"] = [
            {"point": spot.point.tolist(), "stress": spot.stress, "load": load}
            for load, spot in hot_spots(answer)
        ]
        if forces := reactions(answer):
            facts["reactions"] = {load: values.tolist() for load, values in forces.items()}
    return facts


def formats(problem: Problem) -> list[str]:
    allowed = {".dxf": problem.dimension == 2, ".dat": problem.sections}
    return [suffix for suffix in _WRITERS if allowed.get(suffix, True)]


def writer_for(path: Path, problem: Problem) -> Callable[[Result, Path, Progress], None]:
    suffix = path.suffix.lower()
    if suffix not in (known := formats(problem)):
        raise InputError(f"{path}: this format cannot be written. Use one of: {', '.join(known)}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder.")
    return _WRITERS[suffix]


def is_replaceable(path: Path, problem: Problem) -> bool:
    """Whether a file is no more than an earlier result. Others may be shapes or data sets."""
    if not path.exists() or not path.stat().st_size or path.suffix.lower() == ".png":
        return True
    if path.suffix.lower() == ".vtu":
        with path.open("rb") as start:
            return b'Name="summary"' in start.read(1024)  # VTK lists field data before the mesh
    if h5py.is_hdf5(path):
        with h5py.File(path, locking=False) as file:
            return str(file.attrs.get("format")) == _FORMAT
    names = (field.name for field in problem.fields)
    header = (REPORT_MARK if path.suffix.lower() == ".html" else _header(problem, names)).encode()
    with path.open("rb") as start:
        return start.read(len(header)) == header


def check_summary_file(path: Path, problem: Problem) -> None:
    """Refuse a table whose summary would replace a file that is no earlier summary."""
    if (beside := _summary_file(path, problem)) and beside.exists():
        with beside.open("rb") as start:
            if not start.read(64).replace(b"\r", b"").startswith(b'{\n "problem": '):
                raise InputError(
                    f"{beside} is in the way of the table's summary. Choose another name."
                )


def _summary_file(path: Path, problem: Problem) -> Path | None:
    """A table has no place for the names of its load and material."""
    wanted = problem.presets and path.suffix.lower() == ".csv"
    return path.with_name(f"{path.name}.json") if wanted else None


def export(result: Result, path: Path, progress: Progress = lambda fraction: None) -> None:
    """Write the format that the suffix names. The file appears whole or not at all."""
    problem = result.answer.problem
    write = writer_for(path, problem)
    check_summary_file(path, problem)
    with replacing(path) as draft:
        write(result, draft, progress)
    if beside := _summary_file(path, problem):
        with replacing(beside) as draft:
            draft.write_text(json.dumps(summary(result.answer), indent=1), encoding="utf-8")


def _chunks(result: Result, progress: Progress) -> Iterator[slice]:
    for start in range(0, len(result.where), _CHUNK):
        progress(start / len(result.where))
        yield slice(start, start + _CHUNK)


def _header(problem: Problem, fields: Iterable[str]) -> str:
    """An imported problem's names are its users' own."""
    csv.writer(line := io.StringIO()).writerow(map(as_text, (*problem.axes, *fields)))
    return line.getvalue().rstrip()


def _csv(result: Result, path: Path, progress: Progress) -> None:
    axes = result.answer.problem.axes
    line = ",".join(["%.15g"] * len(axes) + ["%.8g"] * len(result.fields)) + "\n"
    with path.open("w", encoding="utf-8") as file:
        file.write(_header(result.answer.problem, result.fields) + "\n")
        for rows in _chunks(result, progress):
            columns = [result.where[rows], *(values[rows] for values in result.fields.values())]
            # Row by row, as np.savetxt writes, would keep Python's lock from the app's window.
            for block in np.array_split(np.column_stack(columns), 32):
                file.write(line * len(block) % tuple(block.ravel().tolist()))


def _hdf5(result: Result, path: Path, progress: Progress) -> None:
    where, answer = result.where, result.answer
    with h5py.File(path, "w") as file:
        file.attrs.update(format=_FORMAT, version=1, summary=json.dumps(summary(answer)))
        if isinstance(where, Grid):
            file.attrs["grid_shape"] = where.shape
        elif isinstance(where, Surface):
            file["triangles"] = where.faces
        points = file.create_dataset("points", (len(where), answer.problem.dimension), float)
        stored = {
            name: file.create_dataset(f"fields/{name}", len(where), "f4") for name in result.fields
        }
        for rows in _chunks(result, progress):
            points[rows] = where[rows]
            for name, values in result.fields.items():
                stored[name][rows] = values[rows]
        file.create_group("shape").update(answer.shape.to_arrays())


def _vtu(result: Result, path: Path, progress: Progress) -> None:
    """The cells are a surface's triangles, a grid's squares in the domain, or loose points."""
    import pyvista as pv

    where = result.where
    points = np.zeros((len(where), 3), dtype=np.float32 if isinstance(where, Grid) else float)
    for rows in _chunks(result, progress):
        points[rows, : result.answer.problem.dimension] = where[rows]
    if isinstance(where, Grid):
        inside = np.isfinite(next(iter(result.fields.values()))).reshape(where.shape)
        whole = inside[:-1, :-1] & inside[:-1, 1:] & inside[1:, 1:] & inside[1:, :-1]
        first, row = np.flatnonzero(np.pad(whole, (0, 1))).astype(np.int32), where.counts[0]
        kind, cells = pv.CellType.QUAD, first[:, None] + np.array([0, 1, row + 1, row], np.int32)
    elif isinstance(where, Surface):
        kind, cells = pv.CellType.TRIANGLE, where.faces.astype(np.int32)
    else:
        kind, cells = pv.CellType.VERTEX, np.arange(len(where), dtype=np.int32)[:, None]
    mesh = pv.UnstructuredGrid()
    mesh.points = points
    mesh.SetCells(kind, pv.CellArray.from_regular_cells(cells))
    for name, values in result.fields.items():
        mesh.point_data[name] = values
    mesh.field_data["summary"] = [json.dumps(summary(result.answer))]
    mesh.save(path)


def _png(result: Result, path: Path, progress: Progress) -> None:
    if result.answer.problem.dimension == 3:
        from argent.solid_picture import write_solid

        write_solid(result, path)
    else:
        write_result(result, path)


def _dxf(result: Result, path: Path, progress: Progress) -> None:
    from argent.geometry.dxf import write_dxf

    assert isinstance(result.answer.shape, Outline)
    write_dxf(result.answer.shape, path)


def _selig(result: Result, path: Path, progress: Progress) -> None:
    section = result.answer.shape
    assert isinstance(section, Section)
    thickness = np.subtract(*section.heights(np.linspace(0, 1, 201))).max()
    write_selig(f"Section, {thickness:.1%} thick", section.wall, path)


_WRITERS = {".csv": _csv, ".vtu": _vtu, ".h5": _hdf5, ".hdf5": _hdf5, ".png": _png}
_WRITERS |= {".dxf": _dxf, ".dat": _selig}
