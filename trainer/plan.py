"""From the options of `fit` to where its run starts: afresh, from a model, or from a save."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from argent import problems
from argent.checkpoint import Checkpoint
from argent.data.batch import signature_of
from argent.data.dataset import DataSet
from argent.errors import InputError
from argent.nn import Network
from argent.reading import read_toml
from argent.shipped import locate
from argent.trust import Ranges
from trainer.learner import standardise
from trainer.run import Run, State
from trainer.settings import Settings


@dataclass(frozen=True)
class Options:
    model: str | None = None
    preset: str | None = None
    steps: int | None = None
    minutes: float | None = None
    init: str | None = None
    old: Path | None = None
    config: Path | None = None
    resume: bool = False
    overwrite: bool = False
    on_cpu: bool = False


class Plan(NamedTuple):
    """In fine-tuning, `start` is the model as it was. `saved` is empty unless a run goes on."""

    state: State
    start: Checkpoint
    saved: dict[str, Tensor]


def plan(data: DataSet, run: Run, options: Options) -> Plan:
    options, changes = _with_config(options)
    # A run that was killed before its first save starts afresh.
    resuming = options.resume and run.state.exists()
    state, start, saved = (_resumed if resuming else _fresh)(data, run, options, changes)
    if start.network.architecture != state.settings.architecture:
        source = run.model if resuming else options.init
        raise InputError(f"{source} has another architecture, which training cannot change.")
    if options.old:
        if not state.settings.init:
            raise InputError(
                "--old is the data set of a model to fine-tune. Name that with --init."
            )
        state.settings = replace(state.settings, old=str(options.old.absolute()))
    return Plan(state, start, saved)


def _with_config(options: Options) -> tuple[Options, list[dict[str, Any]]]:
    """The options with those that the file gives, and the changes that both make to the preset."""
    tables: dict[str, Any] = {}
    if config := options.config:
        tables = read_toml(config)
        preset, init, old = given = [tables.pop(name, "") for name in ("preset", "init", "old")]
        if not all(isinstance(value, str) for value in given):
            raise InputError(f"{config}: preset, init and old must be text in quotes.")
        if preset and options.preset not in (None, preset):
            raise InputError(f"{config} is for the {preset} preset. Leave out --preset.")
        if init and init not in problems.names():
            init = str(config.parent / init)
        options = replace(
            options,
            preset=options.preset or preset or None,
            init=options.init or init or None,
            old=options.old or (config.parent / old if old else None),
        )
    steps, minutes = options.steps, options.minutes
    length = {"steps": steps, "minutes": 0} if steps else {"minutes": minutes} if minutes else {}
    trunk = {"trunk": options.model} if options.model else {}
    return options, [tables, {"training": length, "architecture": trunk}]


def _resumed(data: DataSet, run: Run, options: Options, changes: list[dict[str, Any]]) -> Plan:
    state, saved = run.load()
    before = state.settings
    if options.preset not in (None, before.preset):
        raise InputError(
            f"{run.folder} is a run of the {before.preset} preset, which cannot change."
        )
    if state.data != data.identity:
        raise InputError(f"{run.folder} was trained on other data. Start a new run with --init.")
    settings = Settings.of(before.preset, before.tables(), *changes)
    state.settings = replace(settings, init=before.init, old=before.old)
    return Plan(state, Checkpoint.load(run.start if before.init else run.model), saved)


def _fresh(data: DataSet, run: Run, options: Options, changes: list[dict[str, Any]]) -> Plan:
    if not options.overwrite:
        run.check_free()
    if init := options.init:
        start = Checkpoint.load(path := locate(init))
        if path.resolve() == run.model.resolve():
            raise InputError(f"fine-tuning would replace {path}. Choose another --out.")
        settings = Settings.for_problem(
            data.problem,
            options.preset or start.provenance["preset"],
            {"architecture": asdict(start.network.architecture)},
            *changes,
            init=init if init in problems.names() else str(path.absolute()),
        )
        return Plan(State(settings, data.identity), start, {})
    settings = Settings.for_problem(
        data.problem, options.preset or "fast", *changes, on_cpu=options.on_cpu
    )
    features = data.presets.get(settings.preset, settings.preset)
    table = data.table(features, "train", settings.architecture.parametric)
    torch.manual_seed(settings.training.seed)
    network = Network(signature_of(table), settings.architecture)
    if settings.training.standardise:
        standardise(network, table)
    start = Checkpoint(data.problem, network, features, table.cloud, Ranges({}, {}))
    return Plan(State(settings, data.identity), start, {})
