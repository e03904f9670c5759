"""`argent`: predict, solve, study and look into files, with no display."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
from typer import Argument, Option

import argent
from argent import problems, terminal
from argent.errors import InputError
from argent.options import (
    Body,
    Device,
    Geometry,
    Json,
    Loaded,
    Model,
    Overwrite,
    Settings,
    Supports,
    Unit,
    choices_in,
    given_in,
)
from argent.study_commands import optimize, sweep

if TYPE_CHECKING:
    from argent.answer import Answer
    from argent.arrays import Floats
    from argent.comparison import FieldErrors
    from argent.design import Design
    from argent.geometry.shape import Choices
    from argent.geometry.surface import Surface
    from argent.grid import Grid
    from argent.problems.description import Problem
    from argent.surrogate import Surrogate

MAX_LISTED_POINTS, MAX_POINTS_MEGABYTES = 2_000_000, 100
app = terminal.application("Predict fields on a shape, and check them with a real solver.")

PointsFile = Annotated[
    Path | None, Option(help="A CSV with columns x,y[,z], in the problem's frame.")
]
Resolution = Annotated[int | None, Option(help="Points across the shape. The default is 256.")]
Out = Annotated[
    Path | None, Option(help="A .csv, .vtu, .h5, .png or .html, or the shape as .dxf or .dat.")
]


@app.command()
def predict(
    model: Model,
    geometry: Geometry,
    settings: Settings = None,
    points: PointsFile = None,
    resolution: Resolution = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    verify: Annotated[bool, Option("--verify", help="Also solve, and give the errors.")] = False,
    reference: Annotated[Path | None, Option(help="Give the errors against this result.")] = None,
    match: Annotated[
        list[str] | None,
        Option(metavar="FIELD=COLUMN[/DIVISOR]", help="Where the reference holds a field."),
    ] = None,
    device: Device = "auto",
    unit: Unit = None,
    body: Body = None,
    support: Supports = None,
    load_on: Loaded = None,
) -> None:
    """Predict the fields and quantities of a design."""
    from argent.comparison import compare

    choices = choices_in(unit, body, support, load_on)
    if (verify and reference) or (match and not reference):
        raise InputError("give either --verify, or --reference with any --match.")
    surrogate = argent.load(model, device)
    problem = surrogate.problem
    report = out if out and out.suffix.lower() == ".html" else None
    _check_out(problem, out, overwrite, bool(report))
    design, where = _request(problem, geometry, settings, points, resolution, choices)
    answer = surrogate.encode(design.shape, design.given(problem))
    truth = _solved(problem, design) if verify else None
    if reference:
        truth = _read_reference(reference, surrogate, answer, match or [])
    errors = compare(answer, truth) if truth else None
    if report:
        from argent.report import Entry, write_report

        write_report(report, surrogate.checkpoint, [Entry(design.name, answer, truth)])
    _deliver(answer, where, None if report else out, as_json, errors)


@app.command()
def solve(
    problem: Annotated[str, Argument(help="A built-in problem, such as cavity.")],
    geometry: Geometry,
    settings: Settings = None,
    points: PointsFile = None,
    resolution: Resolution = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    unit: Unit = None,
    body: Body = None,
    support: Supports = None,
    load_on: Loaded = None,
) -> None:
    """Run the reference solver on a design."""
    choices = choices_in(unit, body, support, load_on)
    description = problems.definition(problem).PROBLEM
    _check_out(description, out, overwrite)
    design, where = _request(description, geometry, settings, points, resolution, choices)
    _deliver(_solved(description, design), where, out, as_json, None)


app.command()(sweep)
app.command()(optimize)


@app.command()
def info(
    subject: Annotated[str | None, Argument(help="A problem, a checkpoint or a data set.")] = None,
    as_json: Json = False,
) -> None:
    """Describe a model or a data set, or list the problems."""
    from argent import info as describing

    facts, text = describing.describe(subject)
    print(json.dumps(facts) if as_json else text)


def _check_out(problem: "Problem", out: Path | None, overwrite: bool, report: bool = False) -> None:
    from argent.export import check_summary_file, is_replaceable, writer_for

    if out:
        if not report or out.is_dir():
            writer_for(out, problem)
        check_summary_file(out, problem)
        if not (overwrite or is_replaceable(out, problem)):
            raise InputError(
                f"{out} exists and is not an earlier result. Choose another --out, or replace it "
                "with --overwrite."
            )


def _request(
    problem: "Problem",
    geometry: str,
    settings: list[str] | None,
    points: Path | None,
    resolution: int | None,
    choices: "Choices",
) -> "tuple[Design, Floats | Grid | Surface]":
    """Check all that was asked before any slow work."""
    from argent.answer import DEFAULT_RESOLUTION
    from argent.design import read_design
    from argent.geometry.outline import Outline
    from argent.point_table import read_points
    from argent.reading import reading

    if points and resolution is not None:
        raise InputError("give either --points or --resolution, not both.")
    design = read_design(problem, geometry, given_in(settings), choices)
    shape = design.shape
    for note in shape.notes:
        terminal.say(note)
    implied = shape.implied if isinstance(shape, Outline) else {}
    for name in implied.keys() & {item.name for item in problem.inputs}:
        terminal.say(f"For the shape as it lay in its file, give --set {name}={implied[name]:g}.")
    if points:
        with reading(points, MAX_POINTS_MEGABYTES):
            listed = read_points(points, problem.axes, MAX_LISTED_POINTS)
        if outside := int((~shape.contains(listed)).sum()):
            frame = f" Give them in the problem's frame, in {problem.length_unit}." * bool(
                shape.notes
            )
            terminal.say(f"{outside:,} of {len(listed):,} points lie outside, and get NaN.{frame}")
        return design, listed
    return design, shape.lattice(DEFAULT_RESOLUTION if resolution is None else resolution)


def _solved(problem: "Problem", design: "Design") -> "Answer":
    from argent.answer import solved
    from argent.solver_process import SolverProcess

    with SolverProcess(problem) as solver, terminal.bar("Solving") as bar:
        answer = solved(problem, design.shape, design.inputs, solver, bar.show)
        bar.show(1)
    return answer.enveloped() if design.envelope else answer


def _read_reference(
    path: Path, model: "Surrogate", answer: "Answer", matches: list[str]
) -> "Answer":
    """One that seems to be of another case is refused, unless each of its fields was matched."""
    from argent.outside.matching import Match, typed_match
    from argent.outside.reference import accepted, propose

    if answer.envelope:
        raise InputError("a reference is of one load, so it cannot be compared with the envelope.")
    typed = [typed_match(text, model.problem) for text in matches]
    proposal = propose(path, model, answer, {name: column for name, column, _ in typed})
    for name in (
        n for n, value in answer.inputs.items() if not np.allclose(value, proposal.inputs[n])
    ):
        raise InputError(
            f"{path} was solved at another {name}, {proposal.inputs[name]}. Give it with --set."
        )
    given = {name: Match(column, divisor) for name, column, divisor in typed if divisor}
    truth = accepted(replace(proposal, matches={**proposal.matches, **given}), model)
    if truth.trust.level == "low" and given.keys() < proposal.matches.keys():
        options = (f"--match {n}={m.column}/{m.divisor:g}" for n, m in proposal.matches.items())
        way_out = f"If it is right, confirm each field's unit, as in {' '.join(options)}"
        raise InputError(f"{truth.trust.reasons[0]} {way_out}")
    terminal.say(" ".join(truth.trust.reasons))
    return truth


def _deliver(
    answer: "Answer",
    where: "Floats | Grid | Surface",
    out: Path | None,
    as_json: bool,
    errors: "FieldErrors | None",
) -> None:
    from argent import printout
    from argent.export import export
    from argent.geometry.outline import Outline
    from argent.grid import Grid

    if out and out.suffix.lower() == ".png" and isinstance(where, Grid):
        assert isinstance(answer.shape, Outline)
        where = Grid.over(answer.shape.subject, where.counts[0])
    if out:
        with terminal.bar(f"Writing {out.name}") as bar:
            result = answer.at(where, lambda fraction: bar.show(fraction / 2))
            export(result, out, lambda fraction: bar.show(0.5 + fraction / 2))
            bar.show(1)
    listed = answer.at(where) if isinstance(where, np.ndarray) and not out else None
    if as_json:
        print(json.dumps(printout.facts(answer, listed, errors), allow_nan=False))
    else:
        for line in printout.lines(answer, listed, errors):
            print(line)


def main() -> None:
    terminal.run(app, "argent")
