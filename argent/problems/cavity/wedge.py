"""The flow at the lid's ends, which no coarse grid resolves: Taylor's scraping flow."""

import torch
from torch import Tensor

from argent.problems.cavity.lid import RAMP


def wedge_flow(
    radius: Tensor, bearing: Tensor, angle: Tensor, side: Tensor, reynolds: float
) -> Tensor:
    """u, v and p, (3, n), of Stokes flow in a wedge, slowed as the lid is towards its end.

    `bearing` runs from 0 on the lid to `angle` on the wall. `side` is -1 at the left end and 1 at
    the right. The stream function is radius × f(bearing).
    """
    angle = angle.clamp(min=0.1)  # sharper than this, single precision loses the denominator
    bearing = torch.minimum(bearing, angle)
    rest, sine = angle - bearing, angle.sin()
    cos, sin, sin_rest = bearing.cos(), bearing.sin(), rest.sin()
    f = angle * rest * sin - bearing * sine * sin_rest
    slope = angle * (rest * cos - sin) + sine * (bearing * rest.cos() - sin_rest)
    radius = radius + 1e-6
    pressure = 2 * (angle * sin + sine * sin_rest) / (reynolds * radius)
    flow = torch.stack([slope * cos + f * sin, side * (slope * sin - f * cos), side * pressure])
    return flow * (torch.expm1(-radius / RAMP) / (sine**2 - angle**2))
