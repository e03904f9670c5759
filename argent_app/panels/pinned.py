"""The Pinned tab: designs that were kept, with their figures beside the current design's."""

import math
from functools import partial
from html import escape

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from argent.design import Design
from argent.problems.description import Input, Variable
from argent.project import Kept
from argent.studies.rows import Row
from argent_app.display import Mode
from argent_app.panels.parts import as_switch, by_rows, icon_button, plain_label
from argent_app.session import Session


class Pinned(QWidget):
    """The first row is the current design."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.pins, problem = session, session.pins, session.problem
        self.add, self.open = QPushButton("Pin this design"), QPushButton("Open")
        self.modes: dict[Mode, QPushButton] = {
            "beside": QPushButton("Side by side"),
            "difference": QPushButton("Difference"),
        }
        self.remove = icon_button("delete-outline", "Remove the selected designs")
        self.note = plain_label("Pin a design, change it, and compare the two.")
        self._inputs = [i for i in problem.conditions if i.size == 1 and i.effect == "learned"]
        columns: list[Input | Variable] = [*self._inputs, *problem.quantities]
        names = [
            "Design",
            *(group.name for group in problem.presets),
            *(c.name for c in columns),
            "trust",
        ]
        self.table = QTableWidget(0, len(names))
        self.table.setHorizontalHeaderLabels(names)
        for number, column in enumerate(columns, start=1 + len(problem.presets)):
            if item := self.table.horizontalHeaderItem(number):
                item.setToolTip(f"<p>{escape(column.title)}")
        by_rows(self.table, stretched=False)
        self.table.setSelectionMode(QTableWidget.SelectionMode.ExtendedSelection)
        self.table.setToolTip(
            "Double-click a name to change it. Percentages are against the current design"
        )

        top, layout = QHBoxLayout(), QVBoxLayout(self)
        for button in (self.add, self.open, *self.modes.values()):
            top.addWidget(button)
        top.addWidget(self.note, 1)
        top.addStretch()
        top.addWidget(self.remove)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.addLayout(top)
        layout.addWidget(self.table)

        self.add.clicked.connect(self.pins.add)
        self.open.clicked.connect(self._open)
        self.open.setToolTip("Make the selected design the current one")
        for mode, button in self.modes.items():
            as_switch(button)
            button.setToolTip(
                "Compare the current design with the selected one, or two selected ones"
            )
            button.clicked.connect(partial(self._compare, mode))
        self.remove.clicked.connect(self._remove)
        self.table.itemChanged.connect(self._rename)
        self.table.itemSelectionChanged.connect(self._show_buttons)
        session.display_changed.connect(self._show_buttons)
        session.frame_changed.connect(self._show)
        self.pins.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    @property
    def _selected(self) -> list[Kept]:
        """With none selected, the one in view or else the last."""
        rows = sorted(index.row() - 1 for index in self.table.selectionModel().selectedRows())
        chosen = [self.pins.pinned[row] for row in rows if 0 <= row < len(self.pins.pinned)]
        return chosen or ([self.pins.other] if self.pins.other else self.pins.pinned[-1:])

    def _open(self) -> None:
        self.session.take(self._selected[0])

    def _compare(self, mode: Mode, checked: bool = True) -> None:
        *first, second = self._selected[:2]
        if self.session.display.mode == mode and second is self.pins.other and not first:
            self.session.show(mode="prediction")
            return
        for pin in first:
            self.session.take(pin)
        self.table.selectRow(self.pins.pinned.index(second) + 1)
        self.pins.compare(second, mode)

    def _remove(self) -> None:
        chosen = self._selected
        self.table.clearSelection()
        for pin in chosen:
            self.pins.remove(pin)

    def _rename(self, item: QTableWidgetItem) -> None:
        self.pins.rename(self.pins.pinned[item.row() - 1], item.text())

    def _show_buttons(self) -> None:
        some = bool(self.pins.pinned)
        self.note.setVisible(not some)
        self.open.setEnabled(some)
        self.remove.setEnabled(any(i.row() for i in self.table.selectionModel().selectedRows()))
        for mode, button in self.modes.items():
            button.setEnabled(some)
            button.setChecked(self.session.display.mode == mode)

    def _show(self) -> None:
        frame = self.session.frame
        if not self.isVisible():
            return
        ready = frame and frame.answer and not frame.preview and frame.design is self.session.design
        now = Row.of(frame.answer) if ready and frame and frame.answer else None
        lines = [["Current design", *self._cells(self.session.design, now, None)]]
        for pin in self.pins.pinned:
            *cells, level = self._cells(pin.design, self.pins.rows.get(pin), now)
            level += ", with a reference" * bool(pin.reference)
            lines.append([pin.design.name, *cells, level])
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(lines))
            for row, line in enumerate(lines):
                for column, text in enumerate(line):
                    if not (item := self.table.item(row, column)):
                        self.table.setItem(row, column, item := QTableWidgetItem())
                        if column or not row:
                            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                    item.setText(text)
        if ready:
            self.table.resizeColumnsToContents()
        self._show_buttons()

    def _cells(self, design: Design, row: Row | None, base: Row | None) -> list[str]:
        problem = self.session.problem
        values = problem.with_aliases(design.inputs)
        cells = list(
            problem.preset_names(design.inputs, design.shape.axes, design.envelope).values()
        )
        cells += [
            i.options[int(values[i.name])] if i.options else f"{values[i.name]:.4g}"
            for i in self._inputs
        ]
        for name in (quantity.name for quantity in problem.quantities):
            value, other = (
                each.quantities.get(name, math.nan) if each else math.nan for each in (row, base)
            )
            change = (value - other) / abs(other) if other else math.nan
            share = f" ({change:+.1%})" if 5e-4 < abs(change) < 100 else ""
            cells.append(f"{value:.4g}{share}" if math.isfinite(value) else "–")
        return [*cells, row.level if row else "–"]
