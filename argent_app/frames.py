"""Everything that the view shows of one design, computed away from the GUI thread."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from argent.answer import DEFAULT_RESOLUTION, Answer, Result, compare
from argent.arrays import Floats
from argent.colours import Scale
from argent.grid import Grid
from argent.picture import Panel, panel_of
from argent.problems.description import Variable
from argent.surrogate import Surrogate
from argent_app import overlays
from argent_app.design import Design
from argent_app.display import Display, ErrorKind, Kind, values_of, variables

PREVIEW_RESOLUTION = 56
#: A relative error is a share of the local reference value, or of this much of the reference's
#: root mean square where that is larger. Otherwise every zero crossing would be infinite.
RELATIVE_FLOOR = 0.1
_LINE_POINTS, _CONTOURS = 400, 16
Progress = Callable[[float], None]


class Profile(NamedTuple):
    """The shown field along the line plot's line."""

    points: Floats
    prediction: Floats
    reference: Floats | None


@dataclass(frozen=True, eq=False)
class Frame:
    """A preview is coarse, and has no quantities, errors or profile."""

    design: Design
    display: Display
    answer: Answer
    truth: Answer | None
    grid: Grid
    panels: dict[Kind, Panel]
    triangles: Floats
    preview: bool
    #: How many of the grid's points lie in the domain, and what the model took to give them.
    count: int
    seconds: float
    profile: Profile | None = None
    errors: dict[str, dict[str, float]] | None = None

    @property
    def shown(self) -> Answer:
        """The answer whose trust belongs on the picture."""
        return self.truth if self.truth and self.display.mode == "reference" else self.answer


class Painter:
    """Makes frames with one model, and keeps enough that a change of colours computes nothing."""

    def __init__(self, model: Surrogate) -> None:
        self.model, self.problem = model, model.problem
        self._encoded = lru_cache(1)(self._encode)
        self._last: Answer | None = None
        self._compared = lru_cache(1)(compare)
        self._results: dict[Kind, tuple[Result, float]] = {}

    def preview(self, design: Design, display: Display) -> Frame:
        return self._frame(design, display, None, PREVIEW_RESOLUTION, lambda fraction: None, True)

    def frames(
        self, design: Design, display: Display, truth: Answer | None, progress: Progress
    ) -> Iterator[Frame]:
        """The finished frame, after one at the default resolution if it will take long."""
        answer = self._encoded(design, False)[0]
        wanted = display.grid(design.shape.bounds, display.resolution)
        slow = display.resolution > 2 * DEFAULT_RESOLUTION and not all(
            self._has(kind, source, wanted)
            for kind, source in self._sources(display, answer, truth).items()
        )
        for resolution in [DEFAULT_RESOLUTION] * slow + [display.resolution]:
            frame = self._frame(design, display, truth, resolution, progress, False)
            for source in filter(None, (answer, truth)):
                _ = source.quantities  # cached, so that the GUI thread need not compute them
            errors = self._compared(answer, truth) if truth else None
            yield replace(frame, profile=self._profile(frame), errors=errors)

    def _encode(self, design: Design, preview: bool) -> tuple[Answer, float]:
        started = time.perf_counter()
        self._last = self.model.encode(design.shape, design.inputs, self._last if preview else None)
        return self._last, time.perf_counter() - started

    @staticmethod
    def _sources(display: Display, answer: Answer, truth: Answer | None) -> dict[Kind, Answer]:
        if truth and display.mode != "prediction":
            return {"prediction": answer, "reference": truth}
        return {"prediction": answer}

    def _has(self, kind: Kind, source: Answer, grid: Grid) -> bool:
        kept = self._results.get(kind)
        return bool(kept and kept[0].answer is source and kept[0].where == grid)

    def _frame(
        self,
        design: Design,
        display: Display,
        truth: Answer | None,
        resolution: int,
        progress: Progress,
        preview: bool,
    ) -> Frame:
        answer, encoding = self._encoded(design, preview)
        grid = display.grid(design.shape.bounds, resolution)
        sources = self._sources(display, answer, truth)
        if truth is None:
            self._results.pop("reference", None)
        for number, (kind, source) in enumerate(sources.items()):
            if not self._has(kind, source, grid):
                self._results.pop(kind, None)  # frees its memory first
                started = time.perf_counter()

                def report(fraction: float, done: int = number) -> None:
                    progress((done + fraction) / len(sources))

                self._results[kind] = source.at(grid, report), time.perf_counter() - started
        results = {kind: self._results[kind][0] for kind in sources}
        count = int(np.isfinite(next(iter(results["prediction"].fields.values()))).sum())
        seconds = encoding + self._results["prediction"][1]
        panels = self._panels(display, grid, results)
        triangles = design.shape.triangles
        return Frame(
            design, display, answer, truth, grid, panels, triangles, preview, count, seconds
        )

    def _panels(
        self, display: Display, grid: Grid, results: dict[Kind, Result]
    ) -> dict[Kind, Panel]:
        variable = variables(self.problem)[display.field]
        values = {k: values_of(self.problem, r.fields, display.field) for k, r in results.items()}
        shared = Scale.fitted(list(values.values()), variable.signed, display.clip)
        panels: dict[Kind, Panel] = {}
        for kind in display.kinds:
            if kind in results:
                velocity = [results[kind].fields[name] for name in self.problem.velocity]
                panels[kind] = _panel(display, grid, values[kind], shared, variable.title, velocity)
            elif kind == "error" and "reference" in results:
                truth, relative = results["reference"].answer, display.error == "relative"
                size = _root_mean_square(truth, display.field) if relative else 0.0
                error = error_of(values["prediction"], values["reference"], display.error, size)
                scale = Scale.fitted(
                    [error], display.error == "signed", display.error_clip, "magma"
                )
                title = _error_title(variable, display.error)
                panels[kind] = _panel(display, grid, error, scale, title, [])
        return panels

    def _profile(self, frame: Frame) -> Profile:
        start, end = frame.display.line_ends(frame.design.shape.bounds)
        points = np.linspace(start, end, _LINE_POINTS)

        def along(answer: Answer) -> Floats:
            return values_of(self.problem, answer.at(points).fields, frame.display.field)

        return Profile(points, along(frame.answer), along(frame.truth) if frame.truth else None)


def error_of(predicted: Floats, reference: Floats, kind: ErrorKind, size: float) -> Floats:
    """`size` is the reference's root mean square. A relative error is in percent."""
    error = predicted - reference
    if kind == "signed":
        return error
    np.abs(error, out=error)
    if kind == "relative":
        error *= 100 / np.maximum(np.abs(reference), RELATIVE_FLOOR * size)
    return error


def _root_mean_square(answer: Answer, name: str) -> float:
    fields = answer.at(answer.shape.sample(2048, np.random.default_rng(0))).fields
    return float(np.sqrt(np.nanmean(values_of(answer.problem, fields, name) ** 2)))


def _error_title(variable: Variable, kind: ErrorKind) -> str:
    labels = {
        "absolute": "Absolute error",
        "signed": "Model − solver",
        "relative": "Relative error",
    }
    return replace(
        variable, label=labels[kind], unit="%" if kind == "relative" else variable.unit
    ).title


def _panel(
    display: Display, grid: Grid, values: Floats, scale: Scale, title: str, velocity: list[Floats]
) -> Panel:
    ink = (255, 255, 255) if scale.low >= 0 else (20, 20, 20)
    lines = []
    if display.contours:
        levels = np.linspace(scale.low, scale.high, _CONTOURS + 1)
        levels = (levels[1:] + levels[:-1]) / 2  # never zero, which would trace noise on the walls
        colour = (255, 170, 170) if scale.colours == "viridis" else (130, 130, 130)
        lines.append((overlays.contours(grid, values, levels), (*colour, 220)))
    if velocity and display.streamlines:
        lines.append((overlays.streamlines(grid, *velocity), (*ink, 150)))
    if velocity and display.arrows:
        lines.append((overlays.arrows(grid, *velocity), (*ink, 255)))
    return panel_of(title, scale, grid, values)._replace(lines=lines)
