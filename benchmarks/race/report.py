"""A race's results as a table and a figure."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from argent.card import table
from argent.problems.description import Problem
from benchmarks.race.entrants import Entrant
from benchmarks.race.lap import Lap, Result

#: The first mark to race to: a mean validation error, and the scores that must all be under it.
_MARKS = {"cavity": (0.02, ("u", "v")), "bracket": (0.2, ("von_mises",))}


def text(problem: Problem, results: Mapping[Entrant, Result]) -> str:
    """The second mark is the best that any peer reached."""
    mark, names = _MARKS[problem.name]
    peers = (result.lap for entrant, result in results.items() if entrant.size)
    marks = mark, min(_worst(problem, lap).min() for lap in peers)
    header = (
        *("Network and recipe", "Weights", "Steps", *(f"{name} [%]" for name in problem.scored)),
        *(f"To {each:.2%} [s]" for each in marks),
        *("Queries/s", "Of the product rate", "Peak [GB]"),
    )
    rows = [
        (
            *(entrant.name, f"{result.weights / 1e6:.2f} M", f"{result.lap.steps:,}"),
            *(f"{100 * error:.3g}" for error in result.errors),
            *(_seconds_to(each, problem, result.lap) for each in marks),
            f"{round(result.queries, -3):,.0f}",
            f"{result.operations / result.product_rate:.0%}",
            f"{result.gigabytes:.2f}",
        )
        for entrant, result in results.items()
    ]
    rate = max(result.product_rate for result in results.values()) / 1e9
    return (
        f"Mean relative L2 errors on the test shapes. The times are until the error of "
        f"{' and '.join(names)} is that low on the validation shapes. "
        f"Matrix products reach {rate:.0f} GFLOP/s.\n\n"
        f"{table(header, rows)}\n"
    )


def figure(problem: Problem, results: Mapping[Entrant, Result]) -> Figure:
    axes = (drawing := Figure((7, 4.5), layout="constrained")).subplots()
    for entrant, result in results.items():
        seconds, label = [at for at, _ in result.lap.curve], entrant.name.replace("`", "")
        style = "-" if entrant.recipe == "fast" else "--"
        axes.loglog(seconds, 100 * _worst(problem, result.lap), style, label=label)
    worse = " and ".join(_MARKS[problem.name][1])
    axes.set(xlabel="seconds of training", ylabel=f"validation error of {worse} [%]")
    axes.grid(which="both", alpha=0.25)
    axes.legend()
    return drawing


def _worst(problem: Problem, lap: Lap) -> np.ndarray:
    columns = [problem.scored.index(name) for name in _MARKS[problem.name][1]]
    return np.asarray(np.array([errors for _, errors in lap.curve])[:, columns].max(axis=1))


def _seconds_to(mark: float, problem: Problem, lap: Lap) -> str:
    each = zip(lap.curve, _worst(problem, lap), strict=True)
    seconds = min((at for (at, _), error in each if error <= mark), default=math.inf)
    return f"{seconds:.1f}" if seconds < math.inf else "never"
