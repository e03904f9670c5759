"""Putting the command or the Python that gives a view's numbers on the clipboard."""

from collections.abc import Iterator

from PySide6.QtGui import QGuiApplication

from argent import recipes
from argent.design import Design
from argent.studies import Plan, Study
from argent_app.keeping import places
from argent_app.session import Session
from argent_app.workers import Ticket


def copy_design(session: Session, python: bool = False) -> None:
    session.settle()
    solved = bool(session.reference and not session.reference.source)
    _copy(session, session.design, python, None, solved)


def copy_study(session: Session, study: Study) -> None:
    _copy(session, study.start, False, study.plan, False)


def _copy(session: Session, design: Design, python: bool, plan: Plan | None, verify: bool) -> None:
    source, problem = str(session.model_source), session.problem

    def recipe(ticket: Ticket) -> Iterator[str]:
        geometry = recipes.geometry_of(problem, design, places.data_home() / "copied")
        known = source, problem, design, geometry
        yield recipes.python(*known) if python else recipes.command(*known, plan, verify)

    def take(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        session.announced.emit("Copied as Python." if python else f"Copied: {text}")

    session.copying.submit(recipe, take)
