"""Rotary position embeddings in two or three dimensions (equations 15 to 18)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Rotation(NamedTuple):
    """Θ(x) for a set of points. It turns channel l together with channel l + d / 2."""

    cos: Tensor  # (batch, 1, n, d / 2)
    sin: Tensor

    def __call__(self, heads: Tensor) -> Tensor:
        first, second = heads.chunk(2, dim=-1)  # (batch, head, n, d / 2)
        cos, sin = self.cos.to(heads.dtype), self.sin.to(heads.dtype)
        return torch.cat([first * cos - second * sin, first * sin + second * cos], dim=-1)


class Rope(nn.Module):
    """Each axis gets an equal share of a head's channel pairs. Pairs left over do not turn."""

    rates: Tensor

    def __init__(self, dimension: int, head_width: int, scale: float, base: float) -> None:
        super().__init__()
        pairs = head_width // (2 * dimension)
        per_axis = scale * base ** (-torch.arange(pairs) / pairs)
        rates = torch.zeros(dimension, head_width // 2)
        rates[:, : dimension * pairs] = torch.block_diag(*[per_axis] * dimension)
        self.register_buffer("rates", rates, persistent=False)

    def forward(self, positions: Tensor) -> Rotation:
        # Not a matrix product, which mixed precision would round: angles reach thousands.
        angles = (positions[:, None, :, :, None] * self.rates).sum(dim=-2)
        return Rotation(angles.cos(), angles.sin())
