"""Evenly spaced points over a box."""

from dataclasses import dataclass

import numpy as np

from argent.arrays import Floats
from argent.errors import InputError

MAX_POINTS = 4096**2


@dataclass(frozen=True)
class Grid:
    """`counts` points along each axis from `low` to `high`, both included. x runs fastest."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    counts: tuple[int, ...]

    @classmethod
    def over(cls, bounds: Floats, resolution: int) -> "Grid":
        dimension = bounds.shape[1]
        most = int(MAX_POINTS ** (1 / dimension) + 1e-6)
        if not 2 <= resolution <= most:
            raise InputError(f"the resolution counts points along each side: give 2 to {most}.")
        return cls(tuple(bounds[0].tolist()), tuple(bounds[1].tolist()), (resolution,) * dimension)

    @property
    def axes(self) -> list[Floats]:
        return list(map(np.linspace, self.low, self.high, self.counts))

    @property
    def shape(self) -> tuple[int, ...]:
        """Of an array with a value for each point: rows of y, columns of x."""
        return self.counts[::-1]

    def __len__(self) -> int:
        return int(np.prod(self.counts))

    def __getitem__(self, rows: slice) -> Floats:
        """Some of the points, so that all of them need never be in memory."""
        index = np.unravel_index(np.arange(*rows.indices(len(self))), self.shape)[::-1]
        return np.column_stack([axis[i] for axis, i in zip(self.axes, index, strict=True)])
