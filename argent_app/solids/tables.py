"""Below the view: the hot spots, and the forces at the supports."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QVBoxLayout, QWidget

from argent import problems
from argent.problems.description import HotSpot
from argent_app.panels.parts import fill_table, plain_label, read_only
from argent_app.solids.session import SolidSession


class Listed(QWidget):
    """A line of text above a table that can only be read."""

    def __init__(self, session: SolidSession, titles: Sequence[str]) -> None:
        super().__init__()
        self.session, self.text, self.table = session, plain_label(), QTableWidget()
        read_only(self.table, titles)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.addWidget(self.text)
        layout.addWidget(self.table)


class HotSpots(Listed):
    visited = Signal(object)

    def __init__(self, session: SolidSession) -> None:
        super().__init__(
            session, ("Spot", "From", "Stress [MPa]", "Safety factor", "Load", "At [mm]")
        )
        self.table.horizontalHeader().setSectionResizeMode(
            5, QHeaderView.ResizeMode.ResizeToContents
        )
        self.spots: list[HotSpot] = []
        self.table.itemSelectionChanged.connect(self._visit)
        self.table.itemClicked.connect(self._visit)
        session.frame_changed.connect(self._show)

    def _show(self) -> None:
        frame, code = self.session.frame, problems.solid_results(self.session.problem)
        assert frame
        strength = code.strength(frame.design.inputs)
        # The solver's come beside the model's of the same rank.
        found = sorted(
            (
                (rank, kind, *entry)
                for kind, spots in frame.spots.items()
                for rank, entry in enumerate(spots, 1)
            ),
            key=lambda entry: entry[0],
        )
        rows = [
            (
                str(rank),
                "Model" if kind == "prediction" else "Solver",
                f"{spot.stress:.4g}",
                f"{strength / spot.stress:.3g}",
                load,
                ", ".join(f"{round(value, 1) + 0.0:.1f}" for value in spot.point),
            )
            for rank, kind, load, spot in found
        ]
        spots = [spot for *_, spot in found]
        if [spot.stress for spot in spots] != [spot.stress for spot in self.spots]:
            self.table.clearSelection()
        self.spots = spots
        fill_table(self.table, rows)
        allowance = frame.answer.allowance - 1 if frame.answer else 0
        radius = code.RADIUS * frame.design.shape.size
        self.text.setText(
            f"Von Mises stress averaged within {radius:.2g} mm, away from the supports. "
            + f"The model's is raised by {allowance:.0%}, to be safe. " * (allowance > 0)
            + "Click a row to look at it."
        )

    def _visit(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self.visited.emit(self.spots[index.row()])


class Reactions(Listed):
    def __init__(self, session: SolidSession) -> None:
        super().__init__(
            session, ("Support", "Load", "Fx [N]", "Fy [N]", "Fz [N]", "Magnitude [N]")
        )
        session.frame_changed.connect(self._show)

    def _show(self) -> None:
        assert self.session.frame
        reactions = self.session.frame.reactions
        self.text.setText(
            "The solver's force of each support on the part, in the file's axes."
            if reactions
            else "Press Verify to get the force at each support from the solver."
        )
        rows = []
        for load, forces in reactions.items():
            # The solver balances them to about a ten-thousandth, and more digits would be noise.
            digits = 3 - int(np.floor(np.log10(np.abs(forces).max() or 1)))
            names = [*(f"S{number}" for number in range(1, len(forces) + 1)), "Sum"]
            for name, force in zip(names, [*forces, forces.sum(axis=0)], strict=True):
                values = np.append(force, np.linalg.norm(force)).round(digits) + 0.0
                rows.append((name, load, *(f"{value:.7g}" for value in values)))
        fill_table(self.table, rows)
