"""The quantities that each obstacle has, from the model and from the solver."""

from PySide6.QtWidgets import QTableWidget

from argent_app.outlines.session import OutlineSession
from argent_app.panels.parts import fill_table, read_only


class ObstacleTable(QTableWidget):
    def __init__(self, session: OutlineSession) -> None:
        problem = session.problem
        titles = [f"{axis} [{problem.length_unit}]" for axis in problem.axes]
        titles += [f"{q.title}, {by}" for q in problem.per_obstacle for by in ("model", "solver")]
        super().__init__()
        self.session = session
        read_only(self, titles)
        session.frame_changed.connect(self._show)

    def _show(self) -> None:
        frame = self.session.frame
        assert frame
        rows, names = [], [quantity.name for quantity in self.session.problem.per_obstacle]
        for number, ours in enumerate([] if frame.preview else frame.answer.per_obstacle):
            solved = frame.truth.per_obstacle[number] if frame.truth else {}
            values = ours["x"], ours["y"], *(by.get(n) for n in names for by in (ours, solved))
            rows.append(["–" if value is None else f"{value:.4g}" for value in values])
        fill_table(self, rows)
