"""Small widgets that several panels use."""

import math
import re
from collections.abc import Sequence
from html import escape

import qtawesome
from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QPalette, QValidator
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QGroupBox,
    QHeaderView,
    QLabel,
    QLayout,
    QScrollArea,
    QSlider,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from argent.errors import InputError
from argent.point_table import number
from argent.problems.description import Input
from argent_app.views.inks import CHOSEN

Index = QModelIndex | QPersistentModelIndex


def plain_label(text: str = "") -> QLabel:
    """A label that wraps, and never reads a file's name as markup."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)


def faint_label(text: str) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def chooser(tip: str, narrow: bool = False) -> QComboBox:
    """A `narrow` one does not widen to its longest item."""
    box = QComboBox()
    if narrow:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setToolTip(tip)
    guard_from_wheel(box)
    return box


def icon_button(icon: str, tip: str) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIcon(qtawesome.icon(f"mdi6.{icon}", color=button.palette().text().color()))
    button.setToolTip(tip)
    button.setAccessibleName(tip)
    return button


def titled(title: str, parts: Sequence[QWidget | QLayout]) -> QGroupBox:
    box = QGroupBox(title)
    layout = QVBoxLayout(box)
    for part in parts:
        layout.addWidget(part) if isinstance(part, QWidget) else layout.addLayout(part)
    return box


def scrolling(panel: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setWidget(panel)
    return area


def by_rows(table: QTableView, stretched: bool = True) -> None:
    """Make a table compact, with one whole row selected at a time."""
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.horizontalHeader().setStretchLastSection(True)
    table.horizontalHeader().setHighlightSections(False)
    table.setWordWrap(False)
    if stretched:
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    else:
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 5)


def read_only(table: QTableWidget, titles: Sequence[str]) -> None:
    table.setColumnCount(len(titles))
    table.setHorizontalHeaderLabels(titles)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    by_rows(table)


def fill_table(table: QTableWidget, rows: Sequence[Sequence[str]]) -> None:
    table.setRowCount(len(rows))
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            item = QTableWidgetItem(text)
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            table.setItem(row, column, item)


class _WheelGuard(QObject):
    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and not control.property("focus"):
            event.ignore()
            return True
        return False


def guard_from_wheel(control: QWidget) -> None:
    """Scrolling a panel must not change a value that happens to pass under the cursor."""
    control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    control.installEventFilter(_WheelGuard(control))


class NumberBox(QDoubleSpinBox):
    """It takes a decimal point or comma, shows no trailing zeros, and reports when typing ends."""

    def __init__(self, low: float, high: float, step: float, suffix: str = "") -> None:
        decimals = max(12, 6 - math.floor(math.log10(step)))
        super().__init__(
            decimals=decimals, minimum=low, maximum=high, singleStep=step, suffix=suffix
        )
        self.setKeyboardTracking(False)
        guard_from_wheel(self)
        self.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)

    def show_value(self, value: float) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def event(self, event: QEvent) -> bool:
        """Undo and redo belong to the design, unless a number is half typed."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            history = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
            if any(map(event.matches, history)) and self._read(self.text()) == self.value():
                event.ignore()
                return True
        return super().event(event)

    def textFromValue(self, value: float) -> str:
        return f"{value:.7g}"

    def valueFromText(self, text: str) -> float:
        value = self._read(text)
        return self.value() if value is None else min(max(value, self.minimum()), self.maximum())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        states = QValidator.State
        return (
            states.Intermediate if self._read(text) is None else states.Acceptable,
            text,
            position,
        )

    def _read(self, text: str) -> float | None:
        text = text.removesuffix(self.suffix()).strip()
        if self.maximum() >= 1000 and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
            text = text.replace(",", "")  # in a box for large numbers, 1,000 is a thousand
        try:
            return typed_number(text)
        except InputError:
            return None


class Dial(QWidget):
    """A slider over an input's usual range, and a box for any value that is allowed."""

    #: The value, and whether the slider is still held.
    changed = Signal(float, bool)
    released = Signal()

    def __init__(self, item: Input) -> None:
        super().__init__()
        self.low, high = item.usual
        self.step = 10.0 ** math.floor(math.log10((high - self.low) / 100) + 1e-9)
        self.step = 1.0 if item.whole else self.step
        # The slider's stops are round numbers within the usual range.
        self._first = math.ceil(self.low / self.step - 1e-6)
        steps = math.floor(high / self.step + 1e-6) - self._first
        self.slider = QSlider(Qt.Orientation.Horizontal)
        guard_from_wheel(self.slider)
        self.slider.setMaximum(steps)
        self.slider.setPageStep(max(steps // 10, 1))
        self.slider.setSingleStep(max(steps // 90, 1))
        self.box = NumberBox(*item.allowed, self.step * self.slider.singleStep())
        self.box.setFixedWidth(88)
        self.box.setDecimals(0 if item.whole else self.box.decimals())
        self.setToolTip(
            f"<p>{escape(f'{item.name}: usually {self.low:g} to {high:g} {item.unit}'.strip())}. "
            "Type a value to go beyond."
        )
        self.slider.setAccessibleName(item.title)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(2)
        layout.addWidget(plain_label(item.title), 0, 0)
        layout.addWidget(self.box, 0, 1)
        layout.addWidget(self.slider, 1, 0, 1, 2)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self.released)
        self.box.valueChanged.connect(self._type)
        self.show_value(item.default)

    def value(self) -> float:
        return self.box.value()

    def show_value(self, value: float) -> None:
        self.box.show_value(value)
        with QSignalBlocker(self.slider):
            self.slider.setValue(
                round(min(max(value / self.step - self._first, 0), self.slider.maximum()))
            )

    def _slide(self, position: int) -> None:
        self.box.show_value(float(f"{(self._first + position) * self.step:.12g}"))
        self.changed.emit(self.box.value(), self.slider.isSliderDown())

    def _type(self, value: float) -> None:
        self.changed.emit(value, False)


class Choice(QWidget):
    """A Dial's counterpart for an input that has `options`."""

    changed = Signal(float, bool)
    released = Signal()

    def __init__(self, item: Input) -> None:
        super().__init__()
        self.box = chooser(item.label)
        self.box.addItems(item.options)
        self.box.activated.connect(lambda index: self.changed.emit(index, False))
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(plain_label(item.title), 0, 0)
        layout.addWidget(self.box, 0, 1)

    def value(self) -> float:
        return self.box.currentIndex()

    def show_value(self, value: float) -> None:
        self.box.setCurrentIndex(int(value))


def dial_for(item: Input) -> Choice | Dial:
    return Choice(item) if item.options else Dial(item)


def typed_number(text: str) -> float:
    value = number(text.strip())
    if value is None or not math.isfinite(value):
        raise InputError(f"{text!r} is not a number.")
    return value


def as_switch(button: QAbstractButton) -> None:
    """In dark colours, a button that is down would look like the others."""
    button.setCheckable(True)
    button.setStyleSheet(f":checked {{ background-color: {CHOSEN.name()}; color: white }}")
