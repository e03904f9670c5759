"""The tuned path: a network and one design, folded into a short chain of matrix products.

With Galerkin attention, KᵀV and the output projection become one matrix for the design. The
standardisation, the modulation and the branches fold into the layers beside them.
"""

import platform
from collections.abc import Callable
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from argent.nn.layers import ACTIVATIONS
from argent.nn.network import Network
from argent.nn.operators import Argent, Memory, Operator
from argent.nn.trunk import Block, BlockMemory

# torch's default fp32 product runs at a third of oneDNN's rate on AMD processors.
_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
_ROWS = 512
_FUSED = {None: "none", "relu": "relu", "silu": "swish", "gelu": "gelu"}


class Affine(NamedTuple):
    weight: Tensor  # (out, in)
    bias: Tensor | None

    def __call__(self, values: Tensor, activation: str | None = None) -> Tensor:
        if _ONEDNN and values.is_cpu:
            exact = "none" if activation == "gelu" else ""  # the name of its approximation
            return torch.ops.mkldnn._linear_pointwise(values, *self, _FUSED[activation], [], exact)
        values = nn.functional.linear(values, *self)
        return ACTIVATIONS[activation](values) if activation else values

    def joined(self, other: Tensor, values: Tensor, how: Literal["add", "mul"]) -> Tensor:
        """This layer's result, plus or times `other`."""
        if _ONEDNN and values.is_cpu:
            return torch.ops.mkldnn._linear_pointwise.binary(values, other, *self, how)
        return getattr(torch, how)(self(values), other)

    def after(self, scale: Tensor, shift: Tensor) -> "Affine":
        """This layer, applied to `scale × values + shift`."""
        return Affine(self.weight * scale, nn.functional.linear(shift, *self))


def fold(network: Network, memories: list[Memory]) -> Callable[[Tensor, Tensor], Tensor]:
    """A function from positions (m, dimension) and features (m, feature) to outputs (m, target).

    `memories` are of a batch of one design. Use the function without gradients.
    """
    if network.architecture.attention != "galerkin" or not network.architecture.attends:
        return lambda at, features: network.query(at[None], features[None], memories)[0]
    scalings = (part.chunk(len(memories)) for part in (network.output_mean, network.output_spread))
    chains = [_Chain(network, *each) for each in zip(network, memories, *scalings, strict=True)]

    def query(positions: Tensor, features: Tensor) -> Tensor:
        count = len(positions)
        # oneDNN compiles and keeps a kernel for every number of rows, so only a few may occur.
        if rows := -count % (_ROWS if count > 64 else 64):
            positions, features = (pad(part, (0, 0, 0, rows)) for part in (positions, features))
        outputs = [chain(positions, features) for chain in chains]
        return (torch.cat(outputs, dim=1) if outputs[1:] else outputs[0])[:count]

    return query


class _Chain:
    def __init__(
        self, network: Network, operator: Operator, memory: Memory, centre: Tensor, size: Tensor
    ) -> None:
        """`centre` and `size` scale the operator's outputs."""
        assert isinstance(operator, Argent)
        trunk, self.architecture = operator.trunk, network.architecture
        self.skipped = trunk.skipped
        self.embed = [_affine(layer) for layer in (*trunk.embed.hidden, trunk.embed.last)]
        mean, spread = network.feature_mean[self.skipped :], network.feature_spread[self.skipped :]
        self.embed[0] = self.embed[0].after(1 / spread, -mean / spread)
        self.blocks = list(map(_FoldedBlock, trunk.blocks, memory.blocks))
        self.output = [_affine(layer) for layer in operator.output.hidden]
        self.last = Affine(memory.weight[0] * size[:, None], memory.bias[0] * size + centre)

    def __call__(self, positions: Tensor, features: Tensor) -> Tensor:
        activation, scales = self.architecture.activation, self.architecture.rope_scales
        stream = features[:, self.skipped :].contiguous()
        for layer in self.embed[:-1]:
            stream = layer(stream, activation)
        stream = self.embed[-1](stream)
        for index, block in enumerate(self.blocks):
            if index < len(scales):  # later layers share the last rotation
                angles = (positions.T[:, :, None] * block.rates[:, None]).sum(dim=0)
                turn = torch.complex(angles.cos(), angles.sin()).repeat(1, self.architecture.heads)
            queries = block.queries(stream)
            torch.view_as_complex(queries.view(len(stream), -1, 2)).mul_(turn)
            stream = block.mix.joined(stream, queries, "add")
            if block.gate:
                hidden = block.up.joined(block.gate(stream, "gelu"), stream, "mul")
            else:
                hidden = block.up(stream, activation)
            stream = block.down.joined(stream, hidden, "add")
        for layer in self.output:
            stream = layer(stream, activation)
        return self.last(stream)


class _FoldedBlock:
    def __init__(self, block: nn.Module, memory: BlockMemory) -> None:
        assert isinstance(block, Block) and isinstance(memory.summary, Tensor)
        attention, feed_forward = block.attention, block.feed_forward
        self.rates = block.rope.rates
        output = attention.output.weight.unflatten(1, (attention.heads, -1))  # (width, head, d)
        mix = torch.einsum("hkv,whv->whk", memory.summary[0], output).flatten(1)
        # The two channels that turn together go side by side, as one complex number.
        order = torch.arange(mix.shape[1]).view(attention.heads, 2, -1).mT.flatten()
        self.queries = Affine(attention.queries.weight[order], None)
        self.mix = Affine(mix[:, order].contiguous(), attention.output.bias)
        self.up, self.down = _affine(feed_forward.up), _affine(feed_forward.down)
        if memory.modulation is not None:
            scale, shift = memory.modulation[0].chunk(2)
            self.up = self.up.after(1 + scale, shift)
        self.gate = None
        if feed_forward.gated:
            assert self.up.bias is not None
            self.up, self.gate = map(Affine, self.up.weight.chunk(2), self.up.bias.chunk(2))


def _affine(layer: nn.Module) -> Affine:
    assert isinstance(layer, nn.Linear)
    return Affine(layer.weight, layer.bias)
