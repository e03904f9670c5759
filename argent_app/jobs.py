"""The slow things that the app does. Each is a job for a lane, and knows no widget."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import argent
from argent import problems
from argent.answer import Answer, solved
from argent.arrays import Floats
from argent.design import Design
from argent.errors import OtherShape, Question
from argent.geometry.shape import Choices, Shape
from argent.outside.mesh import is_mesh
from argent.outside.reference import Proposal, accepted, propose
from argent.problems.description import Problem
from argent.solver_process import SolverProcess
from argent.surrogate import Surrogate
from argent_app.workers import Ticket


@dataclass(frozen=True, eq=False)
class Solved:
    """A reference belongs to one shape, and to the inputs that do not follow by arithmetic."""

    design: Design
    answer: Answer


def solve(problem: Problem, design: Design, ticket: Ticket) -> Iterator[Solved]:
    with SolverProcess(problem) as solver:
        ticket.on_cancel = solver.cancel
        ticket.progress(0.0, "Starting the solver")
        yield Solved(design, solved(problem, design.shape, design.inputs, solver, ticket.progress))


def read_shape(
    problem: Problem, path: Path, choices: Choices, ticket: Ticket
) -> Iterator[Shape | Question]:
    ticket.progress(0.0, f"Reading {path.name}")
    try:
        yield problems.shapes(problem).read(str(path), choices)
    except Question as question:
        yield question


def propose_reference(
    model: Surrogate, design: Design, path: Path, own_shape: bool, ticket: Ticket
) -> Iterator[Proposal | OtherShape]:
    """Lay a result over the design, or else over the shape of its own mesh."""
    ticket.progress(0.0, f"Reading {path.name}")
    shape = model.read_geometry(path) if own_shape else design.shape
    try:
        yield propose(path, model, model.encode(shape, design.inputs), None, ticket.progress)
    except OtherShape as refusal:
        origin = model.problem.origin
        if own_shape or not (origin and not origin.reader and is_mesh(path)):
            raise
        yield refusal


def accept_reference(model: Surrogate, proposal: Proposal, ticket: Ticket) -> Iterator[Answer]:
    ticket.progress(0.0, f"Comparing with {proposal.path.name}")
    yield accepted(proposal, model, ticket.progress)


def read_model(source: str | Path, ticket: Ticket) -> Iterator[Surrogate]:
    ticket.progress(0.0, "Loading the model")
    yield argent.load(source)


def probe(
    answers: list[Answer], point: Floats, shown: str, ticket: Ticket
) -> Iterator[list[dict[str, Floats]]]:
    derived = [field.name for field in answers[0].problem.derived if field.name == shown]
    yield [answer.at([point], derived=derived).fields for answer in answers]
