"""A model's errors on the cases of a data set."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from argent import problems
from argent.arrays import Integers
from argent.checkpoint import Checkpoint
from argent.data.batch import take
from argent.data.dataset import DataSet, Table
from argent.errors import InputError
from argent.metrics import Errors, errors_between
from argent.nn import Network
from argent.problems.description import Problem

_POINTS_AT_ONCE = 8192


def table_for(checkpoint: Checkpoint, data: DataSet, split: str) -> Table:
    """A split's features, if they are exactly those that the checkpoint was trained on."""
    imported = data.problem.origin and checkpoint.problem.origin  # their names may differ
    if data.problem.name != checkpoint.problem.name and not imported:
        mine, theirs = checkpoint.problem.name, data.problem.name
        raise InputError(f"{data.path} holds {theirs} cases, but the model is for {mine}.")
    if data.problem.origin and data.problem != checkpoint.problem:
        raise InputError(
            f"{data.path} was imported apart from the model's own data, and is scaled otherwise. "
            f"Rebuild it with: python -m trainer prepare {data.path} --for MODEL"
        )
    table = data.table(checkpoint.features, split, checkpoint.network.architecture.parametric)
    if table.cloud.shape != checkpoint.cloud.shape or not np.allclose(
        table.cloud, checkpoint.cloud
    ):
        raise InputError(
            f"{data.path} was prepared on another geometry cloud than the model's. "
            f"Rebuild it with: python -m trainer prepare {data.path} --for MODEL"
        )
    return table


@torch.no_grad()
def case_errors(
    problem: Problem,
    network: Network | None,
    table: Table,
    points: int | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
    rows: Integers | None = None,
) -> Errors:
    """Errors (case, score) at each case's first `points`. With no network, the prior's."""
    rows = np.arange(len(table)) if rows is None else rows
    device = torch.device("cpu") if network is None else network.feature_mean.device
    step = max(_POINTS_AT_ONCE // max(points or table.points.shape[1], len(table.cloud)), 1)
    measure = problems.scores(problem).errors if problem.scores else errors_between
    parts = []
    for start in range(0, len(rows), step):
        progress(start / len(rows))
        batch = take(table, rows[start : start + step], slice(points), device)
        predicted = batch.prior if network is None else batch.predicted(network)
        parts.append(measure(*(t.cpu().numpy() for t in (predicted, batch.target, batch.weight))))
    return Errors(*map(np.concatenate, zip(*parts, strict=True)))


def summarise(errors: Errors, data: DataSet, table: Table) -> dict[str, Any]:
    """For all cases and for each family: counts, and statistics of each target's error."""
    families = data.families[table.cases]
    groups = {"all": np.ones(len(table), dtype=bool)} | {
        f: families == f for f in sorted(set(families))
    }
    summary = {}
    for family, chosen in groups.items():
        relative = errors.relative_l2[chosen]
        statistics = {
            "mean": relative.mean(axis=0),
            "median": np.median(relative, axis=0),
            "p90": np.quantile(relative, 0.9, axis=0),
            "worst": relative.max(axis=0),
            "mae": errors.mae[chosen].mean(axis=0),
        }
        summary[family] = {
            "cases": int(chosen.sum()),
            "shapes": len(set(data.shape_ids[table.cases][chosen])),
            "targets": {
                target: {name: float(values[index]) for name, values in statistics.items()}
                for index, target in enumerate(data.problem.scored)
            },
        }
    return summary
