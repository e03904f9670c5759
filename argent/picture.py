"""A result as a figure, drawn without a display."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Curve

from argent.answer import Result
from argent.arrays import Floats
from argent.colours import Scale, spread_outwards
from argent.geometry.outline import Outline
from argent.grid import Grid

_PIXELS = 1024  # a panel shows no more along a side
_EXTEND = {
    (False, False): "neither",
    (True, False): "min",
    (False, True): "max",
    (True, True): "both",
}


def write_picture(result: Result, path: Path) -> None:
    answer, problem = result.answer, result.answer.problem
    figure = Figure((4.4 * len(problem.fields), 4.4), layout="constrained")
    panels = figure.subplots(1, len(problem.fields), squeeze=False)[0]
    for axes, field in zip(panels, problem.fields, strict=True):
        values = result.fields[field.name]
        scale = Scale.fitted([values], field.signed, field.clip)
        _draw(axes, result, values, scale)
        bar = ScalarMappable(Normalize(scale.low, scale.high), scale.colours)
        figure.colorbar(bar, ax=axes, label=field.title, extend=_EXTEND[scale.clipped], shrink=0.8)
        axes.set(
            aspect="equal", xlabel=f"x [{problem.length_unit}]", ylabel=f"y [{problem.length_unit}]"
        )
    settings = [
        f"{name} = {value:g}" for name, value in answer.inputs.items() if isinstance(value, float)
    ]
    title, low = ", ".join([problem.title, *settings]), answer.trust.level == "low"
    warning = f"\nLow trust. {answer.trust.reasons[0]}" if low else ""
    figure.suptitle(title + warning, color="firebrick" if low else "black")
    figure.savefig(path, dpi=130, format="png")


def _draw(axes: Axes, result: Result, values: Floats, scale: Scale) -> None:
    outline, where = result.answer.shape, result.where
    assert isinstance(outline, Outline)
    rings = (Curve(np.vstack([ring, ring[:1]]), closed=True) for ring in outline.rings)
    walls = axes.add_patch(PathPatch(Curve.make_compound_path(*rings), fill=False, zorder=2))
    if isinstance(where, Grid):
        step = -(-max(where.counts) // _PIXELS)
        image = scale.paint(values.reshape(where.shape)[::step, ::step])
        spread_outwards(image)
        x, y = (axis[::step] for axis in where.axes)
        axes.pcolormesh(x, y, image / 255, shading="nearest", clip_path=walls)
    else:
        step = -(-len(where) // 100_000)
        x, y = where[::step].T
        axes.scatter(x, y, c=scale.paint(values[::step]) / 255, s=8, linewidths=0)
    axes.use_sticky_edges = False
    axes.autoscale_view()
