"""The sketch's control points as numbers that can be typed."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QFormLayout, QHeaderView, QTableView, QVBoxLayout, QWidget

from argent.errors import InputError
from argent.geometry.sketch import extent, placed
from argent_app.outlines import editing
from argent_app.outlines.editing import Handle
from argent_app.outlines.session import OutlineSession
from argent_app.panels.parts import Index, NumberBox, titled, typed_number

Role = Qt.ItemDataRole
_SMOOTH = 2  # the column after x and y


class PointRows(QAbstractTableModel):
    def __init__(self, session: OutlineSession, parent: QWidget) -> None:
        super().__init__(parent)
        self.session = session
        self.handles: list[Handle] = []
        session.design_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        handles = editing.handles_of(self.session.design.sketch)
        if handles == self.handles:
            self.dataChanged.emit(self.index(0, 0), self.index(len(handles) - 1, _SMOOTH))
        else:
            self.beginResetModel()
            self.handles = handles
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.handles)

    def columnCount(self, parent: Index | None = None) -> int:
        return 3

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            unit = self.session.problem.length_unit
            return (f"x [{unit}]", f"y [{unit}]", "Smooth")[section]
        loop = self.handles[section].loop
        return (
            f"{'Rod' if self.session.design.sketch.rigid else 'Obst.'} {loop}" if loop else "Wall"
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag
        if editing.is_anchor(self.session.design.sketch, self.handles[index.row()]):
            return flags.NoItemFlags
        change = flags.ItemIsUserCheckable if index.column() == _SMOOTH else flags.ItemIsEditable
        return flags.ItemIsEnabled | flags.ItemIsSelectable | change

    def data(self, index: Index, role: int = 0) -> Any:
        sketch, handle = self.session.design.sketch, self.handles[index.row()]
        if index.column() < _SMOOTH:
            value = editing.position(sketch, handle)[index.column()]
            digits = {Role.DisplayRole: 4, Role.EditRole: 9}.get(Role(role))
            more = max(-round(math.log10(self.session.scale)), 0)
            return digits and f"{round(value, digits + more) + 0.0:.10g}"
        if handle.node is None or role != Role.CheckStateRole:
            return None
        smooth = sketch.loops[handle.loop][handle.node].smooth
        return Qt.CheckState.Checked if smooth else Qt.CheckState.Unchecked

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        handle = self.handles[index.row()]
        if index.column() == _SMOOTH:
            smooth = Qt.CheckState(value) == Qt.CheckState.Checked
            return self.session.edit(partial(editing.with_smoothness, handle=handle, smooth=smooth))
        if value == self.data(index, Role.EditRole):
            return True
        point = list(editing.position(self.session.design.sketch, handle))
        try:
            point[index.column()] = typed_number(value)
        except InputError as error:
            self.session.complained.emit(str(error))
            return False
        return self.session.edit(partial(editing.moved, handle=handle, to=(point[0], point[1])))


class Points(QWidget):
    def __init__(self, session: OutlineSession) -> None:
        super().__init__()
        self.session, self.rows, self.table = session, PointRows(session, self), QTableView()
        self.table.setModel(self.rows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setFrameShape(QTableView.Shape.NoFrame)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.selectionModel().currentChanged.connect(self._select)

        unit, form = session.problem.length_unit, QFormLayout()
        scale = session.scale
        self.boxes = [
            NumberBox(low * scale, 999 * scale, 0.01 * scale) for low in (-1e3, -1e3, 1e-4)
        ]
        for title, box in zip(("Centre x", "Centre y", "Size"), self.boxes, strict=True):
            form.addRow(f"{title} [{unit}]", box)
            box.valueChanged.connect(self._place_obstacle)
        self.obstacle = titled("Selected obstacle", [form])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.table)
        layout.addWidget(self.obstacle)
        session.selection_changed.connect(self._show_selection)
        session.design_changed.connect(self._show_obstacle)
        self._show_obstacle()

    def _select(self, index: QModelIndex) -> None:
        if index.isValid() and self.table.hasFocus():
            self.session.select(self.rows.handles[index.row()])

    def _show_selection(self) -> None:
        handle = self.session.selection
        if handle in self.rows.handles:
            if self.table.currentIndex().row() != (row := self.rows.handles.index(handle)):
                self.table.setCurrentIndex(self.rows.index(row, 0))
        else:
            self.table.selectionModel().clear()
        self._show_obstacle()

    def _show_obstacle(self) -> None:
        handle = self.session.selection
        self.obstacle.setVisible(bool(handle and handle.loop))
        if handle and handle.loop:
            centre, size = extent(self.session.design.sketch.loops[handle.loop])
            for box, value in zip(self.boxes, (*centre, size), strict=True):
                box.show_value(value)

    def _place_obstacle(self) -> None:
        if handle := self.session.selection:
            x, y, size = (box.value() for box in self.boxes)
            self.session.edit(partial(placed, index=handle.loop, centre=(x, y), size=size))
            self._show_obstacle()
