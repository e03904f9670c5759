"""What a network takes and gives, and how it is built."""

from dataclasses import dataclass
from typing import Literal

from argent.nn.mixing import Mixing

TrunkKind = Literal["cross", "self", "hybrid", "deeponet", "point-deeponet"]
AttentionKind = Literal["galerkin", "fourier", "softmax"]


@dataclass(frozen=True)
class Signature:
    """The sizes that the data fixes."""

    dimension: int
    features: int
    targets: int
    #: The length of each branch's input: none, one (DeepONet) or several (MIONet).
    branches: tuple[int, ...] = ()
    #: So many leading features come from the distance to the wall.
    distance_columns: int = 1
    #: With blocks, `targets` counts their entries.
    mixing: Mixing = ()


@dataclass(frozen=True)
class Architecture:
    """The defaults are the paper's network, as its authors' code builds it."""

    trunk: TrunkKind = "cross"
    attention: AttentionKind = "galerkin"
    width: int = 128
    heads: int = 4
    head_width: int = 128
    layers: int = 2
    #: Linear layers in each embedding, in the output MLP and in each branch.
    embed_layers: int = 4
    output_layers: int = 4
    branch_layers: int = 6
    activation: Literal["relu", "silu"] = "relu"
    #: A GEGLU feed-forward, or else a plain one with `activation`.
    gated: bool = True
    hidden: int = 128
    #: λ of equation 16 for each layer (the last serves the rest), and the base of equation 17.
    rope_scales: tuple[float, ...] = (4096.0, 2048.0)
    rope_base: float = 10_000.0
    #: Scale and shift each feed-forward block by the inputs and the pooled shape.
    modulated: bool = False
    query_distance: bool = True
    per_field: bool = True
    #: Where self-attention takes K and V from. With "queries", as in the paper, a value depends
    #: on which other points are asked for.
    context: Literal["cloud", "queries"] = "cloud"

    @property
    def attends(self) -> bool:
        """Whether it is an ArGEnT, and not one of the baselines."""
        return self.trunk in ("cross", "self", "hybrid")

    @property
    def parametric(self) -> bool:
        """Whether a branch takes the shape's parameters."""
        return self.trunk == "deeponet"

    @property
    def reads_queries(self) -> bool:
        return self.context == "queries" and self.trunk not in ("cross", "deeponet")

    def skipped(self, signature: Signature) -> int:
        """How many leading features a query goes without."""
        return 0 if self.query_distance else signature.distance_columns


PRESETS = {
    "paper": Architecture(),
    "fast": Architecture(
        width=64,
        heads=2,
        head_width=32,
        layers=3,
        embed_layers=2,
        output_layers=2,
        branch_layers=3,
        activation="silu",
        gated=False,
        hidden=128,
        rope_scales=(16.0,),
        rope_base=50.0,
        modulated=True,
        per_field=False,
    ),
}
