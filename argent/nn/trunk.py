"""The self-, cross- and hybrid-attention trunks of the paper's figure 1."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from argent.nn.attention import Attention, Summary
from argent.nn.config import Architecture, Signature
from argent.nn.layers import FeedForward, Mlp
from argent.nn.rope import Rope


class Points(NamedTuple):
    positions: Tensor  # (batch, n, dimension)
    features: Tensor  # (batch, n, feature)
    real: Tensor  # (batch, n); False marks padding


class BlockMemory(NamedTuple):
    """What one block keeps of a design."""

    summary: Summary
    modulation: Tensor | None


class Block(nn.Module):
    """Residual attention, then a residual feed-forward."""

    def __init__(self, dimension: int, architecture: Architecture, layer: int) -> None:
        super().__init__()
        a = architecture
        self.attends_to_self = a.trunk == "self" or (a.trunk == "hybrid" and layer > 0)
        scale = a.rope_scales[min(layer, len(a.rope_scales) - 1)]
        self.rope = Rope(dimension, a.head_width, scale, a.rope_base)
        self.attention = Attention(a.attention, a.width, a.heads, a.head_width)
        self.feed_forward = FeedForward(a)

    def forward(self, stream: Tensor, positions: Tensor, memory: BlockMemory) -> Tensor:
        stream = stream + self.attention(stream, memory.summary, self.rope(positions))
        return stream + self.feed_forward(stream, memory.modulation)


class Trunk(nn.Module):
    """`encode` reads a design once. `forward` is then pointwise in the queries."""

    def __init__(self, signature: Signature, architecture: Architecture) -> None:
        super().__init__()
        a = architecture
        self.skipped = a.skipped(signature)
        self.embed = Mlp(signature.features - self.skipped, a.width, a.embed_layers, a)
        self.embed_geometry = (
            None if a.trunk == "self" else Mlp(signature.features, a.width, a.embed_layers, a)
        )
        self.blocks = nn.ModuleList(Block(signature.dimension, a, n) for n in range(a.layers))
        self.uses_context = a.trunk != "cross"
        self.modulate = None
        if a.modulated:
            self.modulate = Mlp(a.width + sum(signature.branches), 2 * a.width * a.layers, 3, a)
            nn.init.zeros_(self.modulate.last.weight)

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> list[BlockMemory]:
        """Cross-attention reads `cloud`. Self-attention reads `context`, points of the domain."""
        if self.embed_geometry is None:
            cloud, geometry = context, self._embedded(context.features)
        else:
            geometry = self.embed_geometry(cloud.features)
        stream = self._embedded(context.features) if self.uses_context else geometry
        modulations: list[Tensor | None] = [None] * len(self.blocks)
        if self.modulate is not None:
            real = cloud.real[..., None]
            pooled = (geometry * real).sum(dim=1) / real.sum(dim=1).clamp(min=1)
            both = self.modulate(torch.cat([pooled, *inputs], dim=-1))
            modulations = list(both.chunk(len(self.blocks), dim=-1))

        memories: list[BlockMemory] = []
        for block, modulation in zip(self.blocks, modulations, strict=True):
            assert isinstance(block, Block)
            points, tokens = (context, stream) if block.attends_to_self else (cloud, geometry)
            summary = block.attention.summarise(tokens, points.real, block.rope(points.positions))
            memories.append(BlockMemory(summary, modulation))
            if self.uses_context and len(memories) < len(self.blocks):
                stream = block(stream, context.positions, memories[-1])
        return memories

    def forward(self, positions: Tensor, features: Tensor, memories: list[BlockMemory]) -> Tensor:
        stream = self._embedded(features)  # (batch, m, width)
        for block, memory in zip(self.blocks, memories, strict=True):
            stream = block(stream, positions, memory)
        return stream

    def _embedded(self, features: Tensor) -> Tensor:
        return self.embed(features[..., self.skipped :])
