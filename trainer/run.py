"""A training run's folder: its best model, its last state, its log and its plot."""

import csv
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from torch import Tensor

from argent.atomic import replacing
from argent.checkpoint import read_tensors, write_tensors
from argent.errors import InputError
from trainer.settings import Settings

_FORMAT = "argent-training-state"


@dataclass
class State:
    """Where a run stands. `data` identifies its data set. `history` has a row per validation."""

    settings: Settings
    data: str
    step: int = 0
    seconds: float = 0.0
    best: float = float("inf")
    history: list[dict[str, float]] = field(default_factory=list)

    @property
    def fraction(self) -> float:
        training = self.settings.training
        return (
            self.seconds / (60 * training.minutes)
            if training.minutes
            else self.step / training.steps
        )


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.model, self.state = folder / "model.safetensors", folder / "resume.safetensors"
        self.log, self.plot, self.card = (
            folder / "metrics.csv",
            folder / "loss.png",
            folder / "card.md",
        )

    def check_free(self) -> None:
        if any(path.exists() for path in (self.model, self.state, self.log, self.plot, self.card)):
            raise InputError(
                f"{self.folder} already holds a run. Go on with --resume, "
                "replace it with --overwrite, or choose another --out."
            )

    def save(self, state: State, tensors: dict[str, Tensor]) -> None:
        settings = {"preset": state.settings.preset, "tables": state.settings.tables()}
        write_tensors(self.state, _FORMAT, tensors, asdict(state) | {"settings": settings})
        # Rewritten whole, so that rows after the last save of a killed run do not linger.
        with replacing(self.log) as draft, draft.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(state.history[0]))
            writer.writeheader()
            writer.writerows(state.history)
        with replacing(self.plot) as draft:
            _figure(state.history).savefig(draft, dpi=110)

    def load(self) -> tuple[State, dict[str, Tensor]]:
        tensors, header = read_tensors(self.state, _FORMAT)
        settings: dict[str, Any] = header.pop("settings")
        return State(Settings.of(settings["preset"], settings["tables"]), **header), tensors


def _figure(history: list[dict[str, float]]) -> Figure:
    figure = Figure((7, 4.2))
    axes = figure.subplots()
    steps = [row["step"] for row in history]
    axes.semilogy(steps, [row["loss"] for row in history], color="grey", label="training loss")
    for name in history[0]:
        if name.startswith("validation_"):
            label = f"{name.replace('_', ' ', 1)}, relative L2"
            axes.semilogy(steps, [row[name] for row in history], marker=".", label=label)
    axes.set_xlabel("step")
    axes.grid(which="both", alpha=0.25)
    axes.legend()
    return figure
