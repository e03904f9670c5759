"""The state of a solid part, and all that can be done to it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from manifold3d import Manifold
from PySide6.QtCore import Signal

from argent import problems
from argent.answer import Answer
from argent.arrays import Floats
from argent.design import Design, inputs_on
from argent.errors import InputError, Question
from argent.geometry.shape import Choices
from argent.geometry.solid import Solid, from_manifold
from argent.problems.description import ENVELOPE, Presets
from argent.problems.interfaces import Solids
from argent.surrogate import Surrogate
from argent_app import exports, jobs
from argent_app.display import Mode, variables
from argent_app.session import Session
from argent_app.solids.camera import Camera
from argent_app.solids.design import SolidDesign, SolidDisplay
from argent_app.solids.figure import Picture, write_picture
from argent_app.solids.frames import Painter, SolidFrame
from argent_app.workers import Ticket


class SolidSession(Session):
    #: A file needs a choice: the question, the file, and the choices so far.
    asked = Signal(object, object, object)

    CAMERA = Camera
    display: SolidDisplay
    frame: SolidFrame | None

    def __init__(self, model: Surrogate) -> None:
        self.shapes = cast(Solids, problems.shapes(model.problem))
        #: Values of the problem's parameters, or else shapes from the model's file.
        self.examples: Mapping[str, Any] = self.shapes.EXAMPLES or model.examples or _box(model)
        name, example = next(iter(self.examples.items()))
        values = example if isinstance(example, tuple) else None
        shape = self.shapes.parametric(*values) if values else cast(Solid, example)
        first = next(iter(variables(model.problem).values()))
        inputs = model.problem.checked_inputs()
        design = SolidDesign(
            name, shape=shape, inputs=inputs, parameters=values, held=bool(model.problem.loads)
        )
        super().__init__(model, design, SolidDisplay(first.name, clip=first.clip))
        #: Takes the view as it stands. The workspace sets it.
        self.photograph: Picture | None = None
        #: They find the point under the cursor, and the values at pinned points.
        self.pointing, self.pinning = self._lane("Pointing"), self._lane("Pinning")
        self._painter, self._sliding = Painter(model), False
        self.opening.busy_changed.connect(self._show_something)

    @property
    def design(self) -> SolidDesign:
        return cast(SolidDesign, self.history.current)

    @property
    def exportable(self) -> bool:
        frame = self.frame
        return bool(frame and frame.answer and frame.design is self.design)

    # Changing the design

    def set_input(self, name: str, value: float | Floats, live: bool = False) -> None:
        if loads := self.problem.loads:
            self._set({name: float(value)}, self.design.envelope and name not in loads.inputs)
        else:
            super().set_input(name, value, live)

    def use_example(self, name: str) -> None:
        if isinstance(example := self.examples[name], Solid):
            self._replace(self._design_with(name, example))
        else:
            self.set_parameters(example)

    def choose(self, group: Presets, option: str) -> None:
        """Take a preset load or material, or the loads' envelope."""
        if option == ENVELOPE:
            self._set({}, True)
        else:
            values = group.values(option, self.design.shape.axes)
            self._set(values, self.design.envelope and not group.vectors)

    def _set(self, values: dict[str, float], envelope: bool) -> None:
        try:
            inputs = self.problem.checked_inputs(self.design.inputs | values)
        except InputError as error:
            self.complained.emit(str(error))
        else:
            self._become(replace(self.design, inputs=inputs, envelope=envelope), False)

    def set_parameters(self, values: tuple[float, ...], live: bool = False) -> None:
        self._sliding = live

        def build(ticket: Ticket) -> Iterator[Solid]:
            yield self.shapes.parametric(*values)

        def take(solid: Solid) -> None:
            names = {example: name for name, example in self.shapes.EXAMPLES.items()}
            design = self._design_with(names.get(values, "Parametric part"), solid)
            if self.design.edited:
                self.announced.emit(
                    "The new part has GE's supports and load. Undo brings yours back."
                )
            change = self._become if self.design.parameters else self._replace
            change(replace(design, parameters=values), self._sliding)

        self.opening.submit(build, take, brief=live)

    def settle(self) -> None:
        self._sliding = False
        if not self.opening.busy:  # or else the part that is being built ends the gesture
            super().settle()

    def toggle(self, kind: str, start: Floats, direction: Floats) -> None:
        """Make the hole or face that a ray meets a "support" or a "load", or free it."""

        def hit(solid: Solid) -> Floats | None:
            (distance,), (face,) = solid.surface.first_hits(start, direction[None])
            return start + distance * direction if face >= 0 else None

        self._pick(kind, hit)

    def free_support(self, number: int) -> None:
        held = self.design.shape.faces_of("support")
        if faces := held[number : number + 1]:
            self._pick("support", lambda solid: solid.surface.part(faces[0]).spread(1)[0][0])

    def _pick(self, kind: str, where: Callable[[Solid], Floats | None]) -> None:
        solid = self.design.shape

        def pick(ticket: Ticket) -> Iterator[Solid]:
            if (point := where(solid)) is not None:
                yield self.shapes.toggled(solid, kind, point)

        def take(changed: Solid) -> None:
            if self.design.shape is solid:
                self._become(replace(self.design, shape=changed, edited=True), False)

        if not self.opening.busy:
            self.opening.submit(pick, take)

    def _replace(self, design: Design, live: bool = False) -> None:
        self.display = replace(self.display, deformed=False, section=None)
        super()._replace(design, live)

    def _design_with(self, name: str, solid: Solid, **more: Any) -> SolidDesign:
        """The material stays, and a preset load turns with the new part's pose."""
        design, inputs = self.design, inputs_on(self.problem, self.design, solid)
        return SolidDesign(
            name, shape=solid, inputs=inputs, envelope=design.envelope, held=design.held, **more
        )

    def adopted(self, design: Design) -> Design:
        return SolidDesign(**design.plain, held=self.design.held)

    def _design_of(self, name: str, solved: Answer) -> Design:
        assert isinstance(solved.shape, Solid)
        design, exact = self._design_with(name, solved.shape), self.problem.exact_inputs
        fixed = {k: value for k, value in solved.inputs.items() if k not in exact}
        return replace(design, inputs=design.inputs | fixed)

    # Showing it

    def refresh(self) -> None:
        if self.frame is None and self.opening.busy:  # the example would only delay the file
            return
        if self._painter.model is not self.model:
            self._painter = Painter(self.model)
        what = self.design, self.display, self.reference, self.history.in_gesture
        frames, other = self._painter.frames, self.other
        # A slider on a cached part asks for frames faster than they come.
        brief = bool(self.frame and self.frame.design.shape is self.design.shape) or self._sliding
        self.painting.submit(lambda t: frames(*what, t.progress, other), self._take_frame, brief)

    def _show_something(self, busy: bool) -> None:
        if self.frame is None and not busy:
            self.refresh()

    def verify(self, then: Mode = "all") -> None:
        if lacks := self.design.lacks:
            self.complained.emit(f"the part has no {' and no '.join(lacks)} yet. Pick them first.")
        else:
            super().verify(then)

    # Files

    def open_shape(self, path: Path, choices: Choices | None = None) -> None:
        path, choices = path.absolute(), choices or Choices()

        def take(found: Solid | Question) -> None:
            if isinstance(found, Question) and found.topic != "faces":
                self.asked.emit(found, path, choices)
                return
            solid = found.options["part"] if isinstance(found, Question) else found
            old = self.design
            same = old.file == path and np.array_equal(old.shape.surface.faces, solid.surface.faces)
            if picked := old.edited and same and choices != old.choices:  # only its unit is new
                solid = self.shapes.with_regions(solid, old.shape.regions)
            design = self._design_with(path.name, solid, file=path, choices=choices)
            self._replace(replace(design, edited=picked))
            self.opened.emit(path)

        self.opening.submit(partial(jobs.read_shape, self.problem, path, choices), take)

    def _write_fields(self, path: Path) -> None:
        frame = self.frame
        assert frame and frame.answer
        answer, resolution = frame.answer, self.display.resolution
        self._export(partial(exports.write_fields, lambda: answer, frame.truth, resolution, path))

    def picture(self) -> Callable[[Path, Ticket], Iterator[Path]] | None:
        frame, photograph = self.frame, self.photograph
        return partial(write_picture, frame, photograph()) if frame and photograph else None


def _box(model: Surrogate) -> dict[str, Solid]:
    """For a model whose file holds no shape."""
    assert model.problem.origin
    low, high = np.array(model.problem.origin.low), np.array(model.problem.origin.high)
    box = from_manifold(Manifold.cube(high - low).translate(low))
    return {"Box": cast(Solid, problems.shapes(model.problem).from_arrays(Solid(box).to_arrays()))}
