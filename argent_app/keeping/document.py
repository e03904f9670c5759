"""The window's work as a project: saving it, opening one, and never losing it unasked."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox

from argent.design import PROJECT_SUFFIX
from argent.errors import ArgentError
from argent.project import write_project
from argent.surrogate import Surrogate
from argent_app import dialogs
from argent_app.keeping import places, works
from argent_app.keeping.autosave import Autosave
from argent_app.session import Session
from argent_app.workers import Lane, Ticket

if TYPE_CHECKING:
    from argent_app.window import Window

AUTOSAVE_SECONDS = 10
Button = QMessageBox.StandardButton
Then = Callable[[], object]
State = dict[Session, object]


class Document(QObject):
    changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.path: Path | None = None
        self.lanes = [Lane(title, self) for title in ("Saving", "Autosaving", "Opening")]
        self._saving, self._autosaving, self._opening = self.lanes
        for lane in self.lanes:
            lane.failed.connect(self._complain)
        #: Each session's state when it was new, or last saved.
        self._saved: State = {}
        self._autosave, self._autosaved = Autosave(), State()
        self.timer = QTimer(self, interval=1000 * AUTOSAVE_SECONDS)
        self.timer.timeout.connect(self._keep_copy)
        self.timer.start()

    @property
    def _state(self) -> State:
        """In a saved project, another model is a change too."""
        sessions = self.window.sessions.values()
        return {session: (session.state, self.path and session.model) for session in sessions}

    @property
    def unsaved(self) -> bool:
        return any(self._saved.get(session) != state for session, state in self._state.items())

    def take_as_saved(self, session: Session) -> None:
        self._saved = {s: state for s, state in self._saved.items() if s in self._state}
        self._saved[session] = self._state[session]

    def save(self, elsewhere: bool = False, then: Then = lambda: None) -> None:
        path, window = self.path, self.window
        if elsewhere or not path:
            stem = str(path.with_suffix("")) if path else "project"
            path = dialogs.ask_to_save(window, "Save project", stem, {"Projects": PROJECT_SUFFIX})
        if not path:
            return
        window.session.settle()
        state = {s: (s.state, s.model) for s in window.sessions.values()}

        def take(path: Path) -> None:
            self.path, self._saved = path, State(state)
            places.remember(path)
            window.session.announced.emit(f"Saved {path}")
            self._keep_copy()
            self.changed.emit()
            then()

        self._saving.submit(self._writer(path), take)

    def open(self, path: Path) -> None:
        def take(opened: list[works.Opened]) -> None:
            self.when_safe(partial(self._become, opened, path.absolute()))

        self._opening.submit(partial(works.read, path), take)

    def start_anew(self, model: Surrogate, source: str | Path) -> None:
        self.when_safe(partial(self._become, [works.Opened(None, model, source)], None))

    def when_safe(self, then: Then, sessions: list[Session] | None = None) -> None:
        """Ask first if work would be lost with these sessions, or else with all."""
        state, name = self._state, self.path.name if self.path else "a project"
        if all(self._saved.get(each) == state[each] for each in sessions or state):
            then()
        else:
            answers: dict[Button, Then] = {
                Button.Save: partial(self.save, False, then),
                Button.Discard: then,
            }
            dialogs.ask(
                self.window,
                f"Save your work to {name} first?",
                answers | {Button.Cancel: lambda: None},
            )

    def offer_recovery(self) -> None:
        def recover(orphan: Autosave) -> None:
            def take(opened: list[works.Opened]) -> None:
                self._autosave.discard()
                self._autosave, first = orphan, opened[0].work
                saved_as = first and first.view.get("saved_as")
                self._become(opened, Path(saved_as) if saved_as else None, recovered=True)

            self._opening.submit(partial(works.read, orphan.path), take)

        with suppress(OSError):
            if orphan := Autosave.orphan():
                when = datetime.fromtimestamp(orphan.path.stat().st_mtime)
                text = f"The app ended with work that was not saved, on {when:%d %B at %H:%M}."
                answers: dict[Button, Then] = {
                    Button.Open: partial(recover, orphan),
                    Button.Discard: orphan.discard,
                }
                box = dialogs.ask(self.window, text, answers | {Button.Cancel: orphan.release})
                box.button(Button.Open).setText("Recover")
                box.button(Button.Cancel).setText("Ask next time")

    def close(self, discard: bool) -> None:
        """Work that the user has not given up stays as the autosave."""
        self.timer.stop()
        for lane in self.lanes:
            lane.close()
        with suppress(ArgentError, OSError):
            if discard or not self.unsaved:
                self._autosave.discard()
            elif self._autosave.hold():
                next(self._writer(self._autosave.path)(None))
        self._autosave.release()

    def _become(
        self, opened: list[works.Opened], path: Path | None, recovered: bool = False
    ) -> None:
        self.window.take_project(opened)
        self.path = path
        self._saved = {} if recovered else self._state
        if path:
            places.remember(path)
        self._keep_copy()
        self.changed.emit()

    def _writer(self, path: Path) -> Callable[[Ticket | None], Iterator[Path]]:
        window = self.window
        sessions = sorted(window.sessions.values(), key=lambda each: each is not window.session)
        makers = list(map(works.work_of, sessions))
        own = {"saved_as": str(self.path)} if self.path and path == self._autosave.path else {}

        def write(ticket: Ticket | None) -> Iterator[Path]:
            first, *others = (make() for make in makers)
            write_project([replace(first, view={**first.view, **own}), *others], path)
            yield path

        return write

    def _keep_copy(self) -> None:
        state = self._state if self.unsaved else {}
        if state != self._autosaved and not self._autosaving.busy:
            self._autosaved = state
            autosave, write = self._autosave, self._writer(self._autosave.path)

            def keep(ticket: Ticket) -> Iterator[Path]:
                if not state:
                    autosave.path.unlink(missing_ok=True)
                elif autosave.hold():
                    yield from write(ticket)

            self._autosaving.submit(keep, lambda path: None)

    def _complain(self, text: str) -> None:
        self.window.session.complained.emit(text)
