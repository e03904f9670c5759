"""The Training tab: the window's run, and this problem's own cases."""

from typing import Any

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from argent.card import percent, tuning_notes
from argent.errors import InputError, message
from argent.problems.description import Problem
from argent_app.panels.parts import NumberBox, icon_button
from argent_app.session import Session
from argent_app.training.cases import MyCases, obstacle
from argent_app.training.curves import Curves
from argent_app.training.new_run import NewRun
from argent_app.training.runner import Runner

_POLL = 500  # milliseconds
_IDLE = (
    "Train a model on a data set with New run. Or teach this one: verify a design that it gets "
    "wrong, add it to my cases, and improve the model."
)


class TrainingTab(QWidget):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self.session, self.runner, self.mine = session, runner, MyCases(session.problem)
        self.new, self.stop = QPushButton("New run…"), QPushButton()
        self.load, self.add = QPushButton("Load model"), QPushButton("Add to my cases")
        self.improve = QPushButton()
        self.browse = icon_button("folder-outline", "Show my cases' files. Deleting one removes it")
        self.minutes = NumberBox(0.01, 10_000, 1, " min")
        self.minutes.setValue(3)
        self.minutes.setFixedWidth(76)
        self.minutes.setToolTip("How long Improve model trains")
        self.load.setToolTip("Use the run's best model so far")
        self.improve.setToolTip("Fine-tune a copy of this model on my cases, and load it")
        self.text, self.curves = QPlainTextEdit(readOnly=True), Curves()
        self.text.setMinimumHeight(40)

        top, body, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for button in (self.new, self.stop, self.load):
            top.addWidget(button)
        top.addStretch()
        for part in (self.add, self.improve, self.minutes, self.browse):
            top.addWidget(part)
        body.addWidget(self.text, 1)
        body.addWidget(self.curves, 1)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        layout.addLayout(top)
        layout.addLayout(body, 1)

        self.new.clicked.connect(self.ask_for_run)
        self.stop.clicked.connect(self._stop_or_resume)
        self.load.clicked.connect(self._load)
        self.add.clicked.connect(self.add_case)
        self.improve.clicked.connect(self.improve_model)
        self.browse.clicked.connect(self._browse)
        self._poll = QTimer(self, interval=_POLL)
        self._poll.timeout.connect(self._show)
        runner.changed.connect(self._show)
        runner.finished.connect(self._take_result)
        runner.announced.connect(self._announce)
        session.frame_changed.connect(self._show_reference)
        session.design_changed.connect(self._show_reference)
        self._show()

    def ask_for_run(self) -> None:
        if self.runner.busy:
            self._announce("A run is under way. Stop it first.")
        else:
            listing = self.session.browser.listing
            NewRun(self, self.runner, listing.path if listing else None).open()

    def add_case(self) -> None:
        if reason := obstacle(reference := self.session.reference):
            self._announce(reason)
        elif reference:
            self.runner.keep(reference)

    def improve_model(self) -> None:
        if self.runner.busy:
            self._announce("A run is under way. Stop it first.")
        elif not self.mine.files:
            self._announce("Add a verified design to my cases first.")
        else:
            self.minutes.interpretText()
            try:
                self.runner.improve(self.mine, self.session.model_source, self.minutes.value())
            except InputError as error:  # the model's file has gone since it was loaded
                self.session.complained.emit(str(error))

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _announce(self, text: str) -> None:
        self.session.announced.emit(text)

    def _stop_or_resume(self) -> None:
        self.runner.stop() if self.runner.busy else self.runner.resume()

    def _load(self) -> None:
        assert self.runner.run
        self.session.open_model(self.runner.run.model)

    def _browse(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.mine.folder)))

    def _take_result(self) -> None:
        """A model of another problem waits, for it would pull the user away from their work."""
        assert self.runner.run
        ours = Problem.from_dict(self.runner.run.facts()["problem"]) == self.session.problem
        if ours:
            self._load()
        self._announce(f"Training has finished. {'Its model is loaded.' * ours}")

    def _show_reference(self) -> None:
        reason = obstacle(self.session.reference)
        self.add.setEnabled(not (reason or self.runner.keeping.busy))
        self.add.setToolTip(reason or "Keep this design and its reference, to learn from")

    def _show(self) -> None:
        runner, run, count = self.runner, self.runner.run, len(self.mine.files)
        self._poll.start() if runner.busy else self._poll.stop()
        self.new.setEnabled(not runner.busy)
        self.stop.setText("Stop" if runner.busy else "Resume")
        self.stop.setEnabled(not runner.stopping if runner.busy else bool(run and run.resumable))
        self.load.setEnabled(bool(run and run.model.is_file()))
        self.improve.setText(f"Improve model ({count} case{'s' * (count != 1)})")
        self.improve.setEnabled(bool(count) and not (runner.busy or runner.keeping.busy))
        self.browse.setEnabled(bool(count))
        self._show_reference()
        if self.isVisible():
            self.curves.show_run(run)
            self.curves.setVisible(bool(self.curves.lines))
            if (text := self._story()) != self.text.toPlainText():
                self.text.setPlainText(text)

    def _story(self) -> str:
        runner, run = self.runner, self.runner.run
        failure = [f"Error: {runner.failure}"] * bool(runner.failure)
        if not run or not (runner.busy or run.model.is_file()):
            return "\n".join(failure or [_IDLE])
        rows = run.columns("loss.csv")
        reached = f"step {rows['step'][-1]:,.0f}, {rows['done'][-1]:.0%} done" if rows else ""
        if runner.stopping:
            lines = ["Saving…"]
        elif runner.busy and rows and rows["done"][-1] >= 1:
            lines = ["Measuring the model…"]
        elif runner.busy:
            lines = [f"Training: {reached}." if rows else "Starting…"]
        elif not run.finished:
            lines = [f"Stopped and saved{f' at {reached}' * bool(rows)}."]
        else:
            try:
                lines = _outcome(run.facts())
            except (InputError, OSError) as error:
                lines = [f"Error: {message(error)}"]
        return "\n".join([*failure, *lines, f"The run is in {run.path}"])


def _outcome(facts: dict[str, Any]) -> list[str]:
    if tuning := facts["provenance"].get("fine_tuning"):
        lines = [
            f"{part['cases']:,} {age} {part['split']} case{'s' * (part['cases'] != 1)}: "
            + ", ".join(f"{n} {percent(a)} → {percent(b)}" for n, (a, b) in part["errors"].items())
            for age in ("new", "old")
            if (part := tuning[age])
        ]
        return ["Mean relative L2 errors, before → after", *lines, *tuning_notes(tuning)]
    for split in (s for s in ("test", "validation", "train") if s in facts["errors"]):
        group = facts["errors"][split]["all"]
        means = ", ".join(f"{name} {percent(e['mean'])}" for name, e in group["targets"].items())
        return [f"Finished. Mean relative L2 errors on {group['cases']:,} {split} cases: {means}."]
    return []
