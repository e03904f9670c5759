"""Tables 1 to 7 in Markdown. Each figure has the paper's beside it, in brackets."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from argent.arrays import Floats
from argent.card import table
from benchmarks.paper import published
from benchmarks.paper.bench import FAST, MODELS, SCALED_UP, Bench
from benchmarks.paper.samples import LOADS, Metric, mean_error, measuring, relative, samples
from trainer.designs import Recipe

LAMINAR = Recipe("laminar-airfoil", 50, family="naca4")
TURBULENT = Recipe("turbulent-airfoil", 60, family="naca4")
CAVITY = Recipe("cavity", 1200, family="paper")
RODS = {count: Recipe("flow-battery", 80, family=f"rods{count}") for count in (1, 3, 5)}
CURVED = Recipe("flow-battery", 80, family="curved3", held_out=True)
BRACKET = Recipe("bracket", 100)


def table1(bench: Bench) -> str:
    """Laminar airfoil: relative L2 error × 1000."""
    (data,), names = bench.data(LAMINAR), ("p", "rho", "u", "v")
    return table(
        ("Model", *names), _compared(bench, data, relative, names, 1000, published.TABLE_1)
    )


def table2(bench: Bench) -> str:
    """Turbulent airfoil: mean square error of z-scores × 100."""
    (data,), names = bench.data(TURBULENT), ("u", "v", "p", "nu_t")
    spread = np.concatenate([measuring(s)[1] for s in samples(data, "train", 200)]).std(axis=0)

    def squared(predicted: Floats, true: Floats) -> Floats:
        return np.asarray((((predicted - true) / spread) ** 2).mean(axis=0))

    return table(("Model", *names), _compared(bench, data, squared, names, 100, published.TABLE_2))


def table3(bench: Bench) -> str:
    """Cavity: relative L2 error in %."""
    (data,), names = bench.data(CAVITY), ("u", "v", "p")
    return table(("Model", *names), _compared(bench, data, relative, names, 100, published.TABLE_3))


def table4(bench: Bench) -> str:
    """Flow battery: relative L2 error of z-scores in %."""
    rows, names = [], ("phi_e", "eta", "c_R", "u", "v", "p")
    for count, data in zip(RODS, bench.data(*RODS.values()), strict=True):
        means = np.array([item.mean for item in samples(data)[0].problem.fields])

        def centred(predicted: Floats, true: Floats, means: Floats = means) -> Floats:
            return relative(predicted - means, true - means)

        found = _compared(bench, data, centred, names, 100, published.TABLE_4[count])
        rows += [(str(count), *row) for row in found]
    return table(("Rods", "Model", *names), rows)


def table5(bench: Bench) -> str:
    """Flow battery, trained on one number of rods and tested on others: error of v in %."""
    sets, rows = bench.data(*RODS.values(), CURVED), []
    for name in ("Cross-attention", FAST):
        for count, data in zip(RODS, sets, strict=False):
            model = bench.model(data, name)
            errors = (100 * mean_error(model, samples(each), relative)["v"] for each in sets)
            theirs = () if name == FAST else published.TABLE_5[count]
            rows.append((name, str(count), *beside(errors, theirs)))
    return table(("Model", "Trained on", "1 rod", "3 rods", "5 rods", "3, curved walls"), rows)


def table6(bench: Bench) -> str:
    """Bracket: mean absolute error. Only the scaled-up model trains on more than half the cases."""
    (data,), rows = bench.data(BRACKET), []

    def absolute(predicted: Floats, true: Floats) -> Floats:
        return np.asarray(np.abs(predicted - true).mean(axis=0) * (1000, 1000, 1000, 1))

    for name in ("DeepONet", "Point-DeepONet", "Cross-attention", SCALED_UP, FAST):
        model = bench.model(data, name, share=1.0 if name == SCALED_UP else 0.5)
        for load in LOADS:
            errors = mean_error(model, [s for s in samples(data) if s.load == load], absolute)
            rows.append(
                (name, load, *beside(errors.values(), published.TABLE_6[load].get(name, ())))
            )
    return table(("Model", "Load", "ux [µm]", "uy [µm]", "uz [µm]", "von Mises [MPa]"), rows)


def table7(bench: Bench) -> str:
    """Queries without and with distance: error of the cavity's u, and of v round 5 rods, in %."""
    sets, rows = bench.data(CAVITY, RODS[5]), []
    for name, theirs in published.TABLE_7.items():
        errors = (
            100
            * mean_error(bench.model(data, name, distance=given), samples(data), relative)[field]
            for data, field in zip(sets, "uv", strict=True)
            for given in (False, True)
        )
        rows.append((name, *beside(errors, theirs)))
    return table(("Model", "Cavity, without", "With", "Battery, without", "With"), rows)


def _compared(
    bench: Bench,
    data: Path,
    metric: Metric,
    fields: Sequence[str],
    scale: float,
    theirs: Mapping[str, Sequence[float]],
) -> list[tuple[str, ...]]:
    rows = []
    for name in (*MODELS, FAST):
        errors = mean_error(bench.model(data, name), samples(data), metric)
        rows.append((name, *beside((scale * errors[f] for f in fields), theirs.get(name, ()))))
    return rows


def beside(ours: Iterable[float], theirs: Sequence[float] = ()) -> list[str]:
    def short(value: float) -> str:
        return np.format_float_positional(value, 2 + (value >= 10), fractional=False, trim="-")

    return [short(a) + (f" ({b:g})" if b else "") for a, b in zip_longest(ours, theirs)]
