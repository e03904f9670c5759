"""One entrant's training and timing, in a process of its own so that its memory is its own."""

import copy
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass, field
from math import prod
from pathlib import Path

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from argent.data.batch import take
from argent.data.dataset import DataSet, Table
from argent.devices import choose_device
from argent.evaluation import case_errors
from argent.nn import Network
from argent.nn.folded import Affine, fold
from benchmarks.memory import peak_gigabytes
from benchmarks.race.entrants import Entrant

QUERIES = 65_536
_CHECKS = np.append(
    np.geomspace(1 / 200, 0.2, 9), np.linspace(0.3, 1, 8)
)  # shares of the time, after which to validate


@dataclass
class Lap:
    #: Seconds of training, and each score's mean error on the validation shapes by then.
    curve: list[tuple[float, list[float]]] = field(default_factory=list)
    steps: int = 0


@dataclass(frozen=True)
class Result:
    lap: Lap
    weights: int
    #: Each score's mean on the test shapes.
    errors: list[float]
    #: A second: queries, their floating-point operations, and those of plain matrix products.
    queries: float
    operations: float
    product_rate: float
    #: By the end of training, with the libraries that the network imports.
    gigabytes: float


def race(entrant: Entrant, path: Path, seconds: float, cores: int) -> Result:
    torch.set_num_threads(cores)
    choose_device("cpu")
    with DataSet(path) as data:
        network, lap = train(entrant, data, seconds)
        gigabytes, test = peak_gigabytes(), data.table(data.presets[entrant.preset], "test")
        errors = case_errors(data.problem, network, test).relative_l2.mean(axis=0).tolist()
        speed = query_speed(network, test, ours=not entrant.size)
    weights = sum(parameter.numel() for parameter in network.parameters())
    return Result(lap, weights, errors, *speed, product_rate(), gigabytes)


def train(
    entrant: Entrant,
    data: DataSet,
    seconds: float,
    clock: Callable[[], float] = time.perf_counter,
    checks: np.ndarray = _CHECKS,
) -> tuple[Network, Lap]:
    """The network at its best validation. The clock stands still while it is validated."""
    learner, lap = entrant.learner(data, seconds / 60), Lap()
    table = data.table(data.presets[entrant.preset], "validation")
    spent, least, best = 0.0, np.inf, learner.network
    for until in seconds * checks:
        if spent >= until:
            continue
        while spent < until:
            started = clock()
            learner.step(lap.steps, spent / seconds)
            spent, lap.steps = spent + clock() - started, lap.steps + 1
        found = case_errors(data.problem, learner.network, table, 1024, rows=table.spread(60))
        lap.curve.append((spent, (errors := found.relative_l2.mean(axis=0)).tolist()))
        if errors.mean() < least:
            least, best = errors.mean(), copy.deepcopy(learner.network)
    learner.feeds[0].close()
    return best, lap


@torch.inference_mode()
def query_speed(network: Network, table: Table, ours: bool) -> tuple[float, float]:
    """Queries and operations a second, from one design's features to its outputs.

    Each network takes the queries in the chunks that suit it best.
    """
    batch = take(table, np.array([0]), slice(None), torch.device("cpu"))
    rows = torch.arange(QUERIES) % batch.target.shape[1]
    positions, features = (part[0, rows] for part in batch.queries[:2])

    def run(chunk: int) -> None:
        memories = network.encode(
            batch.cloud, batch.cloud._replace(real=batch.inside), batch.inputs
        )
        query = fold(network, memories) if ours else None
        for at, given in zip(positions.split(chunk), features.split(chunk), strict=True):
            query(at, given) if query else network.query(at[None], given[None], memories)

    def timed(chunk: int, repeats: int = 1) -> float:
        return min(timeit.repeat(lambda: run(chunk), number=1, repeat=repeats))

    seconds = timed(chunk := min((1024, 2048, 4096, 16_384), key=timed), 3)
    fused = {
        torch.ops.mkldnn._linear_pointwise: lambda x, *_, out_shape: 2 * x[1] * prod(out_shape)
    }
    with FlopCounterMode(display=False, custom_mapping=fused) as counter:
        run(chunk)
    return QUERIES / seconds, counter.get_total_flops() / seconds


def product_rate() -> float:
    """Operations a second in large fp32 products, by the quicker of torch's two ways."""
    values, layer = torch.randn(2048, 512), Affine(torch.randn(512, 512), None)
    ways = (lambda: layer(values)), (lambda: values @ layer.weight.T)
    return 2 * 2048 * 512**2 / min(min(timeit.repeat(way, number=1, repeat=20)) for way in ways)
