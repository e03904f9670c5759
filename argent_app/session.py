"""The app's state, and all that can be done to it. It has no widgets."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from argent import problems
from argent.answer import DEFAULT_RESOLUTION, Answer
from argent.errors import InputError
from argent.geometry.outline import Outline
from argent.geometry.sketch import Sketch
from argent.surrogate import Surrogate
from argent_app import jobs
from argent_app.design import Design, History
from argent_app.display import Display, Mode, variables
from argent_app.editing import Handle
from argent_app.frames import Frame, Painter
from argent_app.jobs import CaseRow, Listing, Solved
from argent_app.workers import Lane, Ticket

MODEL_SUFFIXES, DATA_SUFFIXES = (".safetensors",), (".h5", ".hdf5")


class Session(QObject):
    """A change with `live` set is part of a gesture, which `settle` or `abandon` ends."""

    problem_changed = Signal()
    model_changed = Signal()
    design_changed = Signal()
    #: The design became another shape altogether, which the view should frame anew.
    design_replaced = Signal()
    #: Also when the snapping grid changes.
    selection_changed = Signal()
    display_changed = Signal()
    frame_changed = Signal()
    listing_changed = Signal()
    #: Why something could not be done. An empty text withdraws the last complaint.
    complained = Signal(str)
    announced = Signal(str)

    def __init__(self, model: Surrogate) -> None:
        super().__init__()
        titles = ("Evaluating", "Solving", "Opening", "Measuring", "Exporting", "Probing")
        self.lanes = [Lane(title, self) for title in titles]
        self.painting, self.solving, self.opening, self.measuring, self.exporting, self.probing = (
            self.lanes
        )
        for lane in self.lanes:
            lane.failed.connect(self.complained)
        #: The step of the grid that drawn points snap to, or zero.
        self.snap = 0.0
        self._start(model)
        self.model_source: str | Path = self.problem.name
        self.refresh()

    def _start(self, model: Surrogate) -> None:
        self.model, self.problem, self._painter = model, model.problem, Painter(model)
        self.shapes = problems.shapes(self.problem.name)
        name, sketch = next(iter(self.shapes.EXAMPLES.items()))
        shape = self.shapes.from_sketch(sketch)
        self.history = History(Design(name, sketch, shape, self.problem.checked_inputs()))
        first = next(iter(variables(self.problem).values()))
        self.display = Display(first.name, clip=first.clip)
        self.selection: Handle | None = None
        self.frame: Frame | None = None
        self.listing: Listing | None = None
        self._exported: Sketch | None = None
        self._solved: Solved | None = None
        self._being_solved: Design | None = None
        self._after_solving: Mode = "all"

    @property
    def design(self) -> Design:
        return self.history.current

    @property
    def reference(self) -> Answer | None:
        """The solver's answer, while the design is the one that was solved."""
        solved = self._solved
        return solved.answer if solved and solved.design.same_as(self.design) else None

    @property
    def unsaved(self) -> bool:
        """Whether the shape is the user's own work, and in no file."""
        return self.design.edited and self.design.sketch != self._exported

    def stop(self, lane: Lane) -> None:
        """Cancel a lane's work. A fine grid gives way to the default, so no picture goes stale."""
        lane.cancel()
        if lane is self.painting:
            self.display = replace(self.display, resolution=DEFAULT_RESOLUTION)
            self.display_changed.emit()
            self.refresh()

    def close(self) -> None:
        for lane in self.lanes:
            lane.cancel()
        for lane in self.lanes:
            lane.close()

    # Changing the design

    def edit(
        self, change: Callable[[Sketch], Sketch], live: bool = False, name: str | None = None
    ) -> bool:
        """Change the sketch. If the result is no valid shape, complain and keep the design.

        A `name` makes it a new shape.
        """
        try:
            sketch = change(self.design.sketch)
            shape = self.shapes.from_sketch(sketch)
        except InputError as error:
            self.complained.emit(str(error))
            return False
        before = self.design
        if name is None:  # it is still the shape of its file, and goes back to the same place there
            shape = replace(shape, placement=before.shape.placement, notes=before.shape.notes)
        self._become(Design(name or before.name, sketch, shape, before.inputs, edited=True), live)
        return True

    def set_input(self, name: str, value: float, live: bool = False) -> None:
        try:
            inputs = self.problem.checked_inputs(self.design.inputs | {name: value})
        except InputError as error:
            self.complained.emit(str(error))
        else:
            self._become(replace(self.design, inputs=inputs), live)

    def set_parameters(self, values: tuple[float, ...], live: bool = False) -> None:
        self.use_sketch("Parametric shape", self.shapes.parametric(*values), live, values)

    def use_sketch(
        self,
        name: str,
        sketch: Sketch,
        live: bool = False,
        parameters: tuple[float, ...] | None = None,
    ) -> None:
        try:
            shape = self.shapes.from_sketch(sketch)
        except InputError as error:
            self.complained.emit(str(error))
        else:
            self._replace(Design(name, sketch, shape, self.design.inputs, parameters), live)

    def settle(self) -> None:
        if self.history.in_gesture:
            self.history.commit()
            self.complained.emit("")
            self._design_moved()

    def rewind(self) -> None:
        """Go back to where the gesture began, without ending it."""
        self._become(replace(self.history.committed), live=True)

    def abandon(self) -> None:
        self._step(self.history.abandon)

    def undo(self) -> None:
        self._step(self.history.undo)

    def redo(self) -> None:
        self._step(self.history.redo)

    def select(self, handle: Handle | None) -> None:
        if handle != self.selection:
            self.selection = handle
            self.selection_changed.emit()

    def set_snap(self, step: float) -> None:
        self.snap = step
        self.selection_changed.emit()

    def _step(self, move: Callable[[], None]) -> None:
        before = self.design
        self.select(None)
        move()
        self.complained.emit("")
        self._design_moved()
        if before.name != self.design.name:
            self.design_replaced.emit()

    def _replace(self, design: Design, live: bool = False) -> None:
        self.select(None)
        self.display = replace(self.display, window=None, line=1)
        self._become(design, live)
        self.design_replaced.emit()

    def _become(self, design: Design, live: bool) -> None:
        if [*map(len, design.sketch.loops)] != [*map(len, self.design.sketch.loops)]:
            self.select(None)
        self.history.current = design
        if not live:
            self.history.commit()
        self.complained.emit("")
        self._design_moved()

    def _design_moved(self) -> None:
        if self._being_solved and not self._being_solved.same_as(self.design):
            self.solving.cancel()
        # Three panels stay until a gesture ends, or the shape would jump from under the cursor.
        held = self.history.in_gesture and self.display.mode == "all"
        if not (self.reference or held or self.display.mode == "prediction"):
            self.display = replace(self.display, mode="prediction")
            self.display_changed.emit()
        self.design_changed.emit()
        self.refresh()

    # Showing it

    def show(self, **changes: Any) -> None:
        """Change the display. Asking for the reference or the error runs the solver if need be."""
        if "field" in changes:
            changes.setdefault("clip", variables(self.problem)[changes["field"]].clip)
        display = replace(self.display, **changes)
        if display.mode != "prediction" and "mode" in changes and not self.reference:
            self.verify(display.mode)
        elif display != self.display:
            self.display = display
            self.refresh()
        self.display_changed.emit()

    def refresh(self) -> None:
        painter, design, display, truth = self._painter, self.design, self.display, self.reference
        preview = self.history.in_gesture and truth is None

        def paint(ticket: Ticket) -> Iterator[Frame]:
            if preview:
                yield painter.preview(design, display)
            else:
                yield from painter.frames(design, display, truth, ticket.progress)

        self.painting.submit(paint, self._take_frame, brief=preview)

    def _take_frame(self, frame: Frame) -> None:
        self.frame = frame
        self.frame_changed.emit()

    def verify(self, then: Mode = "all") -> None:
        """Solve the design, and then show the comparison in this mode."""
        self.settle()
        self._after_solving = then
        if self.reference:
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
        """An outline, a checkpoint, a run's folder or a data set."""
        if path.suffix.lower() in MODEL_SUFFIXES or (path / "model.safetensors").is_file():
            self.open_model(path.absolute())
        elif path.suffix.lower() in DATA_SUFFIXES:
            self.open_data(path)
        else:

            def take(shape: Outline) -> None:
                self._replace(Design.of(path.name, shape, self.design.inputs))

            self.opening.submit(partial(jobs.read_outline, self.problem, path), take)

    def open_model(self, source: str | Path) -> None:
        """A checkpoint, or the shipped model of a problem."""

        def take(model: Surrogate) -> None:
            self.model_source = source
            self.complained.emit("")
            listing, self.listing = self.listing, None
            self.measuring.cancel()
            if model.problem == self.problem:
                self.model, self._painter = model, Painter(model)
                if listing:
                    self.open_data(listing.path, listing.split)
            else:
                self.solving.cancel()
                self._start(model)
                self.problem_changed.emit()
            self.listing_changed.emit()
            self.model_changed.emit()
            self.refresh()

        self.opening.submit(partial(jobs.read_model, source), take)

    def open_data(self, path: Path, split: str | None = None) -> None:
        def take(listing: Listing) -> None:
            self.listing = listing
            self.complained.emit("")
            self.listing_changed.emit()

        self.measuring.submit(partial(jobs.list_cases, self.model, path, split), take)

    def open_case(self, case: CaseRow) -> None:
        def take(solved: Solved) -> None:
            self._solved = solved
            if self.display.mode == "prediction":
                self.display = replace(self.display, mode="all")
            self._replace(solved.design)
            self.display_changed.emit()

        assert self.listing
        self.opening.submit(partial(jobs.read_case, self.problem, self.listing.path, case), take)

    def export(self, path: Path) -> None:
        design, suffix = self.design, path.suffix.lower()

        def report(written: Path) -> None:
            if suffix == ".dxf":
                self._exported = design.sketch
            self.announced.emit(f"Wrote {written}")

        self.complained.emit("")
        if suffix == ".png" and self.frame:
            self.exporting.submit(partial(jobs.write_picture, self.frame, path), report)
        else:
            what = self.model, design, self.reference, self.display.resolution, path
            self.exporting.submit(partial(jobs.write, *what), report)
