"""Work away from the GUI thread. In each lane the newest request wins."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from argent.errors import ArgentError, Cancelled, message

_REPORT_EVERY = 0.1  # seconds


class Ticket:
    """A job's link to its lane."""

    def __init__(self, report: Callable[["Ticket", float, str], None]) -> None:
        self._report, self._reported = report, time.monotonic()
        self.started, self.cancelled = threading.Event(), threading.Event()
        #: Ends work that cannot look at `cancelled`, such as a child process.
        self.on_cancel: Callable[[], None] = lambda: None

    def progress(self, fraction: float, text: str = "") -> None:
        """Report how far the job is. This raises Cancelled if nobody wants its result any more."""
        if self.cancelled.is_set():
            raise Cancelled("the work was cancelled.")
        if text or time.monotonic() - self._reported > _REPORT_EVERY:
            self._reported = time.monotonic()
            self._report(self, fraction, text)

    def cancel(self) -> None:
        self.cancelled.set()
        self.on_cancel()


#: A job yields its results, each of which is handed over on the GUI thread.
Job = Callable[[Ticket], Iterator[Any]]


class Lane(QObject):
    """One thread, which runs one kind of job."""

    progressed = Signal(float, str)
    busy_changed = Signal(bool)
    failed = Signal(str)
    _posted = Signal(object, object)

    def __init__(self, title: str, parent: QObject) -> None:
        super().__init__(parent)
        self.title = title
        self._pool = ThreadPoolExecutor(1, title)
        self._tickets: list[Ticket] = []  # of unfinished jobs, oldest first
        self._brief = self._closed = False
        self._posted.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._tickets)

    def submit(self, job: Job, deliver: Callable[[Any], None], brief: bool = False) -> None:
        """Run a job in place of earlier ones.

        A `brief` job lets a brief one that has started finish. Otherwise a drag that asks for
        previews faster than they come would never show one.
        """
        if self._closed:  # a timer may still fire after the window has gone
            return
        was_busy = self.busy
        for ticket in list(self._tickets):
            if not (brief and self._brief and ticket.started.is_set()):
                ticket.cancel()
                self._tickets.remove(ticket)
        self._brief = brief
        ticket = Ticket(self._report)
        self._tickets.append(ticket)
        self._pool.submit(self._run, job, deliver, ticket)
        if not was_busy:
            self.busy_changed.emit(True)

    def cancel(self) -> None:
        tickets, self._tickets = self._tickets, []
        for ticket in tickets:
            ticket.cancel()
        if tickets:
            self.busy_changed.emit(False)

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._pool.shutdown(cancel_futures=True)

    def _run(self, job: Job, deliver: Callable[[Any], None], ticket: Ticket) -> None:
        ticket.started.set()
        if ticket.cancelled.is_set():
            return
        failure = None
        try:
            for result in job(ticket):
                self._posted.emit(ticket, partial(deliver, result))
        except Cancelled:
            pass
        except (ArgentError, OSError) as error:
            failure = message(error)
        except Exception as error:  # a fault of ours, which must not leave the lane hanging
            traceback.print_exc()
            failure = f"{self.title} failed unexpectedly: {error!r}"
        self._posted.emit(ticket, partial(self._finish, ticket, failure))

    def _report(self, ticket: Ticket, fraction: float, text: str) -> None:
        self._posted.emit(ticket, partial(self.progressed.emit, fraction, text))

    def _receive(self, ticket: Ticket, action: Callable[[], None]) -> None:
        if not ticket.cancelled.is_set():
            action()

    def _finish(self, ticket: Ticket, failure: str | None) -> None:
        self._tickets.remove(ticket)
        if not self._tickets:
            self.busy_changed.emit(False)
        if failure:
            self.failed.emit(failure)
