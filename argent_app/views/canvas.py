"""A clear sheet over the scene. It takes the mouse and the keys, and holds the camera."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from argent_app.display import Kind


class Canvas(QWidget):
    """Its panels stand side by side, one for each of `kinds`."""

    camera_changed = Signal()
    tool_changed = Signal(str)
    #: The point of the shape's space under the cursor, or None.
    hovered = Signal(object)

    camera: Any

    def __init__(self, kinds: tuple[Kind, ...], parent: QWidget) -> None:
        super().__init__(parent)
        self.kinds = kinds
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def panel_size(self) -> tuple[float, float]:
        return max(self.width(), 1) / len(self.kinds), max(self.height(), 1)

    def panel_at(self, pixel: QPointF) -> int:
        return min(max(int(pixel.x() // self.panel_size[0]), 0), len(self.kinds) - 1)

    def pixel_of(self, point: ArrayLike, panel: int = 0) -> QPointF:
        x, y = self.camera.to_pixels(np.array(point), self.panel_size)
        return QPointF(x + panel * self.panel_size[0], y)

    def arrange(self, kinds: tuple[Kind, ...]) -> None:
        self.kinds = kinds

    def look(self, camera: Any) -> None:
        self.camera = camera
        self.camera_changed.emit()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.look(self.camera)
