"""`argent sweep` and `argent optimize`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import argent
from argent import problems, terminal
from argent.errors import InputError
from argent.options import (
    Body,
    Device,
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

if TYPE_CHECKING:
    from argent.design import Design
    from argent.studies import Plan
    from argent.surrogate import Surrogate

_PRINTED = 60  # rows, where a file has them all
Vary = Annotated[
    list[str] | None,
    Option(metavar="NAME[=LOW:HIGH[:STEPS]]", help="An input, a shape parameter, or such as x1."),
]
Show = Annotated[list[str] | None, Option(metavar="A/B", help="List this ratio of quantities too.")]
Goals = Annotated[list[str] | None, Option(metavar="A[/B]", help="A quantity or ratio.")]
Out = Annotated[Path | None, Option(help="A .csv, .png, .html, or an .argent for the app.")]
Seed = Annotated[int, Option(min=0)]


def sweep(
    model: Model,
    geometry: Annotated[str, Argument(help="The shape to start from, or a folder of shapes.")],
    vary: Vary = None,
    sobol: Annotated[int, Option(min=0, help="Take a sample of so many designs.")] = 0,
    settings: Settings = None,
    show: Show = None,
    seed: Seed = 0,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    device: Device = "auto",
    unit: Unit = None,
    body: Body = None,
    support: Supports = None,
    load_on: Loaded = None,
) -> None:
    """Predict a grid or a sample of designs, or each shape in a folder."""
    from argent.studies import Plan

    surrogate, given = argent.load(model, device), given_in(settings)
    folder = Path(geometry).absolute() if Path(geometry).is_dir() and not vary else None
    plan = Plan.of(vary or (), sobol, folder or "", show=show or (), seed=seed)
    if folder and (unit or body or support or load_on):
        raise InputError("in a folder, a solid's choices stand in a TOML file of the same name.")
    if folder:
        start = _any_in(folder, surrogate, given)
    else:
        start = surrogate.design(geometry, given, **vars(choices_in(unit, body, support, load_on)))
    _run(model, surrogate, start, plan, out, overwrite, as_json)


def optimize(
    model: Model,
    geometry: Annotated[str | None, Argument(help="The shape to start from.")] = None,
    vary: Vary = None,
    maximize: Goals = None,
    minimize: Goals = None,
    limit: Annotated[list[str] | None, Option(help='Such as "cm>=-0.1".')] = None,
    designs: Annotated[int, Option(min=0, help="How many to try: 400, or 100 solids.")] = 0,
    example: Annotated[bool, Option("--example", help="Run the worked example.")] = False,
    verify: Annotated[bool, Option(help="Solve the start and the winner.")] = True,
    settings: Settings = None,
    show: Show = None,
    seed: Seed = 0,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    device: Device = "auto",
    unit: Unit = None,
    body: Body = None,
    support: Supports = None,
    load_on: Loaded = None,
) -> None:
    """Search for the best design where the model is trusted, and check it with the solver."""
    from argent.studies import Plan, worked

    surrogate, given = argent.load(model, device), given_in(settings)
    plan = Plan.of(
        vary or (),
        designs,
        "",
        maximize or (),
        minimize or (),
        limit or (),
        show or (),
        seed,
        verify,
    )
    if example:
        if geometry or given or plan.vary or plan.goals or plan.limits:
            raise InputError("--example brings its own shape, inputs, goals and limits.")
        found = worked.required(surrogate.problem)
        terminal.say(found.title)
        geometry, given = found.geometry, {k: str(v) for k, v in found.given.items()}
        plan = replace(
            found.plan,
            designs=designs or found.plan.designs,
            show=plan.show,
            seed=seed,
            verify=verify,
        )
    if not (geometry and plan.goals):
        raise InputError("give a shape, --vary and --maximize or --minimize. Or run --example.")
    start = surrogate.design(geometry, given, **vars(choices_in(unit, body, support, load_on)))
    _run(model, surrogate, start, plan, out, overwrite, as_json)


def _any_in(folder: Path, model: "Surrogate", given: dict[str, str]) -> "Design":
    """A design that has the inputs. Its shape is not used."""
    from argent.design import EXAMPLE, Design
    from argent.studies.running import shape_files

    problem = model.problem
    for name in getattr(problems.shapes(problem), "EXAMPLES", ()):
        return model.design(f"{EXAMPLE}{name}", given)
    for name, shape in model.examples.items():
        return Design(name, shape, problem.checked_inputs(given, shape.axes))
    refusals = []
    for path in shape_files(problem, folder):
        try:
            return model.design(path, given)
        except InputError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _run(
    source: str,
    model: "Surrogate",
    start: "Design",
    plan: "Plan",
    out: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    from argent.card import table
    from argent.studies import files, run, tables

    if out:
        files.check_out(out, overwrite)
    plan = plan.checked(model.problem, start)
    for note in start.shape.notes if not plan.folder else ():
        terminal.say(note)
    with terminal.bar(plan.kind.capitalize()) as bar:
        study = run(model, start, plan, bar.show)
        bar.show(1)
    if as_json:
        print(json.dumps(tables.facts(study), allow_nan=False))
    else:
        numbers = tables.telling(study, _PRINTED if out else len(study.rows))
        rows = [list(map(tables.shown, tables.cells(study, number))) for number in numbers]
        print(table(tables.header(study), rows), *study.outcome, sep="\n")
    if out:
        files.write_study(study, model, out, source in problems.names())
    if not any(row.trust for row in study.rows):
        raise InputError(f"every design failed. The first: {study.rows[0].failure}")
