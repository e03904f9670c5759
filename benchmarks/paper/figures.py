"""Figures 5, 8, 11 and 14. Each is written as a picture, and gives its numbers as a table."""

from pathlib import Path

import numpy as np
import shapely
from matplotlib.figure import Figure

from argent.airfoils.section import Section
from argent.arrays import Floats
from argent.card import table
from argent.checkpoint import Checkpoint
from argent.errors import InputError, SolverError
from argent.problems.cavity import PROBLEM as CAVITY_PROBLEM
from argent.problems.cavity.lid import under_lid
from argent.solver_process import SolverProcess
from benchmarks.paper.bench import FAST, MODELS, Bench
from benchmarks.paper.samples import Sample, mean_errors, relative, samples
from benchmarks.paper.tables import CAVITY, CURVED, LAMINAR, RODS, TURBULENT, beside

_POWERS = (-1.0, -0.5, -0.25, 0.0, 0.25, 0.5, 1.0, 2.0)
_DRAWN = 1000


def figure5(bench: Bench) -> str:
    """Laminar airfoil: relative L2 error of p × 1000, as the queries crowd to the wall (λ > 0)."""
    return _sampling(bench, bench.data(LAMINAR)[0], bench.folder / "figure5.png", 1000)


def figure8(bench: Bench) -> str:
    """Turbulent airfoil: relative L2 error of p in %, as the queries crowd to the wall (λ > 0)."""
    return _sampling(bench, bench.data(TURBULENT)[0], bench.folder / "figure8.png", 100)


def figure11(bench: Bench) -> str:
    """A half circle at Re 924, after training on trapezoids: relative L2 error in %."""
    if len(bench.given) == 2:  # the authors' half circles are a data set of their own
        data, unseen = bench.given[0], list(samples(bench.given[1]))
    else:
        (data,) = bench.data(CAVITY)
        if next(samples(data)).problem.origin:
            raise InputError("give a second data set, which holds the unseen shapes.")
        unseen = [_half_circle()]
    return _unseen(bench, data, unseen, bench.folder / "figure11.png")


def figure14(bench: Bench) -> str:
    """Three rods between curved walls, after training on straight ones: relative L2 error in %."""
    data, curved = bench.data(RODS[3], CURVED)
    return _unseen(bench, data, list(samples(curved)), bench.folder / "figure14.png")


def drawn(sample: Sample, power: float) -> Floats:
    """Points as in training, thinned by the paper's rule. A power of 0 leaves them as they are."""
    points = sample.context
    assert isinstance(sample.shape, Section)
    wall = shapely.LinearRing(sample.shape.walls[0])
    distance = np.maximum(shapely.distance(wall, shapely.points(points)), 1e-8)
    chances = 1 / (1 + 100 * distance**power)
    return points[np.random.default_rng(0).choice(len(points), _DRAWN, p=chances / chances.sum())]


def _sampling(bench: Bench, data: Path, out: Path, scale: float) -> str:
    some = list(samples(data))
    column = [item.name for item in some[0].problem.fields].index("p")
    queries = [[(s, at := drawn(s, power), s.true(at)) for s in some] for power in _POWERS]

    def curve(model: Checkpoint, fixed: bool = False) -> list[float]:
        def error(sample: Sample, points: Floats, true: Floats) -> float:
            context = sample.context if fixed else points
            return float(relative(sample.predicted(model, points, context), true)[column])

        return [scale * float(np.mean([error(*each) for each in row])) for row in queries]

    curves = {name: curve(bench.model(data, name)) for name in MODELS if "attention" in name}
    curves["Self-attention to fixed points"] = curve(bench.model(data, "Self-attention"), True)
    figure = Figure((10, 4), layout="constrained")
    panes = figure.subplot_mosaic([["errors", str(n)] for n in range(3)], width_ratios=(3, 2))
    for name, errors in curves.items():
        panes["errors"].semilogy(_POWERS, np.array(errors) / scale, marker="o", label=name)
    panes["errors"].set(xlabel="λ", ylabel="relative L2 error of p")
    panes["errors"].legend()
    for number, power in enumerate((-1.0, 0.0, 1.0)):
        panes[str(number)].plot(*drawn(some[0], power).T, ".", markersize=1.5)
        panes[str(number)].set(aspect="equal", title=f"λ = {power:g}", xlim=(-1, 4), ylim=(-1, 1))
    figure.savefig(out, dpi=100)
    return table(("λ", *(f"{p:g}" for p in _POWERS)), [(n, *beside(e)) for n, e in curves.items()])


def _unseen(bench: Bench, data: Path, unseen: list[Sample], out: Path) -> str:
    models, rows = {name: bench.model(data, name) for name in (*MODELS, FAST)}, []
    usual, new = (mean_errors(models, some, relative) for some in (samples(data), unseen))
    for name in models:
        pairs = (beside((100 * usual[name][f], 100 * new[name][f])) for f in "uvp")
        rows.append((name, *(" → ".join(pair) for pair in pairs)))
    _draw_fields(unseen[0], {name: models[name] for name in ("Cross-attention", FAST)}, out)
    return table(("Test shapes → unseen", *"uvp"), rows)


def _draw_fields(sample: Sample, models: dict[str, Checkpoint], out: Path) -> None:
    x, y = np.meshgrid(*(np.linspace(low, high, 160) for low, high in sample.shape.bounds.T))
    inside = sample.shape.contains(grid := np.column_stack([x.ravel(), y.ravel()]))
    true, context = sample.true(grid[inside]), sample.context
    panels = {"Solver": true}
    for name, model in models.items():
        predicted = sample.predicted(model, grid[inside], context)
        panels |= {
            name.replace("`", ""): predicted,
            f"{name}: error".replace("`", ""): predicted - true,
        }
    figure = Figure((14, 1 + 7.5 * min(np.ptp(y) / np.ptp(x), 1)), layout="constrained")
    for column, panes in enumerate(figure.subplots(3, len(panels))):  # u, v and p come first
        for pane, (title, values) in zip(panes, panels.items(), strict=True):
            picture = np.full(len(grid), np.nan)
            picture[inside] = values[:, column]
            most = np.quantile(np.abs((values if "error" in title else true)[:, column]), 0.99)
            shown = pane.pcolormesh(
                x, y, picture.reshape(x.shape), cmap="RdBu_r", clim=(-most, most)
            )
            pane.set(aspect="equal", xticks=[], yticks=[], title=f"{'uvp'[column]}, {title}")
            figure.colorbar(shown, shrink=0.8)
    figure.savefig(out, dpi=80)


def _half_circle() -> Sample:
    turn = np.linspace(0, np.pi, 65)
    shape = under_lid([np.column_stack([1 - np.cos(turn), -np.sin(turn)]) / 2])
    inputs = CAVITY_PROBLEM.checked_inputs({"Re": 924})
    with SolverProcess("cavity") as solver:
        (solution,) = solver.solve(shape.to_arrays(), [inputs])
    if isinstance(solution, SolverError):
        raise solution
    return Sample(CAVITY_PROBLEM, shape, inputs, solution)
