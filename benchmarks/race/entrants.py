"""Who races, and how each is built and trained."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import nn

from argent.data.batch import signature_of
from argent.data.dataset import DataSet, Table
from argent.nn import Network, Points
from benchmarks.race.peers import Gino, Size, Transolver
from trainer.feed import Feed, Lesson
from trainer.learner import Learner, standardise
from trainer.settings import Settings, Training
from trainer.team import Team


def _one_cycle(number: int, fraction: float) -> float:
    """torch's OneCycleLR with its defaults, by the clock."""
    if fraction < 0.3:
        return 1e-3 * (1 - 0.96 * math.cos(fraction / 0.6 * math.pi) ** 2)
    return 1e-3 * math.cos((fraction - 0.3) / 1.4 * math.pi) ** 2


def _halving(number: int, fraction: float) -> float:
    return 1e-3 / 2 ** int(6 * fraction)


#: Each peer's rate, weight decay and gradient clip, from its authors' scripts. Both use AdamW.
_OWN: dict[str, tuple[Callable[[int, float], float], float, float]] = {
    "Transolver": (_one_cycle, 1e-5, 0.1),
    "GINO": (_halving, 1e-4, 0.0),
}


class _EvenFeed(Feed):
    """Queries that lie as a test's do, for Transolver reads the shape from them."""

    def __init__(self, table: Table, training: Training, team: Team) -> None:
        super().__init__(table, replace(training, queries=4 * training.queries), team)

    def lesson(self, number: int) -> Lesson:
        batch = (lesson := super().lesson(number)).batch
        chosen = torch.multinomial(batch.weight[..., 0], self.training.queries // 4)
        kept = torch.arange(len(chosen))[:, None], chosen
        batch = batch._replace(
            queries=Points(*(part[kept] for part in batch.queries)),
            weight=torch.ones_like(batch.weight[kept]),
            **{name: getattr(batch, name)[kept] for name in ("target", "prior", "gain")},
        )
        return lesson._replace(batch=batch)


@dataclass(frozen=True, eq=False)
class Entrant:
    """A peer's recipe is "own" or "fast". ArGEnT's is "paper" or "fast"."""

    network: str
    recipe: str
    size: Size | None = None
    #: Changes to the preset, as in a settings file.
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: False for the network and steps of a long run, which the shipped models have.
    brief: bool = True

    @property
    def name(self) -> str:
        recipe = "own recipe" if self.recipe == "own" else f"`{self.recipe}`"
        return f"{self.network}, {recipe}" + " for long runs" * (not self.brief)

    @property
    def preset(self) -> str:
        """Whose features it has. The paper's are the peers' own: position and distance."""
        return "fast" if self.recipe == "fast" else "paper"

    def learner(self, data: DataSet, minutes: float) -> Learner:
        changes, team = (
            (self.changes, {"training": {"minutes": minutes}}),
            Team(torch.device("cpu")),
        )
        settings = Settings.for_problem(data.problem, self.preset, *changes, on_cpu=self.brief)
        training, table = settings.training, data.table(data.presets[self.preset], "train")
        torch.manual_seed(training.seed)
        network = Network(signature_of(table), settings.architecture)
        if self.size:
            network.operators = nn.ModuleList([self._peer(network, table, self.size)])
        if self.recipe == "own":
            rate, decay, clip = _OWN[self.network]
            training = replace(training, loss="relative", standardise=True, weight_decay=decay)
        if self.network == "GINO":  # torch has no Fourier transform in bf16
            training = replace(training, mixed_precision=False)
        if training.standardise:
            standardise(network, table)
        feed = _EvenFeed if self.recipe == "own" else Feed
        learner = Learner(network, [feed(table, training, team)], training, team)
        if self.network == "GINO":  # nor a fused Adam for complex weights
            learner.optimisers[0].param_groups[0]["fused"] = False
        if self.recipe == "own":
            learner.rate, learner.clip = rate, clip
        return learner

    def _peer(self, network: Network, table: Table, size: Size) -> nn.Module:
        signature = network.signature
        if self.network == "Transolver":
            return Transolver(signature, size)
        places = np.concatenate([table.points[row, :512] for row in table.spread(256)])
        low, high = torch.from_numpy(places[:, : signature.dimension]).aminmax(dim=0)
        box = torch.stack([low - 0.02 * (high - low), high + 0.02 * (high - low)])
        return Gino(signature, size, box, informed=self.recipe == "fast")
