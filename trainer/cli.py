"""The trainer's commands. Each imports what it needs, so `fit` runs without solvers or Qt."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from argent import terminal
from argent.child import cores
from argent.errors import InputError
from trainer.importing.command import import_results
from trainer.options import Overwrite, Workers

app = terminal.application("Make data sets, and train and measure ArGEnT models on them.")

Data = Annotated[Path, Argument(help="A data set that `generate` or `import` wrote.")]
Device = Annotated[str, Option(help="auto, cuda, cuda:N, mps or cpu.")]


@app.command()
def generate(
    problem: Annotated[str, Argument(help="A built-in problem, such as cavity.")],
    cases: Annotated[int, Option(min=1, max=1_000_000, help="How many cases to solve.")],
    out: Annotated[Path, Option(help="The HDF5 file to write.")],
    family: Annotated[str | None, Option(help="One shape family. The default mixes all.")] = None,
    geometries: Annotated[Path | None, Option(help="Solve this folder's shapes instead.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    held_out: Annotated[
        bool, Option("--held-out", help="Solve only what `calibrate` and `evaluate` need.")
    ] = False,
    workers: Workers = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Solve on this Dask scheduler's workers.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Take a finished --out as done.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Solve random cases into a data set. If interrupted, run the same command again."""
    from argent.data.dataset import DataSet
    from trainer import generate as generating
    from trainer.designs import Designs, Recipe

    recipe = Recipe(problem, cases, seed, family, str(geometries) if geometries else None, held_out)
    if resume and out.exists() and not overwrite:
        with DataSet(out) as data:
            made_by = data.provenance["command"], data.provenance.get("files")
            if made_by == (recipe.command(), Designs(recipe).fingerprint):
                terminal.say(f"{out} is finished already.")
                return
    made = generating.generate(recipe, out, workers or cores(), overwrite, scheduler)
    for failure in made["failures"]:
        terminal.say(f"Case {failure['case']}: {failure['reason']}")
    print(
        f"Wrote {made['cases']} cases to {out}. {len(made['failures'])} failed and were left out."
    )


app.command("import")(import_results)


@app.command()
def prepare(
    data: Data,
    model: Annotated[str | None, Option("--for", help="Build this model's own features.")] = None,
    workers: Workers = None,
) -> None:
    """Rebuild a data set's network features from its stored solutions."""
    import argent
    from trainer import prepare as preparing

    checkpoint = argent.load(model, "cpu").checkpoint if model else None
    preparing.prepare(data, data, workers or cores(), checkpoint)


@app.command()
def examples(
    problem: Annotated[str, Argument(help="A built-in problem, such as turbulent-airfoil.")],
    out: Annotated[Path, Option(help="The HDF5 file to write.")],
    overwrite: Overwrite = False,
) -> None:
    """Solve the example shapes, for the package to show where the solver is not installed."""
    from argent.examples import write_examples
    from trainer.examples import solved_examples

    if out.exists() and not overwrite:
        raise InputError(f"{out} exists. Choose another --out, or replace it with --overwrite.")
    write_examples(solved_examples(problem), out)


@app.command()
def fit(
    data: Data,
    out: Annotated[Path, Option(help="The run's folder.")],
    model: Annotated[
        str | None, Option(help="cross (default), self, hybrid, deeponet or point-deeponet.")
    ] = None,
    preset: Annotated[str | None, Option(help="fast (default) or paper.")] = None,
    steps: Annotated[int | None, Option(min=1, help="Train for this many steps.")] = None,
    minutes: Annotated[float | None, Option(min=0.001, help="Train for this long.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last save.")] = False,
    init: Annotated[str | None, Option(help="Fine-tune this model.")] = None,
    old: Annotated[Path | None, Option(help="The data set of --init, to rehearse in full.")] = None,
    device: Device = "auto",
    config: Annotated[Path | None, Option(help="A TOML file of changes to the preset.")] = None,
    overwrite: Overwrite = False,
    attached: Annotated[
        bool, Option("--attached", help="Save and stop when standard input closes.")
    ] = False,
) -> None:
    """Train a model, and write it to OUT/model.safetensors."""
    from trainer.stopping import interrupt_when_input_closes

    if attached:
        interrupt_when_input_closes()

    from argent.card import error_table, tuning_report
    from argent.data.dataset import DataSet
    from argent.devices import memory_advice
    from trainer import fit as fitting
    from trainer.plan import Options, plan
    from trainer.run import Run
    from trainer.team import joined

    if steps and minutes:
        raise InputError("give either --steps or --minutes, not both.")
    if resume and overwrite:
        raise InputError("give either --resume or --overwrite, not both.")
    run = Run(out)
    with joined(device) as team, DataSet(data) as cases, memory_advice(fitting.LESS_MEMORY):
        on_cpu = team.device.type == "cpu"
        options = Options(
            model, preset, steps, minutes, init, old, config, resume, overwrite, on_cpu
        )
        best = fitting.fit(cases, run, team.shared(lambda: plan(cases, run, options)), team)
    if best and best.provenance["init"]:
        print(f"Wrote {run.model}.\n\n{tuning_report(best.provenance['fine_tuning'])}")
    elif best:
        split = "validation" if "validation" in best.errors else "train"
        print(f"Wrote {run.model}. Relative L2 errors on the {split} shapes:\n")
        print(error_table(best.errors[split]))


@app.command()
def calibrate(
    model: Annotated[str, Argument(help="A checkpoint, a run's folder or a problem's name.")],
    data: Data,
    out: Annotated[Path | None, Option(help="The file to write. The default is MODEL.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Give a model its error estimates and intervals, from a data set's validation cases."""
    from argent.atomic import replacing
    from argent.card import card, estimates
    from argent.checkpoint import Checkpoint
    from argent.data.dataset import DataSet
    from argent.shipped import asset, locate
    from trainer.calibrating import calibrated
    from trainer.run import Run

    source = locate(model)
    if not out and source.resolve().is_relative_to(asset().resolve()):
        raise InputError("a shipped model stays as it is. Name a copy with --out.")
    if out and out.exists() and not overwrite:
        raise InputError(f"{out} exists. Choose another --out, or replace it with --overwrite.")
    with DataSet(data) as cases:
        checkpoint = calibrated(Checkpoint.load(source), cases)
    checkpoint.save(out := out or source)
    if (run := Run(out.parent)).model == out and run.card.exists():
        with replacing(run.card) as draft:
            draft.write_text(card(checkpoint), encoding="utf-8")
    print(f"Wrote {out}. {estimates(checkpoint)}")


@app.command()
def evaluate(
    model: Annotated[str, Argument(help="A checkpoint, a run's folder or a problem's name.")],
    data: Data,
    split: Annotated[str, Option(help="test, validation or train.")] = "test",
    prior: Annotated[
        bool, Option("--prior", help="Measure the model's coarse solve alone.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    device: Device = "auto",
) -> None:
    """Measure a model's errors on a data set's held-out shapes."""
    from argent.card import error_table
    from argent.checkpoint import Checkpoint
    from argent.data.dataset import DataSet
    from argent.devices import choose_device, memory_advice
    from argent.evaluation import case_errors, summarise, table_for
    from argent.shipped import locate

    checkpoint = Checkpoint.load(locate(model))
    advice = "Close other programs, or choose another --device."
    with DataSet(data) as cases, memory_advice(advice):
        network = None if prior else checkpoint.network.to(choose_device(device))
        table = table_for(checkpoint, cases, split)
        with terminal.bar("Evaluating") as bar:
            errors = case_errors(cases.problem, network, table, progress=bar.show)
            bar.show(1)
        summary = summarise(errors, cases, table)
    if as_json:
        print(json.dumps({"problem": checkpoint.problem.name, "split": split, "errors": summary}))
    else:
        print(f"Relative L2 errors on the {split} shapes:\n\n{error_table(summary)}")
