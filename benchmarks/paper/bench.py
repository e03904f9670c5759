"""A study's data sets and trained models. Both are kept in its folder, where studies share them."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from argent.checkpoint import Checkpoint
from argent.child import cores
from argent.data.dataset import DataSet, Table
from argent.devices import choose_device
from argent.errors import InputError
from trainer.designs import Recipe
from trainer.fit import fit
from trainer.generate import generate
from trainer.plan import Options, plan
from trainer.run import Run
from trainer.team import Team

MODELS = {
    "DeepONet": "deeponet",
    "Point-DeepONet": "point-deeponet",
    "Self-attention": "self",
    "Cross-attention": "cross",
    "Hybrid-attention": "hybrid",
}
SCALED_UP, FAST = "Cross-attention, scaled up", "`fast` preset"

#: What a CPU can train in minutes. The widths keep the models' parameter counts alike.
_SMALL_WIDTHS = {"deeponet": 96, "point-deeponet": 72}
_SMALL_STEP = {"cases": 8, "queries": 256}
_SMALL_CLOUD = 256


@dataclass(frozen=True)
class Bench:
    folder: Path
    steps: int
    #: Whether networks, steps and clouds have the paper's sizes.
    full: bool
    device: str
    given: Sequence[Path]

    def data(self, *recipes: Recipe) -> list[Path]:
        """The user's data sets, or else those of the recipes."""
        if self.given and len(self.given) != len(recipes):
            wanted = "; ".join(f"{r.problem}, {r.family or 'mixed'}" for r in recipes)
            raise InputError(f"this study takes {len(recipes)} data set(s), like: {wanted}.")
        return list(self.given) or [self._generated(recipe) for recipe in recipes]

    def model(
        self, data: Path, name: str, *, distance: bool = True, share: float = 1.0
    ) -> Checkpoint:
        """Trained on that `share` of the training cases. A stopped run goes on."""
        preset, config = "fast" if name == FAST else "paper", self._config(name, distance)
        small = preset == "paper" and not self.full
        with _Part(data, share, _SMALL_CLOUD if small else None) as cases:
            key = hashlib.sha256(f"{cases.identity} {share} {config}".encode()).hexdigest()
            run = Run(self.folder / "runs" / f"{data.stem}-{MODELS.get(name, preset)}-{key[:8]}")
            if not run.card.exists():
                run.folder.mkdir(parents=True, exist_ok=True)
                (path := run.folder / "config.toml").write_text(config)
                options = Options(preset=preset, config=path, resume=True)
                fit(cases, run, plan(cases, run, options), Team(choose_device(self.device)))
        checkpoint = Checkpoint.load(run.model)
        checkpoint.network.to(choose_device(self.device))
        return checkpoint

    def _config(self, name: str, distance: bool) -> str:
        trunk = MODELS.get(name, "cross")
        network: dict[str, Any] = {"trunk": trunk, "query_distance": distance}
        training = {"steps": self.steps, "keep_shapes": False, "calibrate": False}
        changes: dict[str, Any] = {} if self.full else dict(_SMALL_STEP)
        if name != FAST:
            network["context"] = "queries"
            width = 128 if name == SCALED_UP else _SMALL_WIDTHS.get(trunk, 64)
            if name == SCALED_UP or not self.full:
                network |= {"width": width, "head_width": width, "hidden": width}
            if not self.full:
                network |= {"heads": 1, "per_field": False}
                changes |= {"schedule": "linear", "standardise": True}
        return tomli_w.dumps({"architecture": network, "training": training | changes})

    def _generated(self, recipe: Recipe) -> Path:
        path = self.folder / "data" / f"{recipe.problem}-{recipe.family or 'mixed'}.h5"
        if not path.exists():
            generate(recipe, path, cores())
        return path


class _Part(DataSet):
    """A data set with only its first training cases, and the first points of its fixed cloud."""

    def __init__(self, path: Path, share: float, tokens: int | None) -> None:
        super().__init__(path)
        self.share, self.tokens = share, tokens

    def table(self, features: str, split: str, parameters: bool = False) -> Table:
        table = super().table(features, split, parameters)
        if count := self.tokens:
            names = ("cloud_points", "cloud_features", "cloud_inside")
            clouds = {name: getattr(table, name)[:, :count] for name in names}
            table = replace(table, cloud=table.cloud[:count], **clouds)
        if split != "train":
            return table
        kept = math.ceil(self.share * len(table))
        measures = {name: values[:kept] for name, values in table.measures.items()}
        return replace(table, cases=table.cases[:kept], measures=measures)
