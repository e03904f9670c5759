"""The mouse and the keys over a part: turning it, probing it and picking its faces."""

from collections.abc import Callable, Iterator

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from argent.arrays import Floats
from argent.problems.description import HotSpot
from argent_app.display import Kind
from argent_app.solids.camera import Camera, clear_view
from argent_app.solids.labels import Labels
from argent_app.solids.session import SolidSession
from argent_app.views.canvas import Canvas
from argent_app.workers import Lane, Ticket

_HINTS = {
    "orbit": "Drag to turn, drag with the right button to pan, and use the wheel to zoom. "
    "Click to pin a probe.",
    "support": "Click a hole or a flat face to hold it, or its tag to free it. Enter finishes.",
    "load": "Click a hole or a flat face to load it, and again to free it. Enter finishes.",
}
_CLICK = 4  # pixels that the mouse may move during one


class SolidCanvas(Canvas):
    camera: Camera

    def __init__(self, session: SolidSession, parent: QWidget) -> None:
        super().__init__(session.display.kinds, parent)
        self.session, self.tool = session, "orbit"
        self.camera = Camera.over(session.design.shape)
        #: The points of the part at which the user has pinned a probe.
        self.pins: list[Floats] = []
        self._labels = Labels()
        self._pressed = self._last = QPointF()
        self._dragged = False
        session.design_replaced.connect(self._take_new_design)
        session.frame_changed.connect(self._follow_frame)
        kept = session.camera
        self._take_new_design()
        self.look(kept or self.camera)

    @property
    def hint(self) -> str:
        return _HINTS[self.tool]

    def use(self, name: str) -> None:
        self.tool, shapes = name, Qt.CursorShape
        self.setCursor(shapes.ArrowCursor if name == "orbit" else shapes.CrossCursor)
        self.tool_changed.emit(name)
        self.session.show(picking=name != "orbit")
        self.setFocus()

    def look(self, camera: Camera) -> None:
        self.session.camera = camera
        super().look(camera)

    def fit(self) -> None:
        self.look(self.camera.fitted(self.session.design.shape))

    def zoom(self, factor: float) -> None:
        width, height = self.panel_size
        self.look(self.camera.zoomed(factor, (width / 2, height / 2), self.panel_size))

    def visit(self, spot: HotSpot) -> None:
        """Move close to a hot spot, on a side from which nothing hides it."""
        frame = self.session.frame
        if frame and frame.plane and spot.point @ frame.plane[0] > frame.plane[1]:
            self.session.show(flipped=not frame.display.flipped)
        side = clear_view(self.session.design.shape, spot.point, spot.normal)
        self._labels.visited = spot.point
        self.look(self.camera.facing(spot.point, side))

    def _take_new_design(self) -> None:
        design, self.pins, self._labels.visited = self.session.design, [], None
        self.look(Camera.over(design.shape))
        self.use(design.lacks[0] if design.lacks else "orbit")

    def _follow_frame(self) -> None:
        frame, labels = self.session.frame, self._labels
        assert frame
        labels.pinned = labels.pinned if frame.answer else {}
        if frame.answer and self.pins:
            pins = np.array(self.pins)

            def read(ticket: Ticket) -> Iterator[object]:
                yield Labels.read(frame, pins)

            self.session.pinning.submit(read, self._take_readings, brief=True)
        self.update()

    def _take_readings(self, readings: dict[Kind, list[tuple[Floats, str]]]) -> None:
        self._labels.pinned = readings if self.pins else {}
        self.update()

    def _ray(self, at: QPointF) -> tuple[Kind, Floats, Floats]:
        panel, size = self.panel_at(at), self.panel_size
        return self.kinds[panel], *self.camera.ray((at.x() - panel * size[0], at.y()), size)

    def _find(self, at: QPointF, lane: Lane, then: Callable[[Floats | None], None]) -> None:
        """The first ray through a new skin takes a tenth of a second, so a lane casts it."""
        kind, *ray = self._ray(at)
        if (frame := self.session.frame) and (panel := frame.panels.get(kind)):
            lane.submit(lambda ticket: (panel.point_on(*ray) for _ in range(1)), then, brief=True)

    def _pin(self, point: Floats | None) -> None:
        self.pins = [] if point is None else [*self.pins[-7:], point]
        self._labels.pinned = self._labels.pinned if self.pins else {}
        if self.session.frame:  # Esc may come before the first picture
            self._follow_frame()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.session.complained.emit("")
        self._pressed = self._last = event.position()
        self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if not event.buttons():
            if self.tool == "orbit":
                self._find(at, self.session.pointing, self.hovered.emit)
            return
        self._dragged |= (at - self._pressed).manhattanLength() > _CLICK
        if self._dragged:
            step, self._last = ((at - self._last).x(), (at - self._last).y()), at
            turns = event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers()
            self.look(
                self.camera.turned(step) if turns else self.camera.panned(step, self.panel_size)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged or event.button() != Qt.MouseButton.LeftButton:
            return
        at, size = event.position(), self.panel_size
        tagged = self._labels.support_at((at.x() % size[0], at.y()), self.camera, size)
        if self.tool == "orbit":
            self._find(at, self.session.pinning, self._pin)
        elif self.tool == "support" and tagged is not None:
            self.session.free_support(tagged)
        else:
            self.session.toggle(self.tool, *self._ray(at)[1:])

    def wheelEvent(self, event: QWheelEvent) -> None:
        at, size = event.position(), self.panel_size
        factor = 1.25 ** (event.angleDelta().y() / 120)
        self.look(self.camera.zoomed(factor, (at.x() % size[0], at.y()), size))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys, lacks = Qt.Key, self.session.design.lacks
        turns = {
            keys.Key_Left: (-1, 0),
            keys.Key_Right: (1, 0),
            keys.Key_Up: (0, -1),
            keys.Key_Down: (0, 1),
        }
        if event.key() in (keys.Key_Return, keys.Key_Enter):
            self.use(lacks[0] if lacks else "orbit")
        elif event.key() == keys.Key_Escape:
            self._pin(None) if self.tool == "orbit" else self.use("orbit")
        elif step := turns.get(keys(event.key())):
            self.look(self.camera.turned((30 * step[0], 30 * step[1])))
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.session.pointing.cancel()
        super().leaveEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if frame := self.session.frame:
            with QPainter(self) as painter:
                self._labels.draw(painter, self.palette(), frame, self.camera, self.panel_size)
