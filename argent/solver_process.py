"""A reference solver in a child process, so that it can be cancelled and its crash is a message."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

from argent import problems
from argent.arrays import Inputs, Progress
from argent.child import GONE, Child, link_to_parent
from argent.data.solution import Solution
from argent.errors import Cancelled, SolverError
from argent.problems.description import Problem


class SolverProcess:
    """One child, started on first use and again after a crash. Only `cancel` is thread-safe."""

    def __init__(self, problem: Problem | str) -> None:
        self.problem = problem
        self._child: Child | None = None
        self._cancelled = threading.Event()

    def solve(
        self,
        shape: Mapping[str, Any],
        cases: Sequence[Inputs],
        progress: Progress = lambda fraction, text: None,
        time_limit: float | None = None,
    ) -> list[Solution | SolverError]:
        """A solution or a failure for each case on a stored shape, within `time_limit` seconds."""
        child = self._child = self._child or Child(__name__)
        if self._cancelled.is_set():
            child.kill()
        timer = threading.Timer(time_limit, child.kill) if time_limit else None
        outcomes: list[Solution | SolverError] = []
        try:
            if timer:
                timer.start()
            child.send((self.problem, shape, cases))
            while len(outcomes) < len(cases):
                message = child.receive()
                if isinstance(message, tuple):
                    progress(*message)
                else:
                    outcomes.append(message)
        except GONE:
            self._child, code = None, child.close()
            if self._cancelled.is_set():
                raise Cancelled("the solver was cancelled.") from None
            crash = SolverError(f"the solver crashed or ran out of time (code {code}).")
            outcomes += [crash] * (len(cases) - len(outcomes))
        except BaseException:
            self.close()  # or what it is still solving would answer the next request
            raise
        finally:
            if timer:
                timer.cancel()
        return outcomes

    def cancel(self) -> None:
        """End the solve that is under way, and refuse later ones."""
        self._cancelled.set()
        if child := self._child:
            child.kill()

    @contextmanager
    def watched(self, check: Callable[[], None]) -> Iterator[None]:
        """Cancel as soon as `check` raises Cancelled, however long the solver is silent."""
        over = threading.Event()

        def watch() -> None:
            try:
                while not over.wait(0.1):
                    check()
            except Cancelled:
                self.cancel()

        (watcher := threading.Thread(target=watch)).start()
        try:
            yield
        finally:
            over.set()
            watcher.join()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _serve() -> None:
    requests, reply = link_to_parent()
    for problem, arrays, cases in requests:
        for outcome in _outcomes(problem, arrays, cases, lambda *step: reply(step)):
            reply(outcome)


def _outcomes(
    problem: Problem | str, arrays: Mapping[str, Any], cases: Sequence[Inputs], progress: Progress
) -> Iterator[Solution | SolverError]:
    left = len(cases)
    try:
        shape = problems.shapes(problem).from_arrays(arrays)
        for outcome in problems.solver(problem).solve(shape, cases, progress):
            left -= 1
            yield outcome
    except SolverError as error:
        yield from [error] * left
    except Exception as error:  # the libraries' own failures, which reach the user as text
        yield from [SolverError(f"the solver failed: {error}")] * left


if __name__ == "__main__":
    _serve()
