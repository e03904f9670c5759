"""A session's pinned designs, and the model's figures for each. It has no widgets."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from argent.errors import InputError
from argent.project import Kept
from argent.studies.rows import Row
from argent_app.display import Mode
from argent_app.workers import Lane, Ticket

if TYPE_CHECKING:
    from argent_app.session import Session

MOST = 50


class Pins(QObject):
    changed = Signal()

    def __init__(self, session: "Session", lane: Lane) -> None:
        super().__init__(session)
        self.session, self._lane = session, lane
        self.pinned: list[Kept] = []
        #: The one that the view is compared with, in the modes that compare.
        self.other: Kept | None = None
        self.rows: dict[Kept, Row] = {}
        self._model = session.model

    def add(self) -> None:
        session, frame = self.session, self.session.frame
        session.settle()
        kept, names = session.kept, {each.design.name for each in self.pinned}
        if twin := next((each for each in self.pinned if each.design.same_as(kept.design)), None):
            if kept.reference:
                self._swap(twin, replace(twin, reference=kept.reference))
            session.announced.emit(f"It is pinned already, as {twin.design.name}.")
            return
        if not session.exportable:
            session.complained.emit("there is no prediction to pin yet.")
        elif len(self.pinned) >= MOST:
            session.complained.emit(f"{MOST} designs are pinned, which is the limit.")
        else:
            titles = (f"{kept.design.name} ({number})" for number in count(1))
            name = next(title for title in titles if title not in names)
            self.pinned.append(pin := replace(kept, design=replace(kept.design, name=name)))
            if frame and frame.design is kept.design and frame.answer and not frame.preview:
                self.rows[pin] = Row.of(frame.answer)
            self.measure()

    def rename(self, pin: Kept, name: str) -> None:
        if (name := name.strip()) and name != pin.design.name:
            self._swap(pin, replace(pin, design=replace(pin.design, name=name)))

    def remove(self, pin: Kept) -> None:
        self.pinned.remove(pin)
        self.rows.pop(pin, None)
        if pin is self.other:
            self.other = None
            if self.session.display.compares:
                self.session.show(mode="prediction")
        self.changed.emit()

    def compare(self, pin: Kept, mode: Mode) -> None:
        self.other = pin
        self.session.show(mode=mode)
        self.session.refresh()
        self.changed.emit()

    def measure(self) -> None:
        """Have the figures computed that are missing, or that are another model's."""
        model = self.session.model
        if model is not self._model:
            self._model, self.rows = model, {}
        missing = [pin for pin in self.pinned if pin not in self.rows]

        def measured(ticket: Ticket) -> Iterator[tuple[Kept, Row]]:
            for number, pin in enumerate(missing):
                ticket.progress(number / len(missing))
                try:
                    answer = model.encode(pin.design.shape, pin.design.given(model.problem))
                    yield pin, Row.of(answer)
                except InputError as error:
                    yield pin, Row(failure=str(error))

        if missing:
            self._lane.submit(measured, self._take)
        self.changed.emit()

    def _take(self, found: tuple[Kept, Row]) -> None:
        if found[0] in self.pinned:
            self.rows[found[0]] = found[1]
            self.changed.emit()

    def _swap(self, old: Kept, new: Kept) -> None:
        self.pinned[self.pinned.index(old)] = new
        if old in self.rows:
            self.rows[new] = self.rows.pop(old)
        if old is self.other:
            self.other = new
            self.session.refresh()
        self.measure()
