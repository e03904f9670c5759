"""The pointwise parts of a network."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from argent.nn.config import Architecture

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": functional.relu,
    "silu": functional.silu,
    "gelu": functional.gelu,
}


class Mlp(nn.Module):
    """`depth` linear layers, with an activation between each two."""

    def __init__(self, inputs: int, outputs: int, depth: int, architecture: Architecture) -> None:
        super().__init__()
        sizes = [inputs, *[architecture.width] * (depth - 1)]
        self.hidden = nn.ModuleList(map(nn.Linear, sizes[:-1], sizes[1:]))
        self.last = nn.Linear(sizes[-1], outputs)
        self.activation = ACTIVATIONS[architecture.activation]

    def body(self, values: Tensor) -> Tensor:
        for layer in self.hidden:
            values = self.activation(layer(values))
        return values

    def forward(self, values: Tensor) -> Tensor:
        return self.last(self.body(values))


class FeedForward(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.gated, self.activation = architecture.gated, ACTIVATIONS[architecture.activation]
        self.up = nn.Linear(architecture.width, architecture.hidden * (1 + self.gated))
        self.down = nn.Linear(architecture.hidden, architecture.width)

    def forward(self, stream: Tensor, modulation: Tensor | None) -> Tensor:
        """`modulation` (batch, 2 × width) scales and shifts the block's input."""
        if modulation is not None:
            scale, shift = modulation[:, None].chunk(2, dim=-1)
            stream = stream * (1 + scale) + shift
        hidden = self.up(stream)
        if self.gated:
            values, gates = hidden.chunk(2, dim=-1)
            return self.down(values * functional.gelu(gates))
        return self.down(self.activation(hidden))


def full_precision(like: Tensor) -> torch.autocast:
    """For inner products that cancel large terms, which half precision cannot hold."""
    return torch.autocast(like.device.type, enabled=False)
