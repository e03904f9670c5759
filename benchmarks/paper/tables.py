"""Tables 1 to 7 in Markdown. Each figure has the paper's beside it, in brackets."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from argent.arrays import Floats
from argent.card import table
from argent.metrics import errors_between
from benchmarks.paper import published
from benchmarks.paper.bench import FAST, MODELS, SCALED_UP, Bench
from benchmarks.paper.samples import LOADS, Metric, mean_errors, means_of, relative, samples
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
    trained = islice(samples(data, "train"), 200)
    spread = np.concatenate([s.true(s.points(held_out=True)) for s in trained]).std(axis=0)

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
        means = np.array([item.mean for item in next(samples(data)).problem.fields])

        def centred(predicted: Floats, true: Floats, means: Floats = means) -> Floats:
            return relative(predicted - means, true - means)

        found = _compared(bench, data, centred, names, 100, published.TABLE_4[count])
        rows += [(str(count), *row) for row in found]
    return table(("Rods", "Model", *names), rows)


def table5(bench: Bench) -> str:
    """Flow battery, trained on one number of rods and tested on others: error of v in %."""
    sets, rows = bench.data(*RODS.values(), CURVED), []
    for name in ("Cross-attention", FAST):
        models = {str(n): bench.model(data, name) for n, data in zip(RODS, sets, strict=False)}
        found = [mean_errors(models, samples(data), relative) for data in sets]
        for count in models:
            theirs = () if name == FAST else published.TABLE_5[int(count)]
            rows.append((name, count, *beside((100 * e[count]["v"] for e in found), theirs)))
    return table(("Model", "Trained on", "1 rod", "3 rods", "5 rods", "3, curved walls"), rows)


def table6(bench: Bench) -> str:
    """Bracket: mean absolute error. Only the scaled-up model trains on more than half the cases."""
    (data,), rows = bench.data(BRACKET), []

    def absolute(predicted: Floats, true: Floats) -> Floats:
        return np.asarray(errors_between(predicted, true).mae * (1000, 1000, 1000, 1))

    names = ("DeepONet", "Point-DeepONet", "Cross-attention", SCALED_UP, FAST)
    models = {n: bench.model(data, n, share=1.0 if n == SCALED_UP else 0.5) for n in names}
    found = [(sample.load, sample.errors(models, absolute)) for sample in samples(data)]
    for load in (load for load in LOADS if load in dict(found)):
        for name, errors in means_of(models, [e for of, e in found if of == load]).items():
            rows.append(
                (load, name, *beside(errors.values(), published.TABLE_6[load].get(name, ())))
            )
    return table(("Load", "Model", "ux [µm]", "uy [µm]", "uz [µm]", "von Mises [MPa]"), rows)


def table7(bench: Bench) -> str:
    """Queries without and with distance: error of the cavity's u, and of v round 5 rods, in %."""
    columns = []
    for data, field in zip(bench.data(CAVITY, RODS[5]), "uv", strict=True):
        for given in (False, True):
            models = {name: bench.model(data, name, distance=given) for name in published.TABLE_7}
            errors = mean_errors(models, samples(data), relative)
            columns.append({name: 100 * errors[name][field] for name in models})
    rows = [
        (name, *beside((column[name] for column in columns), theirs))
        for name, theirs in published.TABLE_7.items()
    ]
    return table(("Model", "Cavity, without", "With", "Battery, without", "With"), rows)


def _compared(
    bench: Bench,
    data: Path,
    metric: Metric,
    fields: Sequence[str],
    scale: float,
    theirs: Mapping[str, Sequence[float]],
) -> list[tuple[str, ...]]:
    models = {name: bench.model(data, name) for name in (*MODELS, FAST)}
    return [
        (name, *beside((scale * errors[field] for field in fields), theirs.get(name, ())))
        for name, errors in mean_errors(models, samples(data), metric).items()
    ]


def beside(ours: Iterable[float], theirs: Sequence[float] = ()) -> list[str]:
    def short(value: float) -> str:
        return np.format_float_positional(value, 2 + (value >= 10), fractional=False, trim="-")

    return [short(a) + (f" ({b:g})" if b else "") for a, b in zip_longest(ours, theirs)]
