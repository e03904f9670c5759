"""Everything that the view shows of one design, computed away from the GUI thread."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np

from argent.answer import DEFAULT_RESOLUTION, Answer, Result
from argent.arrays import Floats
from argent.colours import Scale
from argent.comparison import compare, on_mesh_of
from argent.design import Design
from argent.geometry.outline import Outline
from argent.grid import Grid
from argent.picture import Panel, panel_of
from argent.surrogate import Surrogate
from argent_app.display import Kind, values_of, variables
from argent_app.frames import Frame, error_key, error_of, own_key
from argent_app.outlines import overlays
from argent_app.outlines.design import OutlineDesign, OutlineDisplay

PREVIEW_RESOLUTION = 56
_LINE_POINTS, _CONTOURS = 400, 16
Progress = Callable[[float], None]


class Profile(NamedTuple):
    """The shown field along the line plot's line."""

    points: Floats
    prediction: Floats
    reference: Floats | None


@dataclass(frozen=True, eq=False, kw_only=True)
class OutlineFrame(Frame):
    """A preview is coarse, and has no profile."""

    design: OutlineDesign
    display: OutlineDisplay
    answer: Answer
    panels: dict[Kind, Panel]
    grid: Grid
    profile: Profile | None = None
    #: What a kind of problem plots beside the field, for the model and for the solver.
    curves: dict[Kind, Any] = field(default_factory=dict)

    def outline_of(self, kind: Kind) -> Outline:
        return cast(Outline, self.design_of(kind).shape)


class Painter:
    """Makes frames with one model, and keeps enough that a change of colours computes nothing."""

    def __init__(self, model: Surrogate) -> None:
        self.model, self.problem = model, model.problem
        self._encoded = lru_cache(1)(self._encode)
        self._last: Answer | None = None
        self._on_mesh = lru_cache(1)(on_mesh_of)
        self._compared = lru_cache(1)(compare)
        self._error_map = lru_cache(1)(Answer.error_map)
        self._other = lru_cache(1)(lambda other: model.encode(other.shape, other.inputs))
        self._results: dict[Kind, tuple[Result, float]] = {}

    def preview(
        self, design: OutlineDesign, display: OutlineDisplay, other: Design | None = None
    ) -> OutlineFrame:
        return self._frame(design, display, None, other, PREVIEW_RESOLUTION, lambda _: None, True)

    def frames(
        self,
        design: OutlineDesign,
        display: OutlineDisplay,
        truth: Answer | None,
        progress: Progress,
        other: Design | None = None,
    ) -> Iterator[OutlineFrame]:
        """The finished frame, after one at the default resolution if it will take long."""
        answer = self._encoded(design, False)[0]
        slow = display.resolution > 2 * DEFAULT_RESOLUTION and not all(
            self._has(kind, source, _grid(display, answer, source, display.resolution))
            for kind, source in self._sources(display, answer, truth, other).items()
        )
        for resolution in [DEFAULT_RESOLUTION] * slow + [display.resolution]:
            frame = self._frame(design, display, truth, other, resolution, progress, False)
            for source in filter(None, (answer, truth)):
                # All are cached, so that the GUI thread need not compute them.
                _ = source.quantities, source.per_obstacle, source.nearest()
            errors = self._compared(answer, truth) if truth else None
            yield replace(frame, profile=self._profile(frame), errors=errors)

    def _encode(self, design: OutlineDesign, preview: bool) -> tuple[Answer, float]:
        started = time.perf_counter()
        self._last = self.model.encode(design.shape, design.inputs, self._last if preview else None)
        return self._last, time.perf_counter() - started

    def _sources(
        self, display: OutlineDisplay, answer: Answer, truth: Answer | None, other: Design | None
    ) -> dict[Kind, Answer]:
        """What each panel reads. "error" is the prediction as a file's own mesh holds it."""
        sources: dict[Kind, Answer] = {"prediction": answer}
        if display.mode == "estimate" and (error_map := self._error_map(answer)):
            sources["estimate"] = error_map
        if other:
            sources["other"] = self._other(other)
        if truth and display.needs_reference:
            sources["reference"] = truth
            if truth.source and "error" in display.kinds:
                sources["error"] = self._on_mesh(truth, answer)
        return sources

    def _has(self, kind: Kind, source: Answer, grid: Grid) -> bool:
        kept = self._results.get(kind)
        return bool(kept and kept[0].answer is source and kept[0].where == grid)

    def _frame(
        self,
        design: OutlineDesign,
        display: OutlineDisplay,
        truth: Answer | None,
        other: Design | None,
        resolution: int,
        progress: Progress,
        preview: bool,
    ) -> OutlineFrame:
        answer, encoding = self._encoded(design, preview)
        grid = display.grid(design.shape, resolution)
        sources = self._sources(display, answer, truth, other)
        wanted = {*sources, *("reference", "error") * bool(truth)}
        self._results = {kind: kept for kind, kept in self._results.items() if kind in wanted}
        for number, (kind, source) in enumerate(sources.items()):
            _ = cast(Outline, source.shape).triangles  # cached, for the GUI thread
            if not self._has(kind, source, own := _grid(display, answer, source, resolution)):
                self._results.pop(kind, None)  # frees its memory first
                started = time.perf_counter()

                def report(fraction: float, done: int = number) -> None:
                    progress((done + fraction) / len(sources))

                self._results[kind] = source.at(own, report), time.perf_counter() - started
        results = {kind: self._results[kind][0] for kind in sources}
        count = int(np.isfinite(next(iter(results["prediction"].fields.values()))).sum())
        seconds = encoding + self._results["prediction"][1]
        panels = self._panels(display, grid, results)
        return OutlineFrame(
            design=design,
            display=display,
            answer=answer,
            truth=truth,
            panels=panels,
            preview=preview,
            count=count,
            seconds=seconds,
            grid=grid,
            other=other,
            other_answer=sources.get("other"),
            curves=self._curves(display, answer, truth),
        )

    def _curves(self, display: Any, answer: Answer, truth: Answer | None) -> dict[Kind, Any]:
        return {}

    def _panels(
        self, display: OutlineDisplay, grid: Grid, results: dict[Kind, Result]
    ) -> dict[Kind, Panel]:
        variable = variables(self.problem)[display.field]
        values = {k: values_of(self.problem, r.fields, display.field) for k, r in results.items()}
        ours = values.pop("error", values["prediction"])
        apart = values.pop("estimate", None)
        if display.mode == "difference" and "other" in values:
            apart = ours - values["other"]
        shared = Scale.of(variable, list(values.values()), display.clip)
        panels: dict[Kind, Panel] = {}
        for kind in display.kinds:
            if kind in values:
                velocity = [results[kind].fields[name] for name in self.problem.velocity]
                velocity = velocity if all(np.isfinite(v).any() for v in velocity) else []
                own = cast(Grid, results[kind].where)
                panels[kind] = _panel(display, own, values[kind], shared, variable.title, velocity)
            elif apart is not None:
                title, scale = own_key(kind, apart, variable, display)
                panels[kind] = _panel(display, grid, apart, scale, title, [])
            elif kind == "error" and "reference" in results:
                truth, relative = results["reference"].answer, display.error == "relative"
                size = _root_mean_square(truth, display.field) if relative else 0.0
                error = error_of(ours, values["reference"], display.error, size)
                title, scale = error_key(error, variable, display)
                panels[kind] = _panel(display, grid, error, scale, title, [])
        return panels

    def _profile(self, frame: OutlineFrame) -> Profile:
        start, end = frame.display.line_ends(frame.design.shape.subject)
        points = np.linspace(start, end, _LINE_POINTS)

        def along(answer: Answer) -> Floats:
            return values_of(self.problem, answer.at(points).fields, frame.display.field)

        return Profile(points, along(frame.answer), along(frame.truth) if frame.truth else None)


def _grid(display: OutlineDisplay, answer: Answer, source: Answer, resolution: int) -> Grid:
    """What is taken from the prediction needs its points."""
    over = source if display.mode == "beside" else answer
    return display.grid(cast(Outline, over.shape), resolution)


def _root_mean_square(answer: Answer, name: str) -> float:
    fields = answer.at(answer.shape.sample(2048, np.random.default_rng(0))).fields
    return float(np.sqrt(np.nanmean(values_of(answer.problem, fields, name) ** 2)))


def _panel(
    display: OutlineDisplay,
    grid: Grid,
    values: Floats,
    scale: Scale,
    title: str,
    velocity: list[Floats],
) -> Panel:
    ink = (255, 255, 255) if scale.colours != "RdBu_r" else (20, 20, 20)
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
