"""A problem's inputs: sliders for those that are often varied, and boxes for the rest."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from argent_app.panels.parts import Choice, Dial, NumberBox, dial_for, plain_label
from argent_app.session import Session


class Conditions(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, problem = session, session.problem
        self.dials: dict[str, Choice | Dial] = {}
        self.boxes: dict[str, NumberBox] = {}
        layout, grid = QVBoxLayout(self), QGridLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for item in (item for item in (*problem.inputs, *problem.aliases) if item.size == 1):
            change = partial(session.set_input, item.name)
            if item.effect == "learned" and (item in problem.inputs or item in problem.conditions):
                dial = self.dials[item.name] = dial_for(item)
                dial.changed.connect(change)
                dial.released.connect(session.settle)
                layout.addWidget(dial)
            else:
                box = self.boxes[item.name] = NumberBox(
                    *item.allowed, max(map(abs, item.usual)) / 50
                )
                box.setFixedWidth(88)
                box.setToolTip(f"Usually {item.usual[0]:g} to {item.usual[1]:g} {item.unit}")
                box.valueChanged.connect(change)
                grid.addWidget(plain_label(item.title), len(self.boxes), 0)
                grid.addWidget(box, len(self.boxes), 1)
        layout.addLayout(grid)
        session.design_changed.connect(self._show)
        session.complained.connect(self._show_refusal)
        self._show()

    def _show(self) -> None:
        values = self.session.problem.with_aliases(self.session.design.inputs)
        for controls in (self.dials, self.boxes):
            for name, control in controls.items():
                control.show_value(float(values[name]))

    def _show_refusal(self, complaint: str) -> None:
        if complaint:
            self._show()
