"""A part on a coarse grid. Each cell holds as many pieces as the part has separate bits in it."""

from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.optimize import brentq
from scipy.spatial import KDTree

from argent.arrays import Floats, Integers
from argent.geometry.surface import Surface, groups
from argent.geometry.voxels import Voxels

VOXELS = 8  # along a cell
_PIECES = 3600  # about so many, which the coarse solve takes a second for
_SMALLEST, _MOST_CELLS = 3.0, 60_000  # empty cells take memory too
_EMPTY = 0.02  # of a voxel


def voxels_for(surface: Surface) -> Voxels:
    """As fine as the coarse solve can afford. They also make whole cells of twice the size."""
    volume, area = surface.volumes.sum(), surface.areas.sum()

    def surplus(cell: float) -> float:  # a surface cuts 1.5 cells for each cell's side of area
        return float(volume / cell**3 + 0.75 * area / cell**2 - _PIECES)

    box = np.prod(np.ptp(surface.bounds, axis=0) + 20)
    cell = max(brentq(surplus, 1e-6, 1e3), _SMALLEST, (box / _MOST_CELLS) ** (1 / 3))
    return Voxels.of(surface, cell / VOXELS, 2 * VOXELS)


class Pieces:
    """`filled` (piece, x, y, z) is the share of each voxel that belongs to the piece."""

    def __init__(self, voxels: Voxels) -> None:
        self.corner, self.voxel, self.occupancy = voxels.corner, voxels.size, voxels.shares
        self.cell, counts = VOXELS * voxels.size, [n // VOXELS for n in voxels.shares.shape]
        sides = [n for count in counts for n in (count, VOXELS)]
        blocks = self.occupancy.reshape(sides).transpose(0, 2, 4, 1, 3, 5)
        most = self.occupancy.reshape(counts[0], VOXELS, -1).max(axis=1)
        used = np.argwhere(most.reshape(counts[0], *sides[2:]).max(axis=(2, 4)) > _EMPTY)
        shares = blocks[*used.T]  # (used cell, x, y, z)
        within = np.zeros((3, 3, 3, 3), dtype=bool)
        within[1] = ndimage.generate_binary_structure(3, 1)
        labels, count = ndimage.label(shares > _EMPTY, within)
        last = labels.reshape(len(used), -1).max(axis=1)  # labels rise from cell to cell
        home = np.searchsorted(last, np.arange(1, count + 1))
        self.cells: Integers = used[home]
        own = labels[home] == np.arange(1, count + 1)[:, None, None, None]
        self.filled: Floats = shares[home] * own
        self._labels = np.full(self.occupancy.shape, -1, dtype=np.int32)
        self._labels.reshape(sides).transpose(0, 2, 4, 1, 3, 5)[*used.T] = labels - 1

    @cached_property
    def joints(self) -> list[tuple[Integers, Integers]]:
        """For each axis, the pieces that touch across a cell's side: the lower, and the higher."""
        found = []
        for axis in range(3):
            labels = np.moveaxis(self._labels, axis, 0)
            low, high = labels[VOXELS - 1 : -1 : VOXELS], labels[VOXELS::VOXELS]
            both = (low >= 0) & (high >= 0)
            found.append(
                np.divmod(np.unique(low[both] * len(self.cells) + high[both]), len(self.cells))
            )
        return found

    @cached_property
    def bodies(self) -> Integers:
        """A label for each piece, which those that are joined share."""
        return groups(np.concatenate(self.joints, axis=1).T, len(self.cells))

    @cached_property
    def volumes(self) -> Floats:
        return np.asarray(self.filled.sum(axis=(1, 2, 3)) * self.voxel**3)

    @cached_property
    def centres(self) -> Floats:
        filled = self.filled.reshape(len(self.cells), -1)
        places = (np.indices((VOXELS,) * 3).reshape(3, -1).T + 0.5) / VOXELS
        within = filled @ places.astype(np.float32) / filled.sum(axis=1, keepdims=True)
        return np.asarray(self.corner + (self.cells + within) * self.cell)

    def locate(self, points: Floats) -> tuple[Integers, Floats]:
        """The piece at or beside each point, and the point's place in that piece's cell."""
        places = (points - self.corner) / self.voxel
        index = places.astype(int).clip(1, np.subtract(self._labels.shape, 2))
        piece = self._labels[*index.T]
        lost = np.flatnonzero(piece < 0)
        around = index[lost, None] + np.indices((3, 3, 3)).reshape(3, -1).T - 1
        fullest = self.occupancy[*around.T].argmax(axis=0)
        piece[lost] = self._labels[*around[np.arange(len(lost)), fullest].T]
        if len(lost := lost[piece[lost] < 0]):
            piece[lost] = KDTree(self.centres).query(points[lost])[1]
        return piece, (places / VOXELS - self.cells[piece]).clip(-0.25, 1.25)
