"""The left side: the inputs, the shape and the resolution."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from argent.grid import MAX_POINTS
from argent.problems.description import Input
from argent_app.outlines.gallery import Gallery
from argent_app.outlines.points import Points
from argent_app.outlines.session import OutlineSession
from argent_app.outlines.thumbnail import draw_outline
from argent_app.panels.conditions import Conditions
from argent_app.panels.family import Family
from argent_app.panels.parts import NumberBox, chooser, plain_label, titled

_SNAP_STEP = 0.05


class Setup(QWidget):
    def __init__(self, session: OutlineSession) -> None:
        super().__init__()
        self.session = session
        self.conditions = Conditions(session)
        self.inputs = self.conditions.dials
        self.gallery, self.family, self.points = Gallery(session), Family(session), Points(session)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.gallery, "Examples")
        self.tabs.addTab(self.family, "Sliders")
        self.tabs.setTabVisible(1, bool(session.shapes.PARAMETERS))
        self.tabs.addTab(self.points, "Points")
        self.fitting = Fitting(session)
        self.name = QLineEdit(placeholderText=f"Type a name: {session.shapes.NAMING}")
        self.name.returnPressed.connect(self._use_name)

        self.snap = QCheckBox("Snap to a grid of")
        self.step = NumberBox(
            1e-4 * session.scale,
            999 * session.scale,
            0.01 * session.scale,
            f" {session.problem.length_unit}",
        )
        self.step.show_value(_SNAP_STEP * session.scale)
        self.snap.toggled.connect(self._set_snap)
        self.step.valueChanged.connect(self._set_snap)
        snapping = QHBoxLayout()
        snapping.addWidget(self.snap)
        snapping.addWidget(self.step)

        self.resolution = chooser(
            "Points over the visible part of the shape, and in exports", narrow=True
        )
        for side in (2**n for n in range(7, 13) if 4**n <= MAX_POINTS):
            count = f"{side**2 / 1e6:.1f} million" if side > 1000 else f"{side**2:,}"
            self.resolution.addItem(f"{side} × {side} ({count} points)", side)
        self.resolution.activated.connect(self._set_resolution)

        layout = QVBoxLayout(self)
        if self.inputs:
            layout.addWidget(titled("Inputs", [self.conditions]))
        layout.addWidget(titled("Shape", [self.fitting, self.name, self.tabs, snapping]), 1)
        self.name.setVisible(bool(session.shapes.NAMING))
        layout.addWidget(titled("Resolution", [self.resolution]))
        session.display_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.resolution.setCurrentIndex(self.resolution.findData(self.session.display.resolution))

    def _use_name(self) -> None:
        before = self.session.design
        self.session.use_name(self.name.text())
        if self.session.design is not before:
            self.name.clear()

    def _set_snap(self) -> None:
        self.session.set_snap(self.step.value() * self.snap.isChecked())

    def _set_resolution(self) -> None:
        self.session.show(resolution=self.resolution.currentData())


class Fitting(QWidget):
    """How an opened file was brought into the problem's frame, in words and as a picture."""

    def __init__(self, session: OutlineSession) -> None:
        super().__init__()
        self.session, self.text = session, plain_label()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 64, 0, 0)
        layout.addWidget(self.text)
        self.offer = QPushButton()
        self.offer.setToolTip("Give the shape the attitude that it had in its file")
        self.offer.clicked.connect(self._take_offer)
        layout.addWidget(self.offer)
        self.setToolTip("The outline as it lies in the file. Any coloured edge was fitted.")
        session.design_changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        notes = self.session.design.shape.notes
        more = [f"There are {len(notes) - 5} more such notes."] * (len(notes) > 5)
        self.text.setText(" ".join([*notes[:5], *more]))
        offered = [f"{i.label.lower()} to {v:g}{i.unit}" for i, v in self._implied().items()]
        self.offer.setText(f"Set the {', '.join(offered)}")
        self.offer.setVisible(bool(offered))
        self.setVisible(bool(notes))
        self.update()

    def _implied(self) -> dict[Input, float]:
        implied = self.session.design.shape.implied
        return {i: implied[i.name] for i in self.session.problem.inputs if i.name in implied}

    def _take_offer(self) -> None:
        for item, value in self._implied().items():
            self.session.set_input(item.name, value)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shape, marked = self.session.design.shape, self.session.shapes.REGION_LABELS
            draw_outline(painter, (self.width(), 62), shape, marked, self.palette().text().color())
