"""A whole model: its operators, and the scaling of their features and outputs."""

from collections.abc import Iterator
from typing import cast

import torch
from torch import Tensor, nn

from argent.nn.baselines import DeepONet, PointDeepONet
from argent.nn.config import Architecture, Signature
from argent.nn.operators import Argent, Memory, Operator
from argent.nn.trunk import Points

_BASELINES = {"deeponet": DeepONet, "point-deeponet": PointDeepONet}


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
        kind = _BASELINES.get(architecture.trunk, Argent)
        self.operators = nn.ModuleList(kind(signature, architecture, n) for n in shares)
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
