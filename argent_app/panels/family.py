"""Sliders for the problem's parametric shapes."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QVBoxLayout, QWidget

from argent import problems
from argent_app.panels.parts import dial_for, plain_label
from argent_app.session import Session


class Family(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        parameters = problems.shapes(session.problem).PARAMETERS
        self.dials = {item.name: dial_for(item) for item in parameters}
        layout = QVBoxLayout(self)
        for dial in self.dials.values():
            dial.changed.connect(self._change)
            dial.released.connect(session.settle)
            layout.addWidget(dial)
        self.note = plain_label("Moving a slider replaces the shape. Undo brings it back.")
        self.note.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        layout.addWidget(self.note)
        layout.addStretch()
        session.design_changed.connect(self._show)
        session.complained.connect(self._show_refusal)
        self._show()

    def _change(self, value: float, held: bool) -> None:
        self.session.set_parameters(tuple(dial.value() for dial in self.dials.values()), held)

    def _show(self) -> None:
        values = self.session.design.parameters
        self.note.setVisible(values is None)
        for dial, value in zip(self.dials.values(), values or (), strict=False):
            dial.show_value(value)

    def _show_refusal(self, complaint: str) -> None:
        if complaint and not self.session.history.in_gesture:
            self._show()
