"""Fields as images, and as a figure drawn without a display."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from argent.answer import Answer, Result
from argent.arrays import Floats, Integers, around
from argent.colours import Scale, spread_outwards
from argent.geometry.outline import Outline
from argent.grid import Grid
from argent.problems.description import Problem

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PIXELS = 2048  # an image has no more along a side
_MARGIN = 4
_NOT_EVALUATED = np.array([150, 150, 150, 255], dtype=np.uint8)


class Lines(NamedTuple):
    """Polyline i is `points[offsets[i]:offsets[i + 1]]`."""

    points: Floats
    offsets: Integers


class Panel(NamedTuple):
    """An image that covers the domain, to be cut off at its walls."""

    title: str
    scale: Scale
    image: NDArray[np.uint8]  # (y, x, RGBA)
    extent: Floats  # the image's lowest and highest corner
    #: What is drawn on top, each with its RGBA colour.
    lines: Sequence[tuple[Lines, tuple[int, int, int, int]]] = ()


def panel_of(title: str, scale: Scale, grid: Grid, values: Floats) -> Panel:
    stride = -(-max(grid.counts) // _PIXELS)
    image = scale.paint(values.reshape(grid.shape)[::stride, ::stride])
    # The margin takes the colours beside it, but for its rim, which shows where the grid ends.
    image = np.pad(image, ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)))
    spread_outwards(image, _MARGIN - 1)
    packed = image.view(np.uint32)
    packed[packed == 0] = _NOT_EVALUATED.view(np.uint32)
    pixel = np.subtract(grid.high, grid.low) / np.subtract(grid.counts, 1) * stride
    low = grid.low - (_MARGIN + 0.5) * pixel
    return Panel(title, scale, image, np.array([low, low + pixel * image.shape[1::-1]]))


def write_result(result: Result, path: Path | IO[bytes]) -> None:
    """A panel for each field."""
    answer, where = result.answer, result.where
    seen = np.array([where.low, where.high]) if isinstance(where, Grid) else None
    whole = seen is None or np.array_equal(seen, answer.shape.bounds)
    figure = Sheet(answer, len(answer.problem.fields), None if whole else seen)
    for axes, field in zip(figure.panels, answer.problem.fields, strict=True):
        values = result.fields[field.name]
        scale = Scale.of(field, [values], field.clip)
        if isinstance(where, Grid):
            figure.draw(axes, panel_of(field.title, scale, where, values))
        else:
            step = -(-len(where) // 100_000)
            x, y = where[::step].T
            axes.scatter(x, y, c=scale.paint(values[::step]) / 255, s=8, linewidths=0)
            figure.add_key(axes, field.title, scale)
    figure.save(path)


class Sheet:
    """A row of panels, or a column of wide ones, under the inputs and any doubt of the answer."""

    def __init__(
        self,
        answer: Answer,
        count: int,
        bounds: Floats | None = None,
        outlines: Sequence[Outline] = (),
    ) -> None:
        """Each panel has its own of `outlines`, or else the answer's."""
        # Imported on use, for it would add a quarter of a second to the app's launch.
        from matplotlib.figure import Figure

        problem, trust = answer.problem, answer.trust
        width, height = np.ptp(answer.shape.bounds if bounds is None else bounds, axis=0)[:2]
        wide = problem.dimension == 2 and width > 1.6 * height
        size = (9, 0.8 + count * (0.5 + 7 * height / width)) if wide else (1.5 + 4.5 * count, 5.6)
        self.figure = Figure(size, layout="constrained")
        self._key_side = "right" if wide else "bottom"
        layout = (count, 1) if wide else (1, count)
        self.panels: list[Axes] = list(self.figure.subplots(*layout, squeeze=False).flat)
        if isinstance(answer.shape, Outline):
            self._frame(outlines or [answer.shape] * count, problem, bounds)
        doubt = f"\n{trust.level.capitalize()} trust. {trust.reasons[0]}" * (trust.level != "high")
        colour = "firebrick" if trust.level == "low" else "black"
        title = ", ".join(filter(None, (problem.title, answer.caption)))
        if problem.sections and not answer.direct:
            title += "\n" + ", ".join(
                f"{q.label} {answer.quantities[q.name]:.4g}" for q in problem.quantities
            )
        self.figure.suptitle(title + doubt, color=colour, wrap=True, parse_math=False)

    def _frame(self, outlines: Sequence[Outline], problem: Problem, bounds: Floats | None) -> None:
        from matplotlib.patches import PathPatch
        from matplotlib.path import Path as Curve

        whole = around([outline.bounds for outline in outlines])
        margin = 0.03 * np.ptp(whole, axis=0).max() * np.array([[-1], [1]])
        x_limits, y_limits = (whole + margin if bounds is None else bounds).T
        self._walls = {}
        for axes, outline in zip(self.panels, outlines, strict=True):
            closed = (Curve(np.vstack([ring, ring[:1]]), closed=True) for ring in outline.rings)
            self._walls[axes] = Curve.make_compound_path(*closed)
            axes.add_patch(PathPatch(self._walls[axes], fill=False, zorder=3))
            x_title, y_title = (f"{axis} [{problem.length_unit}]" for axis in problem.axes)
            axes.set(aspect="equal", xlim=x_limits, ylim=y_limits, xlabel=x_title, ylabel=y_title)
            axes.locator_params(nbins=6)

    def draw(self, axes: "Axes", panel: Panel) -> None:
        (left, bottom), (right, top) = panel.extent
        image = axes.imshow(
            panel.image, origin="lower", extent=(left, right, bottom, top), interpolation="bilinear"
        )
        image.set_clip_path(self._walls[axes], axes.transData)
        for lines, colour in panel.lines:
            x, y = np.insert(lines.points, lines.offsets[1:-1], np.nan, axis=0).T
            axes.plot(x, y, color=np.divide(colour, 255), linewidth=0.7)
        self.add_key(axes, panel.title, panel.scale)

    def add_key(self, axes: "Axes", title: str, scale: Scale) -> None:
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import Normalize

        extend = (("neither", "max"), ("min", "both"))[scale.clipped[0]][scale.clipped[1]]
        key = ScalarMappable(Normalize(scale.low, scale.high), scale.colours)
        bar = self.figure.colorbar(
            key, ax=axes, label=title, extend=extend, location=self._key_side, shrink=0.8
        )
        bar.ax.locator_params(nbins=4)

    def save(self, path: Path | IO[bytes]) -> None:
        self.figure.savefig(path, dpi=170, format="png")
