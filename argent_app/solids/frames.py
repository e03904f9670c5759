"""Everything that the view shows of one part, computed away from the GUI thread."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from argent import problems
from argent.answer import Answer
from argent.arrays import Floats
from argent.colours import Scale
from argent.comparison import errors_at, on_mesh_of, truth_points
from argent.design import Design
from argent.geometry.solid import Solid
from argent.geometry.surface import Surface
from argent.problems.description import HotSpot
from argent.structure import hot_spots, reactions
from argent.surrogate import Surrogate
from argent_app.display import Kind, variables
from argent_app.frames import Frame, error_key, error_of, own_key
from argent_app.solids.design import SolidDesign, SolidDisplay
from argent_app.solids.posing import posed_like
from argent_app.solids.skin import Skin, plane_of, section

YIELDING = (255, 0, 170, 255)
_STRESS = "von_mises"
_SHARED = 1e-3  # of a part's size
Progress = Callable[[float], None]


class Panel(NamedTuple):
    title: str
    scale: Scale
    #: The skin as it is drawn, which may be deformed, and its vertices at rest.
    surface: Surface
    at_rest: Floats
    colours: NDArray[np.uint8]  # (vertex, RGBA)
    yields: bool = False

    def point_on(self, start: Floats, direction: Floats) -> Floats | None:
        """The point of the part at rest that a ray meets."""
        (distance,), (face,) = self.surface.first_hits(start, direction[None])
        if face < 0:
            return None
        (shares,) = self.surface.shares_at((start + distance * direction)[None], np.array([face]))
        return np.asarray(shares @ self.at_rest[self.surface.faces[face]])


@dataclass(frozen=True, eq=False, kw_only=True)
class SolidFrame(Frame):
    design: SolidDesign
    display: SolidDisplay
    panels: dict[Kind, Panel]
    #: The force and the moment (2, 3) of each load that is shown.
    loads: list[Floats]
    #: The section's normal, towards the side that is gone, and its level along it.
    plane: tuple[Floats, float] | None
    #: The model's, and the solver's if it has run. Each comes with its load's name.
    spots: dict[Kind, list[tuple[str, HotSpot]]] = field(default_factory=dict)
    reactions: dict[str, Floats] = field(default_factory=dict)


class Painter:
    """Makes frames with one model. It keeps the unit loads, so a change of load is arithmetic."""

    def __init__(self, model: Surrogate) -> None:
        self.model, self.problem = model, model.problem
        self._answer: Answer | None = None
        self._seconds = 0.0
        self._lattice = lru_cache(2)(Solid.lattice)
        code = self._code = problems.solid_results(self.problem)
        self._clear = lru_cache(2)(lambda solid, skin: code.clear_of_supports(solid, skin.vertices))
        self._on_mesh = lru_cache(1)(on_mesh_of)
        self._error_map = lru_cache(1)(Answer.error_map)
        self._beside: tuple[Design, Answer] | None = None
        #: By kind: the whole skin, and the one that is cut, each with what it was made from.
        self._skins: dict[tuple[Kind, bool], tuple[object, Skin]] = {}
        self._at_vertices: tuple[object, Floats] | None = None

    def frames(
        self,
        design: SolidDesign,
        display: SolidDisplay,
        truth: Answer | None,
        sliding: bool,
        progress: Callable[[float, str], None],
        other: Design | None = None,
    ) -> Iterator[SolidFrame]:
        """The bare part if the model must run, then the fields, then the figures with them.

        While a slider or a click is still changing the part, the model waits.
        """
        cases = self.problem.cases(design.inputs, design.shape.axes, design.envelope).values()
        where = display.section, display.position, display.flipped
        frame = SolidFrame(
            design=design, display=display, answer=None, truth=truth, panels={}, preview=True,
            count=0, seconds=0.0, loads=[self._code.load(c) for c in cases if self.problem.loads],
            plane=None if where[0] is None else plane_of(design.shape, where[0], *where[1:]),
        )  # fmt: skip
        kept = self._answer
        answer = kept and kept.shape is design.shape and kept.under(design.inputs, design.envelope)
        if (fresh := not answer) or display.picking:
            # Under another input the same part keeps its colours until the new ones come.
            if display.picking or not (kept and kept.shape is design.shape and not design.held):
                yield frame
            if design.lacks or display.picking or (sliding and design.held):
                return
            progress(0.05, "Predicting")
            started = time.perf_counter()
            self._answer = None
            self._skins.clear()
            answer = self.model.encode(design.shape, design.inputs)
            answer = answer.enveloped() if design.envelope else answer
            self._seconds = time.perf_counter() - started
        assert answer
        self._answer = answer

        started = time.perf_counter()
        sources: dict[Kind, Answer] = {"prediction": answer}
        derived = tuple(v.name for v in self.problem.derived if v.name == display.field)
        if display.mode == "estimate" and (error_map := self._error_map(answer, derived)):
            sources["estimate"] = error_map
        if other:
            sources["other"] = self._other(other, design.shape, progress)
            frame = replace(frame, other=other, other_answer=sources["other"])
        if truth and display.needs_reference:
            sources["reference"] = truth
            if truth.source and "error" in display.kinds:  # the prediction, as that mesh holds it
                sources["error"] = self._on_mesh(truth, answer)
        skins = {
            kind: self._skin(kind, source, frame, lambda share: progress(0.6 + 0.4 * share, ""))
            for kind, source in sources.items()
        }
        panels = self._panels(display, sources, skins)
        seconds = time.perf_counter() - started + self._seconds * fresh
        count = len(skins["prediction"].targets)
        frame = replace(frame, answer=answer, panels=panels, count=count, seconds=seconds)
        if fresh:
            yield frame
        sources = {"prediction": answer, "reference": truth} if truth else {"prediction": answer}
        for source in sources.values():
            progress(1.0, "")
            _ = source.quantities, source.nearest()  # cached, for the GUI thread
        frame = replace(
            frame,
            preview=False,
            spots={kind: hot_spots(source) for kind, source in sources.items()},
            reactions=reactions(truth) if truth else {},
            errors=self._errors(answer, truth) if truth else None,
        )
        yield frame if fresh else replace(frame, seconds=time.perf_counter() - started)

    def _other(self, other: Design, part: Solid, progress: Callable[[float, str], None]) -> Answer:
        posed, kept = posed_like(self.problem, other, part), self._beside
        vertices = cast(Solid, posed.shape).surface.vertices
        if not (kept and kept[0] is other) or not np.array_equal(
            cast(Solid, kept[1].shape).surface.vertices, vertices
        ):
            progress(0.3, f"Predicting {other.name}")
            kept = self._beside = other, self.model.encode(posed.shape, posed.given(self.problem))
        return kept[1]

    def _skin(self, kind: Kind, source: Answer, frame: SolidFrame, progress: Progress) -> Skin:
        solid, resolution, plane = frame.design.shape, frame.display.resolution, frame.plane
        sampler = source.targets
        if kind == "other" and frame.display.mode == "beside":
            solid = cast(Solid, source.shape)
        elif kind == "other":
            sampler = partial(_within, source)

        def kept(cut: bool, made_of: object, make: Callable[[], Skin]) -> Skin:
            if self._skins.get((kind, cut), [None])[0] != made_of:
                self._skins.pop((kind, cut), None)  # frees its memory first
                self._skins[kind, cut] = made_of, make()
            return self._skins[kind, cut][1]

        made_of = source.targets, solid, resolution
        whole = kept(
            False,
            made_of,
            lambda: Skin.of(self._lattice(solid, resolution), sampler, progress),
        )
        if plane is None:
            return whole

        def cut() -> Skin:
            face = section(solid, *plane, resolution)
            return whole.cut(*plane, Skin.of(face, sampler, progress) if face else None)

        return kept(True, (made_of, *plane[0], plane[1]), cut)

    def _panels(
        self, display: SolidDisplay, sources: dict[Kind, Answer], skins: dict[Kind, Skin]
    ) -> dict[Kind, Panel]:
        variable = variables(self.problem)[display.field]
        derived = [variable.name] * (variable in self.problem.derived)
        fields = {
            kind: source.fields_of(
                np.nan_to_num(skins[kind].targets) if kind == "other" else skins[kind].targets,
                derived * (kind != "estimate"),
            )
            for kind, source in sources.items()
        }
        values = {kind: found[variable.name] for kind, found in fields.items()}
        ours = values.pop("error", values["prediction"])
        apart = values.pop("estimate", None)
        if display.mode == "difference" and "other" in values:
            apart = np.where(np.isnan(skins["other"].targets[:, 0]), np.nan, ours - values["other"])
        shared = Scale.of(variable, list(values.values()), display.clip)
        panels: dict[Kind, Panel] = {}
        for kind in (kind for kind in display.kinds if kind == "prediction" or len(sources) > 1):
            source: Kind = (
                "reference" if kind == "error" else kind if kind in values else "prediction"
            )
            surface = at_rest = skins[source].surface
            if display.deformed and not sources[source].envelope:
                moved = np.nan_to_num([fields[source][f"u{axis}"] for axis in "xyz"]).T
                surface = Surface(surface.vertices + display.magnification * moved, surface.faces)
            if apart is not None:
                title, scale = own_key(kind, apart, variable, display)
                colours = np.where(np.isnan(apart)[:, None], np.uint8(150), scale.paint(apart))
                panels[kind] = Panel(title, scale, surface, at_rest.vertices, colours)
                continue
            if kind == "error":
                size = float(np.sqrt(np.mean(values["reference"] ** 2)))
                error = error_of(ours, values["reference"], display.error, size)
                title, scale = error_key(error, variable, display)
                panels[kind] = Panel(title, scale, surface, at_rest.vertices, scale.paint(error))
                continue
            colours = shared.paint(values[kind])
            beyond = np.zeros(len(colours), bool)
            if display.yielding and self.problem.loads:
                beyond = fields[kind][_STRESS] > self._code.strength(sources[kind].inputs)
            if beyond.any():
                beyond &= self._clear(cast(Solid, sources[kind].shape), at_rest)
            colours[beyond] = YIELDING
            panels[kind] = Panel(
                variable.title, shared, surface, at_rest.vertices, colours, bool(beyond.any())
            )
        return panels

    def _errors(self, answer: Answer, truth: Answer) -> dict[str, dict[str, float]]:
        made_of = answer.targets, truth.targets
        if not self._at_vertices or self._at_vertices[0] != made_of:
            self._at_vertices = made_of, answer.targets(truth_points(truth))
        return errors_at(answer, self._at_vertices[1], truth)


def _within(answer: Answer, points: Floats) -> Floats:
    """Its targets, and NaN where its part is not. Like faces differ by their triangles."""
    solid = cast(Solid, answer.shape)
    inside = solid.signed_distance(points) < _SHARED * solid.size
    return np.where(inside[:, None], answer.targets(points), np.nan)
