"""The networks that the paper compares ArGEnT with. Neither has attention."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from argent.nn.config import Architecture, Signature
from argent.nn.layers import Mlp, full_precision
from argent.nn.operators import Memory, Operator
from argent.nn.trunk import Points

_FREQUENCY = 10.0  # ω₀ of the sine layers, as Park and Kang have it


class DeepONet(Operator):
    """Lu et al. (2021). Its one branch takes the inputs and then the shape's parameters."""

    def __init__(self, signature: Signature, architecture: Architecture, targets: int) -> None:
        super().__init__(signature, architecture)
        a, features = architecture, signature.features - self.skipped
        self.output = Mlp(features, a.width, a.embed_layers, a)
        self.branch = Mlp(sum(signature.branches), targets * a.width, a.branch_layers, a)

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> Memory:
        with full_precision(cloud.real):
            return Memory.of([], self.branch(torch.cat(inputs, dim=-1)), self.output.last)

    def forward(self, positions: Tensor, features: Tensor, memory: Memory) -> Tensor:
        return memory.combine(self.output.body(features[..., self.skipped :]))


class PointDeepONet(Operator):
    """Park and Kang (2024): a PointNet reads the domain's points, and sine layers the queries.

    It departs from their network in three ways. The mean of the sine layers is over the domain's
    points and not the queries, and layers are normalised by point and not by batch, so that a value
    depends on its own design alone. No tanh ends it, since the outputs are not scaled to ±1.
    """

    def __init__(self, signature: Signature, architecture: Architecture, targets: int) -> None:
        super().__init__(signature, architecture)
        w, dimension = architecture.width, signature.dimension
        self.sines = nn.ModuleList(nn.Linear(*pair) for pair in pairwise([dimension, w, 2 * w, w]))
        for number, layer in enumerate(self.sines):
            inputs = (weight := layer.get_parameter("weight")).shape[1]
            bound = (6 / inputs) ** 0.5 / _FREQUENCY if number else 1 / inputs
            nn.init.uniform_(weight, -bound, bound)
        self.point_net = _stack(dimension, 32, 64, w, normalised=True)
        self.branch = _stack(sum(signature.branches), w, 2 * w, w) if signature.branches else None
        self.coefficients = _stack(w, w, 2 * w, w)
        self.basis = _stack(w + signature.features - self.skipped, w, 2 * w, targets * w)
        self.bias = nn.Parameter(torch.zeros(targets))

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> Memory:
        real = context.real[..., None]  # (batch, n, 1)
        # SiLU never falls below -1, so padding cannot be the maximum.
        design = self.point_net(context.positions).masked_fill(~real, -1).amax(dim=1)
        if self.branch:
            design = design + self.branch(torch.cat(inputs, dim=-1))
        mean = (self._waves(context.positions) * real).sum(dim=1) / real.sum(dim=1).clamp(min=1)
        weight = self.coefficients(design * mean).to(self.bias.dtype)  # (batch, width)
        return Memory([], weight[:, None], self.bias.expand(len(weight), -1))

    def forward(self, positions: Tensor, features: Tensor, memory: Memory) -> Tensor:
        basis = self.basis(torch.cat([self._waves(positions), features[..., self.skipped :]], -1))
        basis = basis.unflatten(-1, (len(self.bias), -1))  # (batch, m, target, width)
        return (basis * memory.weight[:, None]).sum(dim=-1) + memory.bias[:, None]

    def _waves(self, values: Tensor) -> Tensor:
        with full_precision(values):
            for layer in self.sines:
                values = torch.sin(_FREQUENCY * layer(values))
        return values


def _stack(*sizes: int, normalised: bool = False) -> nn.Sequential:
    stack = nn.Sequential()
    for inputs, outputs in pairwise(sizes):
        norm = [nn.LayerNorm(outputs)] if normalised else []
        stack.extend([nn.Linear(inputs, outputs), *norm, nn.SiLU()])
    return stack
