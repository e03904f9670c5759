"""The mouse and the keys over an outline: its tools, panning and zooming."""

from typing import cast

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from argent.arrays import around
from argent.geometry.outline import Outline
from argent_app.display import Kind
from argent_app.outlines.camera import Camera
from argent_app.outlines.marks import Marks
from argent_app.outlines.session import OutlineSession
from argent_app.outlines.tools import TOOLS, Pointer, Select
from argent_app.views.canvas import Canvas

_REACH = 9.0  # pixels within which a click hits a point or a wall
_REST = 120  # milliseconds after the last pan or zoom before the view is evaluated again
Button = Qt.MouseButton


class OutlineCanvas(Canvas):
    camera: Camera

    def __init__(self, session: OutlineSession, parent: QWidget) -> None:
        super().__init__(session.display.kinds, parent)
        self.session, self.tool = session, TOOLS["select"](session)
        self.camera = session.camera or Camera.over(session.design.shape.subject)
        self._panel = 0  # that the cursor is in, or in which a drag began
        self.show_line = True
        # Whether the user has moved the camera since it framed the shape.
        self._steered = session.camera is not None
        self._beside = session.other
        self._dragging = False
        self._panning: QPointF | None = None
        self._rest = QTimer(self, singleShot=True, interval=_REST)
        self._rest.timeout.connect(self._evaluate_view)
        session.design_changed.connect(self._follow_design)
        session.selection_changed.connect(self.update)
        session.design_replaced.connect(self._take_new_design)

    @property
    def hint(self) -> str:
        return self.tool.hint

    def use(self, name: str) -> None:
        self.tool.put_down()
        if name in ("polygon", "spline"):  # new walls need room
            self.look(Camera.over(np.array(self.session.shapes.DRAWING_AREA)))
        self._take_up(name)
        self.setFocus()

    def look(self, camera: Camera) -> None:
        self.session.camera = camera if self._steered else None
        self._rest.start()
        super().look(camera)

    def fit(self) -> None:
        self._steered = False
        designs = self.session.design, *filter(None, [self.session.other])
        self.look(Camera.over(around([cast(Outline, each.shape).subject for each in designs])))

    def zoom(self, factor: float, about: tuple[float, float] | None = None) -> None:
        self._steered = True
        size = float(np.ptp(self.session.design.shape.subject, axis=0).max())
        self.look(self.camera.zoomed(factor, about or self.camera.centre, size))

    def arrange(self, kinds: tuple[Kind, ...]) -> None:
        changed = len(kinds) != len(self.kinds) or self._beside is not self.session.other
        self._beside = self.session.other
        self.kinds, self._panel = kinds, min(self._panel, len(kinds) - 1)
        if changed:
            self.look(self.camera) if self._steered else self.fit()

    def _take_up(self, name: str) -> None:
        self.tool, self._dragging = TOOLS[name](self.session), False
        self.setCursor(
            Qt.CursorShape.ArrowCursor if name == "select" else Qt.CursorShape.CrossCursor
        )
        self.tool_changed.emit(name)
        self.update()

    def _take_new_design(self) -> None:
        self._take_up("select")
        self.fit()

    def _follow_design(self) -> None:
        # Undo, or any other finished change, ends a drawing that was begun on the design before it.
        if not self.session.history.in_gesture:
            if self.tool.begun:
                self._take_up("select")
            low, high = self.camera.window(self.panel_size)
            bounds = self.session.design.shape.subject
            if not self._steered and ((bounds < low) | (bounds > high)).any():
                self.fit()
        self.update()

    def _evaluate_view(self) -> None:
        self.session.show(window=self.camera.window(self.panel_size))

    @property
    def _editable(self) -> bool:
        return self.kinds[self._panel] != "other"

    def _after_input(self) -> None:
        if self.tool.done:
            self._take_up("select")
        self.update()

    def _pointer(self, event: QMouseEvent | QWheelEvent) -> Pointer:
        size, at = self.panel_size, event.position()
        if not self._dragging:
            self._panel = self.panel_at(at)
        point = self.camera.to_plane((at.x() - self._panel * size[0], at.y()), size)
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer(point, _REACH / self.camera.scale(size), shift)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            return
        self.session.complained.emit("")
        pointer = self._pointer(event)
        if event.button() == Button.LeftButton and self._editable and self.tool.press(pointer):
            self._dragging = True
        else:
            self._panning = event.position()
        self._after_input()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panning is not None:
            self._steered = True
            step, self._panning = event.position() - self._panning, event.position()
            self.look(self.camera.panned((step.x(), step.y()), self.panel_size))
            return
        pointer = self._pointer(event)
        self.tool.move(pointer, self._dragging)
        if not self._dragging:
            self.hovered.emit(np.array(pointer.at))
            if isinstance(self.tool, Select):
                shapes = Qt.CursorShape
                self.setCursor(
                    shapes.SizeAllCursor if self.tool.hit(pointer) else shapes.ArrowCursor
                )
                return
        self._after_input()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging and event.button() == Button.LeftButton:
            self.tool.release(self._pointer(event))
            self._dragging = False
        self._panning = None
        self._after_input()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Button.LeftButton and self._editable:
            self.tool.double_click(self._pointer(event))
            self._after_input()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.25 ** (event.angleDelta().y() / 120), self._pointer(event).at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        actions = {
            keys.Key_Return: self.tool.accept,
            keys.Key_Enter: self.tool.accept,
            keys.Key_Escape: self.tool.cancel,
            keys.Key_Delete: self.tool.delete,
            keys.Key_Backspace: self.tool.delete,
        }
        if action := actions.get(keys(event.key())):
            action()
            self._after_input()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            marks = Marks(painter, self.palette(), self.camera, self.panel_size)
            for kind in self.kinds:
                marks.draw(self.session, self.tool, kind, self.show_line)
                painter.translate(self.panel_size[0], 0)
