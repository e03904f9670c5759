"""The ArGEnT DeepONet (equation 2): a trunk for the geometry, and branches for other inputs."""

import math
from typing import NamedTuple

from torch import Tensor, nn

from argent.nn.config import Architecture, Signature
from argent.nn.layers import Mlp, full_precision
from argent.nn.trunk import BlockMemory, Points, Trunk


class Memory(NamedTuple):
    """What one operator keeps of a design. Its size does not depend on the queries."""

    blocks: list[BlockMemory]
    weight: Tensor  # (batch, target, width): the trunk's last layer, times the branches
    bias: Tensor  # (batch, target)

    @classmethod
    def of(cls, blocks: list[BlockMemory], coefficients: Tensor, last: nn.Linear) -> "Memory":
        coefficients = coefficients.unflatten(-1, (-1, last.out_features))  # (batch, target, J)
        return cls(blocks, coefficients @ last.weight, coefficients @ last.bias)

    def combine(self, basis: Tensor) -> Tensor:
        with full_precision(basis):
            return basis.to(self.weight.dtype) @ self.weight.mT + self.bias[:, None]


class Operator(nn.Module):
    """A network for one target or for all. `forward` is pointwise in the queries."""

    def __init__(self, signature: Signature, architecture: Architecture) -> None:
        super().__init__()
        self.skipped = architecture.skipped(signature)

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> Memory:
        raise NotImplementedError


class Argent(Operator):
    def __init__(self, signature: Signature, architecture: Architecture, targets: int) -> None:
        super().__init__(signature, architecture)
        a = architecture
        self.trunk = Trunk(signature, a)
        self.output = Mlp(a.width, a.width if signature.branches else targets, a.output_layers, a)
        self.branches = nn.ModuleList(
            Mlp(size, targets * a.width, a.branch_layers, a) for size in signature.branches
        )

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> Memory:
        blocks, last = self.trunk.encode(cloud, context, inputs), self.output.last
        if not self.branches:
            batch = len(cloud.real)
            return Memory(blocks, last.weight.expand(batch, -1, -1), last.bias.expand(batch, -1))
        with full_precision(cloud.real):
            factors = [branch(x) for branch, x in zip(self.branches, inputs, strict=True)]
            return Memory.of(blocks, math.prod(factors[1:], start=factors[0]), last)

    def forward(self, positions: Tensor, features: Tensor, memory: Memory) -> Tensor:
        return memory.combine(self.output.body(self.trunk(positions, features, memory.blocks)))
