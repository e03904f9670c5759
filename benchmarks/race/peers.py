"""Transolver and GINO as operators of our Network, so that all are fed and measured alike."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from argent.nn import Architecture, Points, Signature
from argent.nn.operators import Memory, Operator


class Size(NamedTuple):
    width: int
    layers: int
    #: Transolver's slices, or the points along each edge of GINO's grid.
    latent: int


class Transolver(Operator):
    """Wu et al. (2024). It reads all queries together, each with the design's inputs."""

    def __init__(self, signature: Signature, size: Size) -> None:
        from physicsnemo.models.transolver import Transolver

        super().__init__(signature, Architecture())
        self.model = Transolver(
            functional_dim=signature.features + sum(signature.branches),
            embedding_dim=signature.dimension,
            out_dim=signature.targets,
            n_layers=size.layers,
            n_hidden=size.width,
            n_head=size.width // 16,
            mlp_ratio=2,
            slice_num=size.latent,
            use_te=False,
        )

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> Memory:
        given = _joined(cloud, inputs)
        return Memory([], given, given)

    def forward(self, positions: Tensor, features: Tensor, memory: Memory) -> Tensor:
        return self.model(_beside(features, memory.weight), positions).float()


class Gino(Operator):
    """Li et al. (2023): from the cloud onto a grid, through an FNO, and from there to the queries.

    Its decoder knows only where a query is. With `informed`, its last layers also take the query's
    features, which it would otherwise gain little from. `box` (2, dimension) holds all queries.
    """

    box: Tensor
    grid: Tensor

    def __init__(self, signature: Signature, size: Size, box: Tensor, informed: bool) -> None:
        from neuralop.layers import integral_transform
        from neuralop.layers.channel_mlp import ChannelMLP
        from neuralop.models import GINO

        super().__init__(signature, Architecture())
        integral_transform.segment_csr = _reduced
        dimension, cell = signature.dimension, 1 / (size.latent - 1)
        channels = signature.features + sum(signature.branches)
        self.model = GINO(
            in_channels=channels,
            out_channels=signature.targets,
            gno_coord_dim=dimension,
            in_gno_radius=1.5 * cell,
            out_gno_radius=1.1 * cell,
            gno_weighting_function="half_cos",
            fno_in_channels=channels,
            fno_n_modes=(size.latent // 2,) * dimension,
            fno_hidden_channels=size.width,
            fno_n_layers=size.layers,
            gno_embed_channels=8,
            in_gno_channel_mlp_hidden_layers=[size.width],
            out_gno_channel_mlp_hidden_layers=[2 * size.width],
            in_gno_pos_embed_type="nerf",
            out_gno_pos_embed_type="nerf",
            gno_use_open3d=False,
            gno_use_torch_scatter=False,
        )
        self.informed = informed
        if informed:
            self.model.projection = ChannelMLP(
                size.width + channels, signature.targets, 4 * size.width, n_layers=3, n_dim=1
            )
        edges = [torch.linspace(0, 1, size.latent)] * dimension
        self.register_buffer("grid", torch.stack(torch.meshgrid(*edges, indexing="ij"), dim=-1))
        self.register_buffer("box", box)

    def encode(self, cloud: Points, context: Points, inputs: list[Tensor]) -> Memory:
        given = _joined(cloud, inputs)
        places, values = self._in_box(cloud.positions), _beside(cloud.features, given)
        nodes = self.grid.flatten(0, -2)
        if bool((places == places[0]).all()):  # the library batches only a cloud that is shared
            lifted = self.model.gno_in(places[0], nodes, values)
        else:
            each = zip(places, values, strict=True)
            lifted = torch.cat([self.model.gno_in(at, nodes, value[None]) for at, value in each])
        latent = self.model.latent_embedding(lifted.unflatten(1, self.grid.shape[:-1]))
        return Memory([], latent.flatten(2).mT, given)  # (batch, node, width)

    def forward(self, positions: Tensor, features: Tensor, memory: Memory) -> Tensor:
        nodes, each = (
            self.grid.flatten(0, -2),
            zip(self._in_box(positions), memory.weight, strict=True),
        )
        found = torch.cat([self.model.gno_out(nodes, at, latent[None]) for at, latent in each])
        if self.informed:
            found = torch.cat([found, _beside(features, memory.bias)], dim=-1)
        return self.model.projection(found.mT).mT

    def _in_box(self, positions: Tensor) -> Tensor:
        return (positions - self.box[0]) / (self.box[1] - self.box[0])


def _joined(cloud: Points, inputs: list[Tensor]) -> Tensor:
    """(batch, input), which has no columns where a problem has no branch."""
    return torch.cat([cloud.positions[:, 0, :0], *inputs], dim=-1)


def _beside(features: Tensor, inputs: Tensor) -> Tensor:
    return torch.cat([features, inputs[:, None].expand(-1, features.shape[1], -1)], dim=-1)


def _reduced(source: Tensor, splits: Tensor, reduction: str, **_: Any) -> Tensor:
    """What torch-scatter would do, if PyPI had a wheel. The library's fallback is a Python loop."""
    counts = splits[0].diff()
    total = source.new_zeros(len(source), len(counts), source.shape[-1])
    total = total.index_add(1, torch.repeat_interleave(counts), source)
    return total / counts.clamp(min=1)[:, None] if reduction == "mean" else total
