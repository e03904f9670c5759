"""`argent`: predict, solve and look into files, with no display."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import argent
from argent import problems, terminal
from argent.errors import InputError

if TYPE_CHECKING:
    from argent.answer import Answer
    from argent.arrays import Floats, Inputs
    from argent.geometry.shape import Shape
    from argent.grid import Grid
    from argent.problems.description import Problem

MAX_LISTED_POINTS, MAX_POINTS_MEGABYTES = 2_000_000, 100
app = terminal.application("Predict fields on a shape, and check them with a real solver.")

Geometry = Annotated[str, Argument(help="A DXF, SVG or point list, or such as cavity:1,0.2,0.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Set an input.")]
PointsFile = Annotated[Path | None, Option(help="A CSV with columns x,y, in the problem's frame.")]
Resolution = Annotated[int | None, Option(help="An N × N grid over the shape. The default is 256.")]
Out = Annotated[Path | None, Option(help="A .csv, .vtu, .h5 or .png, or a .dxf of the outline.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


@app.command()
def predict(
    model: Annotated[str, Argument(help="A problem's name or a checkpoint.")],
    geometry: Geometry,
    settings: Settings = None,
    points: PointsFile = None,
    resolution: Resolution = None,
    out: Out = None,
    as_json: Json = False,
    verify: Annotated[bool, Option("--verify", help="Also solve, and give the errors.")] = False,
    device: Annotated[str, Option(help="auto, cuda, cuda:N, mps or cpu.")] = "auto",
) -> None:
    """Predict the fields and quantities of a design."""
    from argent.answer import compare

    surrogate = argent.load(model, device)
    shape, inputs, where = _request(surrogate.problem, geometry, settings, points, resolution, out)
    answer = surrogate.encode(shape, inputs)
    errors = compare(answer, _solved(surrogate.problem, shape, inputs)) if verify else None
    _deliver(answer, where, out, as_json, errors)


@app.command()
def solve(
    problem: Annotated[str, Argument(help="A built-in problem, such as cavity.")],
    geometry: Geometry,
    settings: Settings = None,
    points: PointsFile = None,
    resolution: Resolution = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Run the reference solver on a design."""
    description = problems.definition(problem).PROBLEM
    shape, inputs, where = _request(description, geometry, settings, points, resolution, out)
    _deliver(_solved(description, shape, inputs), where, out, as_json, None)


@app.command()
def info(
    subject: Annotated[str | None, Argument(help="A problem, a checkpoint or a data set.")] = None,
    as_json: Json = False,
) -> None:
    """Describe a model or a data set, or list the problems."""
    from argent import info as describing

    facts, text = describing.describe(subject)
    print(json.dumps(facts) if as_json else text)


def _request(
    problem: "Problem",
    geometry: str,
    settings: list[str] | None,
    points: Path | None,
    resolution: int | None,
    out: Path | None,
) -> "tuple[Shape, Inputs, Floats | Grid]":
    """Check all that was asked before any slow work."""
    from argent.answer import DEFAULT_RESOLUTION
    from argent.export import writer_for
    from argent.grid import Grid
    from argent.point_table import read_points
    from argent.reading import reading

    if points and resolution is not None:
        raise InputError("give either --points or --resolution, not both.")
    if out:
        writer_for(out)
        for source in (Path(geometry), points):
            if source and source.is_file() and out.exists() and out.samefile(source):
                raise InputError(
                    f"{out} is also an input, which would be lost. Choose another --out."
                )
    pairs = [setting.partition("=") for setting in settings or []]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {name!r}.")
    inputs = problem.checked_inputs({name.strip(): value for name, _, value in pairs})
    shape = problems.shapes(problem.name).read(geometry)
    for note in shape.notes:
        terminal.say(note)
    if points:
        with reading(points, MAX_POINTS_MEGABYTES):
            return shape, inputs, read_points(points, problem.axes, MAX_LISTED_POINTS)
    return (
        shape,
        inputs,
        Grid.over(shape.bounds, DEFAULT_RESOLUTION if resolution is None else resolution),
    )


def _solved(problem: "Problem", shape: "Shape", inputs: "Inputs") -> "Answer":
    from argent.answer import solved
    from argent.solver_process import SolverProcess

    with SolverProcess(problem.name) as solver, terminal.bar("Solving") as bar:
        answer = solved(problem, shape, inputs, solver, bar.show)
        bar.show(1)
    return answer


def _deliver(
    answer: "Answer",
    where: "Floats | Grid",
    out: Path | None,
    as_json: bool,
    errors: dict[str, dict[str, float]] | None,
) -> None:
    from argent.export import export, summary

    if out:
        with terminal.bar(f"Writing {out.name}") as bar:
            result = answer.at(where, lambda fraction: bar.show(fraction / 2))
            export(result, out, lambda fraction: bar.show(0.5 + fraction / 2))
            bar.show(1)
    facts: dict[str, Any] = summary(answer) | ({"errors": errors} if errors else {})
    if as_json:
        print(json.dumps(facts, allow_nan=False))
        return
    for quantity in answer.problem.quantities:
        value = facts["quantities"][quantity.name]
        print(f"{quantity.label}: " + ("none" if value is None else f"{value:.5g} {quantity.unit}"))
    for name, e in (errors or {}).items():
        sizes = f"MAE {e['mae']:.2g}, maximum {e['maximum']:.2g}"
        print(f"Error of {name}: relative L2 {e['relative_l2']:.2%}, {sizes}")
    print(f"Trust: {answer.trust.level}. {' '.join(answer.trust.reasons)}")


def main() -> None:
    terminal.run(app, "argent")
