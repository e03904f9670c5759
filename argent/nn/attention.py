"""Softmax, Fourier and Galerkin attention (equations 9 to 14), split into keys and queries."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from argent.nn.config import AttentionKind
from argent.nn.rope import Rotation


class Tokens(NamedTuple):
    """Softmax attention cannot reduce a shape, and keeps all of it."""

    keys: Tensor  # (batch, head, n, d)
    values: Tensor  # (batch, head, n, d)
    real: Tensor  # (batch, n)


Summary = Tensor | Tokens


class Attention(nn.Module):
    def __init__(self, kind: AttentionKind, width: int, heads: int, head_width: int) -> None:
        super().__init__()
        self.kind, self.heads = kind, heads
        self.queries, self.keys, self.values = (
            _projection(width, heads, head_width) for _ in range(3)
        )
        self.output = nn.Linear(heads * head_width, width)

        def norm(*kinds: AttentionKind) -> nn.Module:
            return nn.LayerNorm(head_width) if kind in kinds else nn.Identity()

        self.query_norm = norm("fourier")
        self.key_norm = norm("fourier", "galerkin")
        self.value_norm = norm("galerkin")

    def summarise(self, tokens: Tensor, real: Tensor, rotation: Rotation) -> Summary:
        """Everything that queries need of the tokens (batch, n, width).

        Both linear kinds need only KᵀV / n, since (Q Kᵀ) V = Q (Kᵀ V).
        """
        keys = rotation(self.key_norm(self._split(self.keys(tokens))))
        values = self.value_norm(self._split(self.values(tokens)))
        if self.kind == "softmax":
            return Tokens(keys, values, real)
        weights = real / real.sum(-1, keepdim=True).clamp(min=1)  # padding counts for nothing
        return keys.mT @ (
            values * weights[:, None, :, None].to(values.dtype)
        )  # (batch, head, d, d)

    def forward(self, stream: Tensor, summary: Summary, rotation: Rotation) -> Tensor:
        queries = rotation(self.query_norm(self._split(self.queries(stream))))
        if isinstance(summary, Tokens):
            mask = summary.real[:, None, None]
            mixed = scaled_dot_product_attention(queries, summary.keys, summary.values, mask)
        else:
            mixed = queries @ summary  # (batch, head, m, d)
        return self.output(mixed.transpose(1, 2).flatten(2))

    def _split(self, joined: Tensor) -> Tensor:
        return joined.unflatten(-1, (self.heads, -1)).transpose(1, 2)


def _projection(width: int, heads: int, head_width: int) -> nn.Linear:
    """Each head starts as (orthogonal + identity) / width, as in the authors' code."""
    layer = nn.Linear(width, heads * head_width, bias=False)
    with torch.no_grad():
        for head in layer.weight.split(head_width):
            nn.init.orthogonal_(head).add_(torch.eye(head_width, width)).div_(head_width)
    return layer
