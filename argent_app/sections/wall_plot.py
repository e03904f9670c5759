"""Pressure or friction along the wall, with any surface data from a file."""

import pyqtgraph as pg
from PySide6.QtWidgets import QHBoxLayout, QPushButton

from argent.airfoils.measured import SUFFIXES, Measured
from argent.airfoils.polar import ANGLE
from argent_app import dialogs
from argent_app.panels.parts import chooser, faint_label, plain_label
from argent_app.sections.curves import SidesPlot
from argent_app.sections.session import SectionSession
from argent_app.views.inks import TRUST

_TITLES = {"cp": "Pressure Cp", "cf": "Friction Cf, tailwards"}


class WallPlot(SidesPlot):
    def __init__(self, session: SectionSession) -> None:
        super().__init__()
        self.session = session
        self.kind = chooser("What to plot")
        self.sets = chooser("The file's set of data", narrow=True)
        for kind, title in _TITLES.items():
            self.kind.addItem(title, kind)
        self.overlay, self.remove = QPushButton("Overlay…"), QPushButton("Remove")
        self.overlay.setToolTip("A table of x and Cp or Cf, or an AirfRANS .vtp case")
        self.mismatch = plain_label()
        self.mismatch.setStyleSheet(f"color: {TRUST['low']}")
        self.dots = pg.ScatterPlotItem(size=4, pen=None, brush=self.palette().placeholderText())
        self.dots.setZValue(-1)
        self.plot.addItem(self.dots)
        self.plot.setLabel("bottom", "x [c]")
        buttons = QHBoxLayout()
        buttons.addWidget(self.overlay)
        buttons.addWidget(self.remove)
        self.side.addWidget(self.kind)
        self.side.addLayout(buttons)
        self.side.addWidget(self.sets)
        self.key = faint_label("● The file's data")
        self.side.addWidget(self.key)
        self.side.addWidget(self.mismatch)
        self.kind.activated.connect(self._show)
        self.sets.activated.connect(self._show_measured)
        self.overlay.clicked.connect(self._ask)
        self.remove.clicked.connect(session.clear_measured)
        session.frame_changed.connect(self._show)
        session.measured_changed.connect(self._list_measured)
        self._list_measured()

    @property
    def _chosen(self) -> Measured | None:
        return self.session.measured[self.sets.currentIndex()] if self.session.measured else None

    def _ask(self) -> None:
        if path := dialogs.ask_to_open(self, "Overlay", {"Surface data": SUFFIXES}):
            self.session.open_measured(path)

    def _list_measured(self) -> None:
        """The set nearest to the design's angle comes first."""
        measured, angle = self.session.measured, self.session.design.inputs.get(ANGLE, 0.0)
        self.sets.clear()
        self.sets.addItems([found.title for found in measured])
        misses = [abs(found.inputs.get(ANGLE, 0.0) - float(angle)) for found in measured]
        self.sets.setCurrentIndex(misses.index(min(misses)) if misses else -1)
        self.sets.setVisible(bool(measured))
        self.remove.setEnabled(bool(measured))
        self._show_measured()

    def _show_measured(self) -> None:
        if chosen := self._chosen:
            self.kind.setCurrentIndex(self.kind.findData(chosen.kind))
        self._show()

    def _show(self) -> None:
        frame, kind, chosen = self.session.frame, self.kind.currentData(), self._chosen
        self.plot.invertY(kind == "cp")  # suction is up, as is the custom
        self.plot.setLabel("left", _TITLES[kind])
        self.draw({source: c.wall[kind] for source, c in frame.curves.items()} if frame else {})
        shown = chosen if chosen and chosen.kind == kind else None
        self.dots.setData(*((shown.x, shown.values) if shown else ([], [])))
        self.key.setVisible(bool(shown))
        unlike = self._unlike(shown) if shown else []
        self.mismatch.setText(f"The data is {' and '.join(unlike)}." if unlike else "")

    def _unlike(self, measured: Measured) -> list[str]:
        """What the file says of its design that is not true of this one."""
        session, found = self.session, []
        ours = session.problem.with_aliases(session.design.inputs)
        theirs, angle = measured.inputs, ours.get(ANGLE, 0.0)
        if abs(theirs.get(ANGLE, angle) - angle) > 0.01:
            found.append(f"at {theirs[ANGLE]:g}°, not {angle:g}°")
        if "speed" in theirs:
            reynolds = theirs["speed"] * theirs["chord"] / theirs["viscosity"]
            if abs(ours.get("Re", 0.0) / reynolds - 1) > 0.02:
                found.append(f"at Re {reynolds:,.0f}")
        if session.measured_shape not in (None, session.design.shape):
            found.append("of another shape")
        return found
