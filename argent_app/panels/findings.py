"""The right side: trust, quantities, and errors against the solver."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QVBoxLayout, QWidget

from argent.answer import Answer
from argent.card import percent
from argent.trust import Trust
from argent_app.frames import Frame
from argent_app.panels.neighbours import Neighbours
from argent_app.panels.parts import faint_label, plain_label, titled
from argent_app.session import Session
from argent_app.views.inks import TRUST

_BLANK = "–"
_FAILS = f"color: {TRUST['low']}; font-weight: bold"


class Figures(QWidget):
    """A small table of numbers, which can be selected and copied. A row may have a note below."""

    def __init__(self, columns: Sequence[str], rows: Sequence[str]) -> None:
        super().__init__()
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for column, title in enumerate(columns, start=1):
            layout.addWidget(faint_label(title), 0, column, right)
        self.cells = [[QLabel(_BLANK, alignment=right) for _ in columns] for _ in rows]
        self.notes = [faint_label("") for _ in rows]
        for row, (title, cells, note) in enumerate(zip(rows, self.cells, self.notes, strict=True)):
            layout.addWidget(plain_label(title), 2 * row + 1, 0)
            for column, cell in enumerate(cells, start=1):
                cell.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                layout.setColumnMinimumWidth(
                    column, self.fontMetrics().horizontalAdvance("-0.0000")
                )
                layout.addWidget(cell, 2 * row + 1, column)
            note.setIndent(10)
            layout.addWidget(note, 2 * row + 2, 0, 1, -1)
            note.hide()
        layout.setVerticalSpacing(2)
        layout.setColumnStretch(0, 1)
        layout.setHorizontalSpacing(8)

    def fill(self, column: int, texts: Sequence[str] | None) -> None:
        for cells, text in zip(self.cells, texts or [_BLANK] * len(self.cells), strict=True):
            cells[column].setText(text)


class Findings(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, problem = session, session.problem
        self.level = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.reasons, self.advice, self.usual_note = plain_label(), plain_label(), plain_label()
        self.quantities = Figures(
            ("Model", "Solver" if problem.solvable else "File"),
            [q.title for q in problem.quantities],
        )
        self.errors = Figures(("Rel. L2", "MAE", "Max"), [field.name for field in problem.fields])
        where = (
            "At the solver's vertices" if problem.errors_at_vertices else "Over the whole domain"
        )
        less = " Rel. L2 is of each field less its usual mean." * any(
            f.mean for f in problem.fields
        )
        self.errors.setToolTip(f"{where}. MAE and Max are in the field's own unit.{less}")
        self.usual = Figures(
            ("This design", "Median"), [s.replace(" ", "\N{NBSP}") for s in problem.scored]
        )
        self.usual.setToolTip("Relative L2 errors. This design's is an estimate.")
        self.neighbours = Neighbours()
        self._nearest = titled("Nearest training shapes", [self.neighbours])
        layout = QVBoxLayout(self)
        layout.addWidget(titled("Trust", [self.level, self.reasons]))
        layout.addWidget(titled("Quantities", [self.quantities]))
        layout.addWidget(titled("True error", [self.errors, self.advice]))
        layout.addWidget(titled("Error to expect", [self.usual, self.usual_note]))
        layout.addWidget(self._nearest)
        layout.addStretch()
        session.frame_changed.connect(self._show_frame)
        session.model_changed.connect(self._show_model)
        self._show_model()

    def _show_frame(self) -> None:
        frame = self.session.frame
        assert frame
        if frame.answer:
            self._show_trust(frame.answer.trust)
        else:
            self.level.setText(_BLANK)
            self.level.setStyleSheet("padding: 3px")
            self.reasons.clear()
        self._show_figures(frame)
        self._show_estimates(frame)

    def _show_estimates(self, frame: Frame) -> None:
        answer = frame.answer
        expected = answer.estimated_errors.values() if answer else ()
        self.usual.fill(
            0, [f"≈{100 * error:.2g}%" if error < 0.995 else "≥100%" for error in expected]
        )
        intervals = answer.intervals if answer and not frame.preview else {}
        for note, quantity in zip(
            self.quantities.notes, self.session.problem.quantities, strict=True
        ):
            text = _interval(*intervals[quantity.name]) if quantity.name in intervals else ""
            # Intervals are measured on designs like the training cases, and may fail on others.
            doubted = answer and answer.trust.level == "low"
            note.setText(text and (f"{text} at best" if doubted else f"90%: {text}"))
            note.setVisible(bool(text) or (frame.preview and not note.isHidden()))
        if answer and not frame.preview:
            self.neighbours.show_shapes(answer.nearest())

    def _show_trust(self, trust: Trust) -> None:
        if self.level.text() != trust.level.capitalize():
            self.level.setText(trust.level.capitalize())
            style = "color: white; font-weight: bold; padding: 3px; border-radius: 4px"
            self.level.setStyleSheet(f"background: {TRUST[trust.level]}; {style}")
        self.reasons.setText("\n".join(trust.reasons))

    def _show_figures(self, frame: Frame) -> None:
        for column, answer in enumerate((frame.answer, frame.truth)):
            self.quantities.fill(
                column,
                _quantities(answer) if answer and not (frame.preview or answer.direct) else None,
            )
            for cells, quantity in zip(
                self.quantities.cells, self.session.problem.quantities, strict=True
            ):
                if quantity.lower_is_worse:
                    fails = answer and not frame.preview and answer.quantities[quantity.name] < 1
                    cells[column].setStyleSheet(_FAILS if fails else "")
        for column, key in enumerate(("relative_l2", "mae", "maximum")):
            written = _short if column else percent
            found = map((frame.errors or {}).get, (f.name for f in self.session.problem.fields))
            self.errors.fill(column, [written(e[key]) if e else _BLANK for e in found])
        if truth := frame.truth:
            told = truth.source or truth.trust.level != "high"
            self.advice.setText(" ".join(truth.trust.reasons) if told else "")
        elif self.session.problem.solvable:
            self.advice.setText("Press Verify to measure it with the solver.")
        else:
            self.advice.setText("Press Reference, and open your solver's result for this design.")
        self.errors.setVisible(truth is not None)
        self.errors.setEnabled(not (truth and truth.source and truth.trust.level == "low"))
        self.advice.setVisible(bool(self.advice.text()))

    def _show_model(self) -> None:
        measured = self.session.model.checkpoint.errors
        split = next((name for name in ("test", "validation") if name in measured), None)
        group = measured[split]["all"] if split else None
        self._nearest.setVisible(bool(self.session.model.checkpoint.atlas))
        errors = list(group["targets"].values()) if group else []
        self.usual.fill(1, [percent(each["median"]) for each in errors])
        for (_, cell), each in zip(self.usual.cells, errors, strict=False):
            cell.setToolTip(f"Nine cases in ten are under {percent(each['p90'])}")
        self.usual_note.setText(
            f"The median is of {group['cases']:,} {split} cases."
            if group
            else "Not measured, for its training has not finished."
        )


def _quantities(answer: Answer) -> list[str]:
    values = (answer.quantities[quantity.name] for quantity in answer.problem.quantities)
    return [f"{value:#.4g}".rstrip(".") if math.isfinite(value) else "none" for value in values]


def _interval(low: float, high: float) -> str:
    """With digits enough to tell its ends apart."""
    size = max(abs(low), abs(high))
    digits = min(max(math.ceil(math.log10(size / (high - low))) + 1, 3), 7) if high > low else 3
    return " to ".join(f"{end:#.{digits}g}".rstrip(".") for end in (low, high))


def _short(value: float) -> str:
    return f"{value:.3g}" if not value or 1 <= value < 999 else f"{value:.1e}"
