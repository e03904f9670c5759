"""The ArGEnT DeepONet (equation 2): a trunk for the geometry, and branches for other inputs."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from argent.nn.config import Architecture, Signature
from argent.nn.layers import Mlp
from argent.nn.trunk import BlockMemory, Points, Trunk


class Memory(NamedTuple):
    """What one operator keeps of a design. Its size does not depend on the queries."""

    blocks: list[BlockMemory]
    weight: Tensor  # (batch, target, width): the trunk's last layer, times the branches
    bias: Tensor  # (batch, target)


class Operator(nn.Module):
    """One trunk with its branches, for one target or for all."""

    def __init__(self, signature: Signature, architecture: Architecture, targets: int) -> None:
        super().__init__()
        a = architecture
        self.targets = targets
        self.trunk = Trunk(signature, a)
        self.output = Mlp(a.width, a.width if signature.branches else targets, a.output_layers, a)
        self.branches = nn.ModuleList(
            Mlp(size, targets * a.width, a.branch_layers, a) for size in signature.branches
        )

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> Memory:
        blocks = self.trunk.encode(cloud, context, inputs)
        weight, bias, batch = self.output.last.weight, self.output.last.bias, len(cloud.real)
        if not self.branches:
            return Memory(blocks, weight.expand(batch, -1, -1), bias.expand(batch, -1))
        with _full_precision(weight):
            factors = [branch(x) for branch, x in zip(self.branches, inputs, strict=True)]
            coefficients = torch.stack(factors).prod(dim=0) if factors[1:] else factors[0]
            coefficients = coefficients.unflatten(-1, (self.targets, -1))  # (batch, target, J)
            return Memory(blocks, coefficients @ weight, coefficients @ bias)

    def forward(self, positions: Tensor, features: Tensor, memory: Memory) -> Tensor:
        basis = self.output.body(self.trunk(positions, features, memory.blocks))
        with _full_precision(basis):
            return basis.to(memory.weight.dtype) @ memory.weight.mT + memory.bias[:, None]


class Network(nn.Module):
    """Features and outputs are standardised by buffers, which start as the identity."""

    feature_mean: Tensor
    feature_spread: Tensor
    output_mean: Tensor
    output_spread: Tensor

    def __init__(self, signature: Signature, architecture: Architecture) -> None:
        super().__init__()
        self.signature, self.architecture = signature, architecture
        shares = [1] * signature.targets if architecture.per_field else [signature.targets]
        self.operators = nn.ModuleList(Operator(signature, architecture, n) for n in shares)
        for name, size in (("feature", signature.features), ("output", signature.targets)):
            self.register_buffer(f"{name}_mean", torch.zeros(size))
            self.register_buffer(f"{name}_spread", torch.ones(size))

    def __iter__(self) -> Iterator[Operator]:
        return cast(Iterator[Operator], iter(self.operators))

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> list[Memory]:
        cloud, context = (
            p._replace(features=self._standard(p.features).masked_fill(~p.real[..., None], 0))
            for p in (cloud, context)
        )
        return [operator.encode(cloud, context, inputs) for operator in self]

    def query(self, positions: Tensor, features: Tensor, memories: list[Memory]) -> Tensor:
        """The outputs (batch, m, target) at any points."""
        features = self._standard(features)
        outputs = [o(positions, features, memory) for o, memory in zip(self, memories, strict=True)]
        return torch.cat(outputs, dim=-1) * self.output_spread + self.output_mean

    def forward(
        self, queries: Points, cloud: Points, inside: Tensor, inputs: list[Tensor]
    ) -> Tensor:
        """`inside` (batch, n) marks the cloud's points that lie in the domain."""
        from_cloud = self.architecture.context == "cloud"
        context = cloud._replace(real=cloud.real & inside) if from_cloud else queries
        return self.query(queries.positions, queries.features, self.encode(cloud, context, inputs))

    def _standard(self, features: Tensor) -> Tensor:
        return (features - self.feature_mean) / self.feature_spread


def _full_precision(like: Tensor) -> torch.autocast:
    """The inner product cancels large terms, which half precision cannot hold."""
    return torch.autocast(like.device.type, enabled=False)
