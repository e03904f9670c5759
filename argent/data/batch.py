"""Cached cases as tensors, and a network's prediction for them."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from argent.arrays import Flags, Floats, Integers
from argent.data.dataset import Table
from argent.nn import Network, Points, Signature
from argent.nn.mixing import corrected


class Batch(NamedTuple):
    queries: Points
    cloud: Points
    inside: Tensor  # (batch, token)
    inputs: list[Tensor]
    weight: Tensor  # (batch, point, 1): the share of the domain that a point stands for
    target: Tensor  # (batch, point, target)
    prior: Tensor
    gain: Tensor
    norms: Tensor  # (batch, target)

    def predicted(self, network: Network) -> Tensor:
        outputs = network(self.queries, self.cloud, self.inside, self.inputs)
        return corrected(self.prior, self.gain, outputs, network.signature.mixing)


def take(table: Table, cases: Integers, points: Integers | slice, device: torch.device) -> Batch:
    """Some cases (batch,) at a run of their points, or at points (batch, m) of each one's own."""

    def tensor(values: Floats | Flags) -> Tensor:
        return torch.from_numpy(values).to(device, non_blocking=device.type == "cuda")

    rows = table.points[cases if isinstance(points, slice) else cases[:, None], points]
    position, weight, target, prior, gain, features = tensor(rows).split(list(table.widths), -1)
    inside = tensor(table.cloud_inside[cases])
    queries = Points(position, features, torch.ones_like(weight[..., 0], dtype=torch.bool))
    cloud = Points(
        tensor(table.cloud_points[cases]),
        tensor(table.cloud_features[cases]),
        torch.ones_like(inside),
    )
    inputs = [tensor(branch[cases]) for branch in table.branches]
    return Batch(
        queries, cloud, inside, inputs, weight, target, prior, gain, tensor(table.norms[cases])
    )


def signature_of(table: Table) -> Signature:
    dimension, _, targets, _, _, features = table.widths
    branches = tuple(int(np.shape(branch)[1]) for branch in table.branches)
    outputs = sum(rows * columns for rows, columns in table.mixing) or targets
    return Signature(dimension, features, outputs, branches, table.distance_columns, table.mixing)
