"""The state of an airfoil's plots: along the wall, through the layer, and over the angles."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, cast

from PySide6.QtCore import Signal

from argent.airfoils.fitting import fitted
from argent.airfoils.measured import Measured, is_surface_data, read_measured
from argent.airfoils.polar import ANGLE, Polar, polar
from argent.airfoils.section import Section, Window
from argent.airfoils.surface import Curve, layer_profiles, wall_curves
from argent.answer import Answer
from argent.surrogate import Surrogate
from argent_app.display import Kind
from argent_app.outlines.design import OutlineDesign, OutlineDisplay
from argent_app.outlines.frames import Painter
from argent_app.outlines.session import OutlineSession
from argent_app.workers import Ticket


@dataclass(frozen=True)
class SectionDisplay(OutlineDisplay):
    #: The x at which the boundary layer is plotted.
    station: float = 0.7


class Curves(NamedTuple):
    wall: dict[str, dict[str, Curve]]
    layer: dict[str, Curve]


class SectionPainter(Painter):
    def __init__(self, model: Surrogate) -> None:
        super().__init__(model)
        self._wall, self._layer = lru_cache(2)(wall_curves), lru_cache(2)(layer_profiles)

    def _curves(
        self, display: SectionDisplay, answer: Answer, truth: Answer | None
    ) -> dict[Kind, Curves]:
        sources: dict[Kind, Answer | None] = {"prediction": answer, "reference": truth}
        return {
            kind: Curves(self._wall(source), self._layer(source, display.station))
            for kind, source in sources.items()
            if source and not source.direct
        }


class SectionSession(OutlineSession):
    polar_changed = Signal()
    measured_changed = Signal()

    PAINTER, DISPLAY = SectionPainter, SectionDisplay
    display: SectionDisplay

    def __init__(self, model: Surrogate) -> None:
        super().__init__(model)
        self.sweeping = self._lane("Sweeping")
        self.has_angle = ANGLE in self.design.inputs
        #: The last polar, and the design that it is of.
        self.polar: tuple[Polar, OutlineDesign] | None = None
        #: The shape that came with the `measured` data, if one did.
        self.measured_shape: Section | None = None
        self._wants_polar = False
        self._swept: object = None

    def polar_key(self, design: OutlineDesign) -> object:
        """What a polar depends on."""
        return self.model, design.shape, design.inputs | {ANGLE: 0.0}

    def want_polar(self, wanted: bool) -> None:
        """It is computed only while it is seen."""
        self._wants_polar = wanted
        self._sweep()

    def refresh(self) -> None:
        super().refresh()
        self._sweep()

    def _sweep(self) -> None:
        model, design = self.model, self.design
        if not self._wants_polar or self._swept == self.polar_key(design):
            return
        self._swept = self.polar_key(design)

        def sweep(ticket: Ticket) -> Iterator[Polar]:
            yield polar(model, cast(Section, design.shape), design.inputs)

        def take(found: Polar) -> None:
            self.polar = found, design
            self.polar_changed.emit()

        self.sweeping.submit(sweep, take, brief=True)

    def open_shape(self, path: Path) -> None:
        self.open_measured(path) if is_surface_data(path) else super().open_shape(path)

    def open_measured(self, path: Path) -> None:
        """Lay surface data over the plot. A file that holds its whole design brings that too."""
        window = cast(Window, tuple(map(tuple, self.design.shape.bounds)))

        def take(found: tuple[list[Measured], Section | None]) -> None:
            self.measured, section = found
            self.measured_shape = section
            self.complained.emit("")
            if section:
                given = {
                    k: v for k, v in self.measured[0].inputs.items() if k in self.design.inputs
                }
                inputs = self.problem.checked_inputs(self.design.inputs | given)
                self._replace(self._editable(path.name, section, inputs))
            self.measured_changed.emit()

        self.opening.submit(partial(_read_measured, path, window), take)

    def clear_measured(self) -> None:
        self.measured = []
        self.measured_changed.emit()


def _read_measured(
    path: Path, window: Window, ticket: Ticket
) -> Iterator[tuple[list[Measured], Section | None]]:
    found = read_measured(path)
    ring = found[0].ring
    yield found, None if ring is None else fitted(ring, window)
