"""The data set that a session has open, and the model's error on each case. It has no widgets."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from argent import problems
from argent.answer import Answer, reference
from argent.arrays import Floats, Inputs
from argent.data.dataset import DataSet
from argent.errors import InputError
from argent.evaluation import case_errors, table_for
from argent.problems.description import Problem
from argent.surrogate import Surrogate
from argent_app.workers import Lane, Ticket

if TYPE_CHECKING:
    from argent_app.session import Session


class CaseRow(NamedTuple):
    row: int  # in the data set's index
    name: str
    family: str
    inputs: Inputs
    errors: Floats  # relative L2 of each score


class Listing(NamedTuple):
    """One split of a data set, worst case first."""

    path: Path
    split: str
    rows: list[CaseRow]


class Browser(QObject):
    changed = Signal()

    def __init__(self, session: "Session", lane: Lane) -> None:
        super().__init__(session)
        self.session, self.lane = session, lane
        self.listing: Listing | None = None

    def open(self, path: Path, split: str | None = None) -> None:
        def take(listing: Listing) -> None:
            self.listing = listing
            self.session.opened.emit(path)
            self.session.complained.emit("")
            self.changed.emit()

        self.lane.submit(partial(_list_cases, self.session.model, path, split), take)

    def measure(self) -> None:
        """List the cases again, for the session has another model."""
        listing, self.listing = self.listing, None
        self.lane.cancel()
        if listing:
            self.open(listing.path, listing.split)
        self.changed.emit()

    def open_case(self, case: CaseRow) -> None:
        assert self.listing
        job = partial(_read_case, self.session.problem, self.listing.path, case)
        self.session.opening.submit(job, partial(self.session.take_case, f"Case {case.name}"))


def _list_cases(
    model: Surrogate, path: Path, split: str | None, ticket: Ticket
) -> Iterator[Listing]:
    """With no `split`, the one that says most about the model."""
    ticket.progress(0.0, f"Measuring {path.name}")
    with DataSet(path) as data:
        split = split or next((s for s in ("test", "validation") if s in data.splits), "train")
        table = table_for(model.checkpoint, data, split)
        errors = case_errors(
            model.problem, model.network, table, progress=ticket.progress
        ).relative_l2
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


def _read_case(problem: Problem, path: Path, wanted: CaseRow, ticket: Ticket) -> Iterator[Answer]:
    with DataSet(path) as data:
        if wanted.name not in data.names[wanted.row : wanted.row + 1]:
            raise InputError(f"{path} has changed since it was listed. Open it again.")
        case = data.case(wanted.row)
    shape = problems.shapes(problem).from_arrays(case.shape)
    # A solid's case is stored for unit loads, and is shown under the default one.
    given = {k: v for k, v in case.inputs.items() if k not in problem.exact_inputs}
    inputs = problem.checked_inputs(None, shape.axes) | given
    yield reference(problem, shape, inputs, case.solution)
