"""The state of the outline editor, and all that can be done to it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
from PySide6.QtCore import Signal

from argent import problems
from argent.answer import Answer
from argent.arrays import Inputs
from argent.design import Design, parameters_named, sketch_of
from argent.errors import InputError
from argent.geometry.outline import Outline
from argent.geometry.shape import Choices
from argent.geometry.sketch import Sketch, loop_through
from argent.problems.interfaces import Outlines
from argent.surrogate import Surrogate
from argent_app import exports, jobs
from argent_app.display import variables
from argent_app.outlines.camera import Camera
from argent_app.outlines.design import OutlineDesign, OutlineDisplay
from argent_app.outlines.editing import Handle
from argent_app.outlines.figure import write_picture
from argent_app.outlines.frames import OutlineFrame, Painter
from argent_app.session import Session
from argent_app.workers import Ticket


class OutlineSession(Session):
    #: Also when the snapping grid changes.
    selection_changed = Signal()

    PAINTER, DISPLAY, CAMERA = Painter, OutlineDisplay, Camera
    display: OutlineDisplay
    frame: OutlineFrame | None

    def __init__(self, model: Surrogate) -> None:
        self.shapes = cast(Outlines, problems.shapes(model.problem))
        stored = {
            name: self.shapes.sketch_of(cast(Outline, s)) for name, s in model.examples.items()
        }
        self.examples = self.shapes.EXAMPLES or stored or {"Box": _box(self.shapes.DRAWING_AREA)}
        name, sketch = next(iter(self.examples.items()))
        shape, inputs = self.shapes.from_sketch(sketch), model.problem.checked_inputs()
        first = next(iter(variables(model.problem).values()))
        design = OutlineDesign(
            name,
            shape=shape,
            inputs=inputs,
            parameters=parameters_named(self.shapes, name),
            sketch=sketch,
        )
        super().__init__(model, design, self.DISPLAY(first.name, clip=first.clip))
        #: The power of ten that is nearest to the shapes' size, which steps and digits follow.
        self.scale = 10.0 ** round(float(np.log10(np.ptp(shape.subject[:, 0]))))
        self.selection: Handle | None = None
        #: The step of the grid that drawn points snap to, or zero.
        self.snap = 0.0
        self._painter = self.PAINTER(model)

    @property
    def design(self) -> OutlineDesign:
        return cast(OutlineDesign, self.history.current)

    @property
    def committed(self) -> OutlineDesign:
        """The design as it was when the gesture began."""
        return cast(OutlineDesign, self.history.committed)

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
        design = replace(before, name=name or before.name, sketch=sketch, shape=shape)
        self._become(replace(design, parameters=None, edited=True), live)
        return True

    def set_parameters(self, values: tuple[float, ...], live: bool = False) -> None:
        try:
            sketch = self.shapes.parametric(*values)
        except InputError as error:
            self.complained.emit(str(error))
        else:
            name = self.shapes.name_of(*values) if self.shapes.NAMING else "Parametric shape"
            self.use_sketch(name, sketch, live, values)

    def use_name(self, name: str) -> None:
        try:
            self.set_parameters(self.shapes.named(name))
        except InputError as error:
            self.complained.emit(str(error))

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
            design = replace(self.design, name=name, sketch=sketch, shape=shape, edited=False)
            values = parameters or parameters_named(self.shapes, name)
            self._replace(replace(design, parameters=values, file=None), live)

    def rewind(self) -> None:
        """Go back to where the gesture began, without ending it."""
        self._become(replace(self.history.committed), live=True)

    def select(self, handle: Handle | None) -> None:
        if handle != self.selection:
            self.selection = handle
            self.selection_changed.emit()

    def set_snap(self, step: float) -> None:
        self.snap = step
        self.selection_changed.emit()

    def _step(self, move: Callable[[], None]) -> None:
        self.select(None)
        super()._step(move)

    def _replace(self, design: Design, live: bool = False) -> None:
        self.select(None)
        if not np.array_equal(design.shape.bounds, self.design.shape.bounds):
            self.display = replace(self.display, window=None, line=1)
        super()._replace(design, live)

    def _become(self, design: Design, live: bool) -> None:
        assert isinstance(design, OutlineDesign)
        if [*map(len, design.sketch.loops)] != [*map(len, self.design.sketch.loops)]:
            self.select(None)
        super()._become(design, live)

    def refresh(self) -> None:
        if self._painter.model is not self.model:
            self._painter = self.PAINTER(self.model)
        painter, design, display, truth = self._painter, self.design, self.display, self.reference
        other = self.other
        preview = self.history.in_gesture and truth is None

        def paint(ticket: Ticket) -> Iterator[OutlineFrame]:
            if preview:
                yield painter.preview(design, display, other)
            else:
                yield from painter.frames(design, display, truth, ticket.progress, other)

        self.painting.submit(paint, self._take_frame, brief=preview)

    def open_shape(self, path: Path) -> None:
        def take(shape: Outline) -> None:
            design = self._editable(path.name, shape, self.design.inputs)
            self._replace(replace(design, file=path.absolute()))
            self.opened.emit(path)

        self.opening.submit(partial(jobs.read_shape, self.problem, path, Choices()), take)

    def adopted(self, design: Design) -> Design:
        return OutlineDesign(**replace(design, sketch=sketch_of(self.problem, design)).plain)

    def _design_of(self, name: str, solved: Answer) -> Design:
        assert isinstance(solved.shape, Outline)
        return self._editable(name, solved.shape, solved.inputs)

    def _editable(self, name: str, shape: Outline, inputs: Inputs) -> OutlineDesign:
        return OutlineDesign(name, shape=shape, inputs=inputs, sketch=self.shapes.sketch_of(shape))

    def _write_fields(self, path: Path) -> None:
        predict = partial(self.model.encode, self.design.shape, self.design.inputs)
        self._export(
            partial(exports.write_fields, predict, self.reference, self.display.resolution, path)
        )

    def picture(self) -> Callable[[Path, Ticket], Iterator[Path]] | None:
        return partial(write_picture, self.frame) if self.frame else None


def _box(corners: tuple[tuple[float, float], tuple[float, float]]) -> Sketch:
    (left, bottom), (right, top) = corners
    return Sketch((loop_through([(left, bottom), (right, bottom), (right, top), (left, top)]),))
