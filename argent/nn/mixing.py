"""How a network's outputs correct a prior."""

import torch
from torch import Tensor

#: Empty for `prior + gain × outputs`. A linear problem has a (drivers, channels) pair for each
#: block of a matrix that the network gives, and that turns every load's drivers into its channels.
Mixing = tuple[tuple[int, int], ...]


def corrected(prior: Tensor, gain: Tensor, outputs: Tensor, mixing: Mixing) -> Tensor:
    """With blocks, `prior` is flat by (load, channel) and `gain` by (load, driver)."""
    if not mixing:
        return prior + gain * outputs
    counts = [drivers for drivers, _ in mixing]
    drivers = gain.unflatten(-1, (-1, sum(counts))).split(counts, dim=-1)
    blocks = outputs.split([rows * columns for rows, columns in mixing], dim=-1)
    with torch.autocast(prior.device.type, enabled=False):
        parts = [d @ b.unflatten(-1, s) for d, b, s in zip(drivers, blocks, mixing, strict=True)]
    return prior + torch.cat(parts, dim=-1).flatten(-2)
