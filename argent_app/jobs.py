"""The slow things that the app does. Each is a job for a lane, and knows no widget."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import argent
from argent import problems
from argent.answer import Answer, reference, solved
from argent.arrays import Floats, Inputs
from argent.atomic import replacing
from argent.data.dataset import DataSet
from argent.errors import InputError
from argent.evaluation import case_errors, table_for
from argent.export import export
from argent.geometry.outline import Outline
from argent.picture import Sheet
from argent.problems.description import Problem
from argent.solver_process import SolverProcess
from argent.surrogate import Surrogate
from argent_app.design import Design
from argent_app.display import HEADINGS
from argent_app.frames import Frame
from argent_app.workers import Ticket


class Solved(NamedTuple):
    """A reference belongs to one shape and one set of inputs."""

    design: Design
    answer: Answer


class CaseRow(NamedTuple):
    row: int  # in the data set's index
    name: str
    family: str
    inputs: Inputs
    errors: Floats  # relative L2 of each target


class Listing(NamedTuple):
    """One split of a data set, worst case first."""

    path: Path
    split: str
    rows: list[CaseRow]


def solve(problem: Problem, design: Design, ticket: Ticket) -> Iterator[Solved]:
    with SolverProcess(problem.name) as solver:
        ticket.on_cancel = solver.cancel
        ticket.progress(0.0, "Starting the solver")
        yield Solved(design, solved(problem, design.shape, design.inputs, solver, ticket.progress))


def read_outline(problem: Problem, path: Path, ticket: Ticket) -> Iterator[Outline]:
    ticket.progress(0.0, f"Reading {path.name}")
    shape = problems.shapes(problem.name).read(str(path))
    assert isinstance(shape, Outline)
    yield shape


def read_model(source: str | Path, ticket: Ticket) -> Iterator[Surrogate]:
    ticket.progress(0.0, "Loading the model")
    yield argent.load(source)


def list_cases(
    model: Surrogate, path: Path, split: str | None, ticket: Ticket
) -> Iterator[Listing]:
    """With no `split`, the one that says most about the model."""
    ticket.progress(0.0, f"Measuring {path.name}")
    with DataSet(path) as data:
        split = split or next((s for s in ("test", "validation") if s in data.splits), "train")
        table = table_for(model.checkpoint, data, split)
        errors = case_errors(model.network, table, progress=ticket.progress).relative_l2
        rows = [
            CaseRow(
                int(row),
                data.names[row],
                data.families[row],
                {name: values[row] for name, values in data.inputs.items()},
                error,
            )
            for row, error in zip(table.cases, errors, strict=True)
        ]
    yield Listing(path, split, sorted(rows, key=lambda case: -case.errors.mean()))


def read_case(problem: Problem, path: Path, wanted: CaseRow, ticket: Ticket) -> Iterator[Solved]:
    with DataSet(path) as data:
        if wanted.name not in data.names[wanted.row : wanted.row + 1]:
            raise InputError(f"{path} has changed since it was listed. Open it again.")
        case = data.case(wanted.row)
    shape = problems.shapes(problem.name).from_arrays(case.shape)
    assert isinstance(shape, Outline)
    design = Design.of(f"Case {wanted.name}", shape, case.inputs)
    yield Solved(design, reference(problem, shape, case.inputs, case.solution))


def write(
    model: Surrogate,
    design: Design,
    truth: Answer | None,
    resolution: int,
    path: Path,
    ticket: Ticket,
) -> Iterator[Path]:
    """Export the whole shape. After Verify, the reference and the signed error go with it."""
    ticket.progress(0.0, f"Writing {path.name}")
    grid = design.shape.lattice(2 if path.suffix.lower() == ".dxf" else resolution)
    result = model.encode(design.shape, design.inputs).at(grid, lambda f: ticket.progress(f / 3))
    if truth:
        fields = dict(result.fields)
        for name, values in truth.at(grid, lambda f: ticket.progress((1 + f) / 3)).fields.items():
            fields[f"{name}_reference"] = values
            fields[f"{name}_error"] = np.subtract(fields[name], values)
        result = replace(result, fields=fields)
    export(result, path, lambda fraction: ticket.progress((2 + fraction) / 3))
    yield path


def write_picture(frame: Frame, path: Path, ticket: Ticket) -> Iterator[Path]:
    """The view's panels as a figure, with the inputs above them and without the editing marks."""
    ticket.progress(0.0, f"Writing {path.name}")
    seen = np.array([frame.grid.low, frame.grid.high])
    zoomed = not np.array_equal(seen, frame.design.shape.bounds)
    sheet = Sheet(frame.shown, len(frame.panels), seen if zoomed else None)
    for axes, (kind, panel) in zip(sheet.panels, frame.panels.items(), strict=True):
        sheet.draw(axes, panel)
        axes.set_title(HEADINGS[kind])
    with replacing(path) as draft:
        sheet.save(draft)
    yield path


def probe(
    answers: list[Answer], point: tuple[float, float], ticket: Ticket
) -> Iterator[list[dict[str, Floats]]]:
    yield [answer.at([point]).fields for answer in answers]
