"""One problem's state, and what can be done to any kind of shape. It has no widgets."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QObject, Signal

from argent import problems
from argent.airfoils.measured import Measured, is_surface_data
from argent.answer import Answer
from argent.arrays import Floats
from argent.design import PROJECT_SUFFIX, Design
from argent.errors import InputError, OtherShape
from argent.outside.reference import Proposal, is_result
from argent.project import Kept
from argent.studies import Study
from argent.surrogate import Surrogate
from argent_app import exports, jobs
from argent_app.browser import Browser
from argent_app.display import SPEED, Display, Mode, variables
from argent_app.frames import Frame
from argent_app.history import History
from argent_app.jobs import Solved
from argent_app.pins import Pins
from argent_app.studies.state import Studies
from argent_app.workers import Job, Lane, Ticket

MODEL_SUFFIXES, DATA_SUFFIXES = (".safetensors",), (".h5", ".hdf5")


class Session(QObject):
    """A change with `live` set is part of a gesture, which `settle` or `abandon` ends."""

    #: Another problem is wanted: its model, where that came from, and a file to open or None.
    handed_over = Signal(object, object, object)
    model_changed = Signal()
    design_changed = Signal()
    #: The design became another shape altogether, which the view should frame anew.
    design_replaced = Signal()
    display_changed = Signal()
    frame_changed = Signal()
    #: A result's file has been read, and the user should confirm this proposal.
    reference_proposed = Signal(object)
    #: The result in this file is of another shape, which could become the design.
    other_shape_found = Signal(object)
    #: Why something could not be done. An empty text withdraws the last complaint.
    complained = Signal(str)
    announced = Signal(str)
    #: A shape, a checkpoint or a data set was read from this path.
    opened = Signal(object)
    #: A project is wanted, which takes the place of every session.
    project_wanted = Signal(object)

    CAMERA: ClassVar[type[Any]]

    def __init__(self, model: Surrogate, design: Design, display: Display) -> None:
        super().__init__()
        self.lanes: list[Lane] = []
        self.painting, self.solving = self._lane("Evaluating"), self._lane("Solving")
        self.opening, self.probing = self._lane("Opening"), self._lane("Probing")
        self.exporting, self.copying = self._lane("Exporting"), self._lane("Copying")
        self.model, self.problem = model, model.problem
        self.model_source: str | Path = self.problem.name
        self.history, self.display = History(design), display
        self._usual_resolution = display.resolution
        self.frame: Frame | None = None
        self._reference = lru_cache(1)(_reference)
        self._solved: Solved | None = None
        self._being_solved: Design | None = None
        self._after_solving: Mode = "all"
        #: Surface data that lies over an airfoil's plots.
        self.measured: list[Measured] = []
        #: What a workspace starts from: the camera, if it was moved, and the tab below the view.
        self.camera: Any = None
        self.tab = ""
        self.browser = Browser(self, self._lane("Measuring"))
        self.pins = Pins(self, self._lane("Measuring pins"))
        self.studies = Studies(self, self._lane("Studying"))

    def _lane(self, title: str) -> Lane:
        self.lanes.append(lane := Lane(title, self))
        lane.failed.connect(self.complained)
        return lane

    @property
    def design(self) -> Design:
        return self.history.current

    @property
    def reference(self) -> Answer | None:
        """The solver's answer, or one from a file, while it answers the design."""
        return self._reference(self._solved, self.design)

    @property
    def other(self) -> Design | None:
        """The pinned design that the view compares with."""
        other = self.pins.other
        return other.design if other and self.display.compares else None

    @property
    def shipped(self) -> bool:
        """Whether the model is the one that comes with the package."""
        return self.model_source in problems.names()

    @property
    def kept(self) -> Kept:
        return Kept(self.design, self.reference)

    @property
    def state(self) -> tuple[object, ...]:
        """It compares equal for as long as there is nothing new to save."""
        lists = [*self.pins.pinned], [*self.studies.done], [*map(id, self.measured)]
        return self.history.committed, self._solved, *lists

    @property
    def exportable(self) -> bool:
        return True

    def stop(self, lane: Lane) -> None:
        """Cancel a lane's work. A fine grid gives way to the default, so no picture goes stale."""
        lane.cancel()
        if lane is self.painting and self.display.resolution > self._usual_resolution:
            self.display = replace(self.display, resolution=self._usual_resolution)
            self.display_changed.emit()
            self.refresh()

    def close(self) -> None:
        for lane in self.lanes:
            lane.cancel()
        for lane in self.lanes:
            lane.close()

    # Changing the design

    def set_input(self, name: str, value: float | Floats, live: bool = False) -> None:
        try:
            inputs = self.problem.changed(self.design.inputs, name, value)
        except InputError as error:
            self.complained.emit(str(error))
        else:
            self._become(replace(self.design, inputs=inputs), live)

    def set_parameters(self, values: tuple[float, ...], live: bool = False) -> None:
        raise NotImplementedError

    def adopted(self, design: Design) -> Design:
        """As this kind of session has its designs."""
        raise NotImplementedError

    def take(self, kept: Kept, amend: bool = False) -> None:
        """Make it the design, with its reference. With `amend`, that is no new step to undo."""
        self.settle()
        before, design = self.design, self.adopted(kept.design)
        if kept.reference:
            self._solved = Solved(design, kept.reference)
        if amend:
            self.history.amend(design)
        sizes = [np.ptp(each.shape.bounds, axis=0).max() for each in (before, design)]
        apart = np.abs(before.shape.bounds - design.shape.bounds).max() > 0.25 * min(sizes)
        (self._replace if apart else self._become)(design, False)

    def settle(self) -> None:
        if self.history.in_gesture:
            self.history.commit()
            self.complained.emit("")
            self._design_moved()

    def abandon(self) -> None:
        self._step(self.history.abandon)

    def undo(self) -> None:
        self._step(self.history.undo)

    def redo(self) -> None:
        self._step(self.history.redo)

    def _step(self, move: Callable[[], None]) -> None:
        before = self.design
        move()
        self.complained.emit("")
        self._design_moved()
        sizes = [np.ptp(design.shape.bounds, axis=0).max() for design in (before, self.design)]
        if before.name != self.design.name or max(sizes) > 2 * min(sizes):
            self.design_replaced.emit()

    def _replace(self, design: Design, live: bool = False) -> None:
        self._become(design, live)
        self.design_replaced.emit()

    def _become(self, design: Design, live: bool) -> None:
        self.history.current = design
        if not live:
            self.history.commit()
        self.complained.emit("")
        self._design_moved()

    def _design_moved(self) -> None:
        if (asked := self._being_solved) and not (
            asked.same_shape(self.design)
            and asked.changes(self.design) <= self.problem.exact_inputs
        ):
            if self.solving.busy:
                self.announced.emit("Verify was stopped, for this change needs a new solve.")
            self.solving.cancel()
        # Three panels stay until a gesture ends, or the shape would jump from under the cursor.
        held = self.history.in_gesture and self.display.mode == "all"
        if self.display.needs_reference and not (self.reference or held):
            self.display = replace(self.display, mode="prediction")
            self.display_changed.emit()
        self.design_changed.emit()
        self.refresh()

    # Showing it

    def show(self, **changes: Any) -> None:
        """Change the display. Asking for the reference or the error runs the solver if need be."""
        if "field" in changes:
            changes.setdefault("clip", variables(self.problem)[changes["field"]].clip)
        display, answer = replace(self.display, **changes), self.frame and self.frame.answer
        if answer and display.field in answer.lacks:
            self.complained.emit("this model does not predict that field.")
            display = self.display
        if display.mode == "estimate" and not self.model.checkpoint.calibration:
            display = replace(display, mode="prediction")
        if display.needs_reference and "mode" in changes and not self.reference:
            self.verify(display.mode)
        elif display != self.display:
            self.display = display
            self.refresh()
        self.display_changed.emit()

    def refresh(self) -> None:
        """Have the next frames computed."""
        raise NotImplementedError

    def _take_frame(self, frame: Frame) -> None:
        self.frame = frame
        self.frame_changed.emit()

    def verify(self, then: Mode = "all") -> None:
        """Solve the design, and then show the comparison in this mode."""
        self.settle()
        self._after_solving = then
        if self.reference and not (self.reference.source and self.problem.solvable):
            self.show(mode=then)
        elif not self.solving.busy:
            self._being_solved = self.design
            self.complained.emit("")
            self.solving.submit(partial(jobs.solve, self.problem, self.design), self._take_solution)

    def _take_solution(self, solved: Solved) -> None:
        self._solved, self._being_solved = solved, None
        self.display = replace(self.display, mode=self._after_solving)
        self.display_changed.emit()
        self.refresh()

    # Files

    def open(self, path: Path) -> None:
        """A shape of any problem, a checkpoint, a run's folder, a data set or a result."""
        if path.suffix.lower() == PROJECT_SUFFIX:
            self.project_wanted.emit(path)
        elif path.suffix.lower() in MODEL_SUFFIXES or (path / "model.safetensors").is_file():
            self.open_model(path.absolute())
        elif path.suffix.lower() in DATA_SUFFIXES:
            self.browser.open(path)
        elif is_result(path, self.problem) and (self.problem.origin or not is_surface_data(path)):
            self.open_reference(path)
        elif self.problem.origin and path.suffix.lower() in problems.shapes(self.problem).SUFFIXES:
            self.open_shape(path)
        elif (problem := problems.reader_of(path, self.problem.name)) != self.problem.name:
            self.open_model(problem, path)
        else:
            self.open_shape(path)

    def open_shape(self, path: Path) -> None:
        raise NotImplementedError

    def open_reference(self, path: Path, own_shape: bool = False) -> None:
        def take(found: Proposal | OtherShape) -> None:
            self.complained.emit("")
            if isinstance(found, Proposal):
                self.reference_proposed.emit(found)
            else:
                self.other_shape_found.emit(path)

        self.settle()
        job = partial(jobs.propose_reference, self.model, self.design, path, own_shape)
        self.opening.submit(job, take)

    def use_reference(self, proposal: Proposal) -> None:
        """The design takes its inputs."""

        def take(answer: Answer) -> None:
            same = answer.shape is self.design.shape
            design = self.design if same else self._design_of(proposal.path.name, answer)
            design = replace(design, inputs=answer.inputs, envelope=False)
            self.solving.cancel()
            self._show_solved(Solved(design, answer), self._become if same else self._replace)

        self.opening.submit(partial(jobs.accept_reference, self.model, proposal), take)

    def take_case(self, name: str, solved: Answer) -> None:
        """A stored case becomes the design, and its solution the reference."""
        self._show_solved(Solved(self._design_of(name, solved), solved), self._replace)

    def _show_solved(self, solved: Solved, change: Callable[[Design, bool], None]) -> None:
        self._solved = solved
        if not self.display.needs_reference:
            self.display = replace(self.display, mode="all")
        if solved.answer.direct:
            known = solved.answer.known_fields
            shown = self.problem.velocity if self.display.field == SPEED else [self.display.field]
            if not set(shown) <= set(known):
                self.display = replace(self.display, field=known[0])
        change(solved.design, False)
        self.display_changed.emit()

    def open_model(self, source: str | Path, then: Path | None = None) -> None:
        """A checkpoint, or the shipped model of a problem."""

        def take(model: Surrogate) -> None:
            self.complained.emit("")
            if isinstance(source, Path):
                self.opened.emit(source)
            if model.problem == self.problem:
                self.use_model(model, source)
            else:
                self.handed_over.emit(model, source, then)

        self.opening.submit(partial(jobs.read_model, source), take)

    def use_model(self, model: Surrogate, source: str | Path) -> None:
        self.model, self.model_source = model, source
        if self.display.mode == "estimate" and not model.checkpoint.calibration:
            self.display = replace(self.display, mode="prediction")
        self.display_changed.emit()
        self.pins.measure()
        self.browser.measure()
        self.model_changed.emit()
        self.refresh()

    def _design_of(self, name: str, solved: Answer) -> Design:
        raise NotImplementedError

    def export(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if not self.exportable:
            self.complained.emit("there is no prediction to export yet.")
        elif suffix == ".html":
            work = [self.kept, *self.pins.pinned], [*self.studies.done]
            self._export(partial(exports.write_report, self.model, *work, self.picture(), path))
        elif suffix == ".png" and (picture := self.picture()):
            self._export(partial(picture, path))
        else:
            self._write_fields(path)

    def export_study(self, study: Study, path: Path) -> None:
        self._export(partial(exports.write_study, self.model, self.shipped, study, path))

    def picture(self) -> Callable[[Path, Ticket], Iterator[Path]] | None:
        """A job that writes the view as it stands now."""
        raise NotImplementedError

    def _write_fields(self, path: Path) -> None:
        raise NotImplementedError

    def _export(self, job: Job) -> None:
        if self.exporting.busy:
            self.complained.emit("an export is still being written.")
        else:
            self.complained.emit("")
            self.exporting.submit(job, lambda written: self.announced.emit(f"Wrote {written}"))


def _reference(solved: Solved | None, design: Design) -> Answer | None:
    if solved and solved.design.same_shape(design):
        return solved.answer.under(design.inputs, design.envelope)
    return None
