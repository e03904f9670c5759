"""Above the view: the deformed shape and the section plane."""

import re

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QSlider, QWidget

from argent_app.panels.parts import NumberBox, chooser
from argent_app.solids.session import SolidSession
from argent_app.solids.skin import plane_of

_STEPS = 200
_VISIBLE = 0.06  # of the part's size: how far it seems to move at first


class Controls(QWidget):
    def __init__(self, session: SolidSession) -> None:
        super().__init__()
        self.session = session
        self.deformed, self.magnification = QCheckBox("Deformed ×"), NumberBox(0, 1e9, 1)
        self.magnification.setFixedWidth(9 * self.fontMetrics().horizontalAdvance("0"))
        self.magnification.setToolTip("How many times larger than life the displacement is drawn")
        self.section = chooser("Cut the part across one of its own axes")
        self.section.addItem("No section", None)
        for axis, name in enumerate(session.problem.axes):
            self.section.addItem(f"Section across {name}", axis)
        self.position, self.flipped = QSlider(Qt.Orientation.Horizontal), QCheckBox("Other side")
        self.position.setMaximum(_STEPS)
        self.position.setAccessibleName("Position of the section")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in (self.deformed, self.magnification, self.section, self.position, self.flipped):
            layout.addWidget(part)
        self.level = QLabel()
        self.level.setToolTip("The distance from the part's lowest point along that axis")
        layout.insertWidget(4, self.level)
        layout.insertSpacing(2, 16)
        origin = session.problem.origin
        if not session.problem.moves:
            self.deformed.hide()
            self.magnification.hide()
        if origin and origin.surface:  # it has no inside
            for part in (self.section, self.position, self.flipped):
                part.hide()
        self.deformed.clicked.connect(self._deform)
        self.magnification.valueChanged.connect(self._magnify)
        for signal in (self.section.activated, self.position.valueChanged, self.flipped.clicked):
            signal.connect(self._cut)
        session.display_changed.connect(self._show)
        session.design_changed.connect(self._show)
        self._show()

    def _deform(self) -> None:
        frame, factor = self.session.frame, self.session.display.magnification
        if self.deformed.isChecked() and frame and frame.answer and not frame.preview:
            sizes = frame.answer.quantities.items()
            largest = max(abs(v) for k, v in sizes if re.fullmatch("m.._(displacement|u[xyz])", k))
            factor = float(f"{_VISIBLE * frame.design.shape.size / largest:.0e}") if largest else 1
        self.session.show(deformed=self.deformed.isChecked(), magnification=factor)

    def _magnify(self, factor: float) -> None:
        self.session.show(deformed=True, magnification=factor)

    def _cut(self) -> None:
        self.session.show(
            section=self.section.currentData(),
            position=self.position.value() / _STEPS,
            flipped=self.flipped.isChecked(),
        )

    def _show(self) -> None:
        display, envelope = self.session.display, self.session.design.envelope
        self.deformed.setChecked(display.deformed)
        self.deformed.setToolTip("An envelope has no one deformed shape" * envelope)
        self.magnification.show_value(display.magnification)
        for part in (self.deformed, self.magnification):
            part.setEnabled(not envelope)
        self.section.setCurrentIndex(0 if display.section is None else display.section + 1)
        with QSignalBlocker(self.position):
            self.position.setValue(round(display.position * _STEPS))
        self.flipped.setChecked(display.flipped)
        self.level.clear()
        if (axis := display.section) is not None:
            start, here = (
                plane_of(self.session.design.shape, axis, p, False)[1]
                for p in (0, display.position)
            )
            self.level.setText(f"{abs(here - start):.4g} {self.session.problem.length_unit}")
        for control in (self.position, self.flipped):
            control.setEnabled(display.section is not None)
