"""The dialog that sets up a sweep, a sample, a folder's study or an optimisation."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from argent import problems
from argent.design import Design
from argent.errors import InputError
from argent.problems.description import Problem
from argent.studies.knobs import Knob, knobs, varied
from argent.studies.plan import MAX_DESIGNS, STEPS, Goal, Limit, Plan, Range
from argent.studies.running import shape_files
from argent_app.panels.parts import NumberBox, chooser, faint_label, plain_label, scrolling, titled
from argent_app.session import Session
from argent_app.views.inks import REFUSED

_KINDS = {
    "Sweep": "Tick one number for a curve, or two for a heat map.",
    "Sobol sample": "Tick any numbers. The designs fill their ranges evenly.",
    "Folder": "Each shape's file in the folder is predicted at the current inputs.",
    "Optimise": "The search keeps to where the model is trusted. Two goals give a trade-off front.",
}
_SWEEP, _SAMPLE, _FOLDER, _OPTIMISE = range(len(_KINDS))
_LIMITS = 3


class Measure(QWidget):
    """A quantity, or its ratio to another."""

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self.above, self.below = chooser("A quantity"), chooser("Divide it by this one")
        self.above.addItem("–", "")
        self.below.addItem("alone", "")
        for quantity in problem.quantities:
            self.above.addItem(quantity.title, quantity.name)
            self.below.addItem(f"over {quantity.title}", quantity.name)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.above, 1)
        layout.addWidget(self.below, 1)

    @property
    def text(self) -> str:
        above, below = self.above.currentData(), self.below.currentData()
        return f"{above}/{below}" if above and below else str(above)


class KnobRow:
    def __init__(self, knob: Knob, of_family: bool) -> None:
        item = knob.item
        self.on = QCheckBox(item.title.replace("&", "&&"))
        step = 1 if knob.whole else (item.usual[1] - item.usual[0]) / 50 or 1
        self.low, self.high = (NumberBox(*item.allowed, step) for _ in range(2))
        self.steps = QSpinBox(minimum=2, maximum=MAX_DESIGNS, value=STEPS)
        for box, end in zip((self.low, self.high), item.usual, strict=True):
            box.setValue(end)
            box.setFixedWidth(96)
            box.setToolTip(f"Usually {item.usual[0]:g} to {item.usual[1]:g} {item.unit}")
        now = faint_label(f"{knob.value:.4g}" if of_family or knob.kind != "family" else "–")
        self.parts: list[QWidget] = [self.on, now, self.low, self.high, self.steps]
        for part in self.parts[2:]:
            part.setEnabled(False)
            self.on.toggled.connect(part.setEnabled)


class NewStudy(QDialog):
    def __init__(self, parent: QWidget, session: Session, optimise: bool = False) -> None:
        super().__init__(parent)
        self.session, self.design, problem = session, session.design, session.problem
        self.setWindowTitle(f"New study of {self.design.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.kind, self.note, self.refusal = QTabBar(), plain_label(), plain_label()
        self.refusal.setStyleSheet(f"color: {REFUSED.name()}")
        for kind in _KINDS:
            self.kind.addTab(kind)

        self.knobs = knobs(problem, self.design)
        self.rows = {
            name: KnobRow(knob, bool(self.design.parameters)) for name, knob in self.knobs.items()
        }
        grid = QGridLayout(table := QWidget())
        self._titles: list[QWidget] = [
            faint_label(text) for text in ("Vary", "Now", "From", "To", "Steps")
        ]
        for number, parts in enumerate([self._titles, *(row.parts for row in self.rows.values())]):
            for column, part in enumerate(parts):
                grid.addWidget(part, number, column)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(len(self.rows) + 1, 1)
        grid.setVerticalSpacing(3)
        self._table = scrolling(table)

        self.folder = QLineEdit(placeholderText="A folder of shapes")
        browse = QPushButton("Browse…")
        browse.clicked.connect(self._browse)
        self._folder = _row(self.folder, browse)
        self.goals = [(chooser("Which way is better"), Measure(problem)) for _ in range(2)]
        for way, _ in self.goals:
            way.addItems(["Minimise", "Maximise"])
        self.limits = [
            (
                Measure(problem),
                chooser("It must hold over the whole 90% interval"),
                NumberBox(-1e15, 1e15, 0.1),
            )
            for _ in range(_LIMITS)
        ]
        for _, way, value in self.limits:
            way.addItems(["at most", "at least"])
            value.setFixedWidth(96)
        self._goals = titled("Goals", [_row(*parts) for parts in self.goals])
        self._limits = titled("Limits", [_row(*parts) for parts in self.limits])
        self.ratio = Measure(problem)
        self._ratio = _row(faint_label("Also list the ratio"), self.ratio)
        self.count = QSpinBox(minimum=2, maximum=MAX_DESIGNS, suffix=" designs")
        self.count.setValue(400 if problem.dimension == 2 else 100)
        self.verify = QCheckBox("Verify the winner with the solver")
        self.verify.setChecked(problem.solvable)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.start = buttons.addButton("Start", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._start)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for part in (self.kind, self.note, self._folder):
            layout.addWidget(part)
        layout.addWidget(self._table, 100)
        layout.addStretch(1)
        for part in (self._goals, self._limits, self._ratio, self.refusal):
            layout.addWidget(part)
        layout.addWidget(_row(self.count, self.verify, buttons))
        self.kind.currentChanged.connect(self._show)
        for row in self.rows.values():
            row.on.toggled.connect(self._show)
        self.kind.setCurrentIndex(_OPTIMISE if optimise else _SWEEP)
        self._show()
        self.resize(640, 600)

    @property
    def _chosen(self) -> list[str]:
        return [name for name, row in self.rows.items() if row.on.isChecked()]

    @property
    def _replaced(self) -> list[str]:
        """The chosen parameters of a family that the design is not of."""
        names = (name for name in self._chosen if self.knobs[name].kind == "family")
        return [] if self.design.parameters or self.kind.currentIndex() == _FOLDER else list(names)

    def _show(self) -> None:
        kind = self.kind.currentIndex()
        other = f" The shapes will be the family's, and not {self.design.title}."
        self.note.setText([*_KINDS.values()][kind] + other * bool(self._replaced))
        self.refusal.hide()
        steps = self._titles[-1], *(row.steps for row in self.rows.values())
        for parts, shown in (
            (steps, kind == _SWEEP),
            ([self._table], kind != _FOLDER),
            ([self._folder], kind == _FOLDER),
            ([self._goals, self._limits], kind == _OPTIMISE),
            ([self._ratio], kind != _OPTIMISE),
            ([self.count], kind in (_SAMPLE, _OPTIMISE)),
            ([self.verify], kind == _OPTIMISE and self.session.problem.solvable),
        ):
            for part in parts:
                part.setVisible(shown)

    def _browse(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A folder of shapes", self.folder.text()):
            self.folder.setText(name)

    def _plan(self) -> Plan:
        for box in self.findChildren(NumberBox):
            box.interpretText()
        kind, show = self.kind.currentIndex(), tuple(filter(None, [self.ratio.text]))
        if kind == _FOLDER:
            if not (typed := self.folder.text().strip()):
                raise InputError("choose a folder.")
            shape_files(self.session.problem, folder := Path(typed).expanduser().absolute())
            return Plan(folder=str(folder), show=show)
        rows = ((name, self.rows[name]) for name in self._chosen)
        vary = tuple(Range(n, r.low.value(), r.high.value(), r.steps.value()) for n, r in rows)
        goals = tuple(Goal(m.text, bool(way.currentIndex())) for way, m in self.goals if m.text)
        limits = (
            Limit(m.text, bool(way.currentIndex()), v.value())
            for m, way, v in self.limits
            if m.text
        )
        if not vary or (kind == _OPTIMISE and not goals):
            raise InputError("choose a goal." if vary else "tick what to vary.")
        if kind == _OPTIMISE:
            return Plan(
                vary, self.count.value(), "", goals, tuple(limits), verify=self.verify.isChecked()
            )
        return Plan(vary, self.count.value() if kind == _SAMPLE else 0, show=show)

    def _start(self) -> None:
        problem, design = self.session.problem, Design(**self.design.plain)
        values = {name: self.knobs[name].value for name in self._replaced}
        if values:
            design = replace(
                design, parameters=tuple(i.default for i in problems.shapes(problem).PARAMETERS)
            )
        try:
            plan = self._plan().checked(problem, design)
        except InputError as error:
            self.refusal.setText(str(error)[:1].upper() + str(error)[1:])
            self.refusal.show()
        else:
            self.session.studies.start(plan, partial(varied, problem, design, values))
            self.accept()


def _row(*parts: QWidget) -> QWidget:
    layout = QHBoxLayout(row := QWidget())
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        layout.addWidget(part, isinstance(part, Measure | QLineEdit | QDialogButtonBox))
    return row
