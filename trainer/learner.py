"""A network with its optimisers: one training step, and the state that a resumed run needs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from argent.data.batch import Batch, take
from argent.data.dataset import Table
from argent.devices import has_bfloat16
from argent.nn import Network
from trainer.feed import Feed, Lesson
from trainer.muon import Muon
from trainer.settings import Training
from trainer.team import Team

_WARM_UP = 0.02  # of the run
_FIRST_SHARE = 0.1
_GPU_ROUND = 16
_SAMPLE_BYTES = 16 << 20


class Loss(nn.Module):
    """A module, so that the whole of it is compiled and distributed together."""

    def __init__(self, network: Network, training: Training, mixed: bool) -> None:
        super().__init__()
        self.network, self.training_settings, self.mixed = network, training, mixed

    def forward(self, lessons: list[Lesson]) -> Tensor:
        parts = [(self._of_cases(each.batch, each.floor) * each.share).sum() for each in lessons]
        return torch.stack(parts).sum()

    def _of_cases(self, batch: Batch, floor: Tensor) -> Tensor:
        network, training = self.network, self.training_settings
        with torch.autocast(floor.device.type, torch.bfloat16, enabled=self.mixed):
            predicted = batch.predicted(network)
        weight = batch.weight ** (1 - training.focus)
        misses = (predicted - batch.target) ** 2 + floor[:, None] ** 2  # (batch, point, target)
        squares = (weight * misses).mean(dim=1)  # (batch, target)
        if training.loss == "mse":  # of what the network itself gives, such as z-scores
            if not network.signature.mixing:
                squares = squares / (batch.gain * network.output_spread).square().mean(dim=1)
            return squares.mean(dim=1)
        errors = (squares + 1e-16).sqrt()
        if training.loss == "robust":
            errors = errors + 2 * (weight * (misses + 1e-30).sqrt()).mean(dim=1)
        return ((errors / batch.norms.clamp(min=1e-12)) ** training.power).mean(dim=1)


class Learner:
    """`round` is how many steps may pass before a loss is read, which makes a GPU wait."""

    def __init__(
        self, network: Network, feeds: Sequence[Feed], training: Training, team: Team
    ) -> None:
        self.network, self.feeds, self.training = network.to(team.device), feeds, training
        self.mixed = training.mixed_precision and has_bfloat16(team.device)
        self.round = 1 if team.device.type == "cpu" else _GPU_ROUND
        self.optimisers = _optimisers(network, training)
        self.rate: Callable[[int, float], float] = partial(learning_rate, training)
        #: The largest norm of the gradient, or 0 for any.
        self.clip = 1.0 if training.optimiser == "muon" else 0.0
        self._loss: Callable[[list[Lesson]], Tensor]
        self._loss = team.distributed(Loss(network, training, self.mixed))
        if training.compile or training.cuda_graphs:
            mode = "reduce-overhead" if training.cuda_graphs else None
            self._loss = torch.compile(self._loss, dynamic=False, mode=mode)

    def step(self, number: int, fraction: float) -> Tensor:
        """Take step `number`, at `fraction` of the run. Gives this process's part of the loss."""
        training = self.training
        self.network.zero_grad()
        if training.cuda_graphs:
            torch.compiler.cudagraph_mark_step_begin()
        loss = self._loss([feed.lesson(number) for feed in self.feeds])
        value = loss.detach().clone()  # a graph's next replay writes over its outputs
        loss.backward()
        if self.clip:
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.clip, foreach=True)
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = self.rate(number, fraction)
            optimiser.step()
        return value

    def state(self) -> dict[str, Tensor]:
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        for number, optimiser in enumerate(self.optimisers):
            for parameter, moments in optimiser.state_dict()["state"].items():
                tensors |= {f"{number}/{parameter}/{name}": v for name, v in moments.items()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        owners: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, value in tensors.items():
            owner, _, name = key.partition("/")
            owners[owner][name] = value
        self.network.load_state_dict(owners["network"])
        for number, optimiser in enumerate(self.optimisers):
            state: dict[int, dict[str, Tensor]] = defaultdict(dict)
            for key, value in owners[str(number)].items():
                parameter, _, name = key.partition("/")
                state[int(parameter)][name] = value
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})


def learning_rate(training: Training, step: int, fraction: float) -> float:
    if training.schedule == "exponential":
        return training.rate * 0.99 ** (step // 200)
    warm = max(fraction / _WARM_UP, (step + 1) / 200)
    return training.rate * min(warm, 1.0) * max(1 - fraction, 0.0)


def standardise(network: Network, table: Table) -> None:
    """Give features and outputs zero mean and unit spread over the training set."""
    each = 4 * 256 * table.points.shape[2] + 4 * table.cloud_features[0].size  # bytes
    cases = table.spread(min(1024, max(_SAMPLE_BYTES // each, 64)))
    batch = take(table, cases, slice(256), torch.device("cpu"))
    columns = {"feature": batch.queries.features}
    if table.mixing:  # the outputs are shares of the drivers, and start as a small correction
        network.output_spread.fill_(_FIRST_SHARE)
    else:
        # On a wall the gain may vanish, and the few outputs there say nothing of the rest.
        outputs = ((batch.target - batch.prior) / batch.gain).nan_to_num(0, 0, 0)
        columns["output"] = outputs.clamp(
            *outputs.flatten(0, 1).quantile(torch.tensor([0.01, 0.99]), 0)
        )
    for name, values in columns.items():
        spread, mean = torch.std_mean(values, dim=(0, 1))
        network.get_buffer(f"{name}_mean").copy_(mean)
        network.get_buffer(f"{name}_spread").copy_(torch.where(spread > 1e-6, spread, 1.0))


def _optimisers(network: Network, training: Training) -> list[torch.optim.Optimizer]:
    """Muon orthogonalises the updates of square-ish matrices. Adam takes the rest."""
    matrices, others = list[Tensor](), list[Tensor]()
    for parameter in network.parameters():
        wide = parameter.ndim == 2 and min(parameter.shape) >= 16
        (matrices if wide and training.optimiser == "muon" else others).append(parameter)
    decay = 0.0 if matrices else training.weight_decay
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(others, weight_decay=decay, fused=True)
    ]
    if matrices:
        halved = has_bfloat16(matrices[0].device)
        precision = torch.bfloat16 if halved else torch.float32
        optimisers.append(Muon(matrices, training.weight_decay, precision))
    return optimisers
