"""The key to a panel's colours."""

from matplotlib.ticker import MaxNLocator
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from argent.colours import Scale

_WIDEST, _THICKNESS = 380, 11


class ColourBar(QWidget):
    """A pointed end means that values go beyond it."""

    def __init__(self) -> None:
        super().__init__()
        self.scale: Scale | None = None
        self.title = ""
        self.setFixedHeight(2 * self.fontMetrics().height() + _THICKNESS + 12)

    def show_scale(self, scale: Scale | None, title: str = "") -> None:
        self.scale, self.title = scale, title
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (scale := self.scale):
            return
        line, centred = self.fontMetrics().height(), Qt.AlignmentFlag.AlignCenter
        width = min(_WIDEST, self.width() - 60)
        bar = QRectF((self.width() - width) / 2, line + 4, width, _THICKNESS)
        colours = scale.table().tobytes()
        ramp = QImage(colours, 256, 1, QImage.Format.Format_RGBA8888)
        with QPainter(self) as painter:
            painter.drawText(QRectF(0, 1, self.width(), line), centred, self.title)
            painter.drawImage(bar, ramp)
            ticks = MaxNLocator(max(int(width) // 62, 2), steps=[1, 2, 5, 10])
            for value in ticks.tick_values(scale.low, scale.high):
                if -1e-9 <= (share := (value - scale.low) / (scale.high - scale.low)) <= 1 + 1e-9:
                    x, y = bar.left() + share * width, bar.bottom()
                    painter.drawLine(QPointF(x, y), QPointF(x, y + 3))
                    text = f"{round(value, 14) + 0.0:.5g}"
                    painter.drawText(QRectF(x - 40, y + 4, 80, line), centred, text)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for end, x in enumerate((bar.left(), bar.right())):
                if scale.clipped[end]:
                    painter.setBrush(ramp.pixelColor(255 * end, 0))
                    tip = QPointF(x + 9 * (2 * end - 1), bar.center().y())
                    painter.drawPolygon(
                        QPolygonF([QPointF(x, bar.top()), tip, QPointF(x, bar.bottom())])
                    )
