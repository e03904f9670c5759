"""How the command lines report: results on stdout, progress and failures on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich import progress
from rich.console import Console

from argent.errors import ArgentError, message

_LOG_EVERY = 30.0  # seconds between lines where stderr is a file and no bar can be drawn


def application(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def run(app: typer.Typer, name: str) -> None:
    """Run a command. A failure that the user can mend is one line, not a traceback."""
    try:
        app(prog_name=name)
    except (ArgentError, OSError) as error:
        sys.exit(f"Error: {message(error)}")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Bar:
    """A progress bar with a time estimate."""

    def __init__(self, display: progress.Progress, title: str, total: float, done: float) -> None:
        self._display, self._logged = display, time.monotonic()
        display.add_task(title, total=total, completed=int(done), detail="")
        self._task = display.tasks[0]

    def advance(self, amount: float) -> None:
        self.show(self._task.completed + amount)

    def show(self, done: float, detail: str = "") -> None:
        task = self._task
        self._display.update(task.id, completed=done, detail=detail)
        if not self._display.console.is_terminal and time.monotonic() - self._logged > _LOG_EVERY:
            self._logged = time.monotonic()
            left = f", {task.time_remaining / 60:.1f} min left" if task.time_remaining else ""
            say(f"{task.description}: {task.percentage:.0f}%{left} {detail}")


@contextmanager
def bar(title: str, total: float = 1.0, done: float = 0.0) -> Iterator[Bar]:
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        progress.TextColumn("{task.fields[detail]}", markup=False),
        console=Console(stderr=True),
        refresh_per_second=2,
        redirect_stdout=False,
    ) as display:
        yield Bar(display, title, total, done)
