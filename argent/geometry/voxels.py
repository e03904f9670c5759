"""The share of each voxel that a closed surface encloses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import avg_pool3d, pad

from argent.arrays import Floats, Integers
from argent.geometry.surface import Surface

_SLICES = 3  # through each voxel
_FACES = 200_000  # at once, which bounds memory


_SPLINES = torch.tensor([[1, -3, 3, -1], [4, 0, -6, 3], [1, 3, 3, -3], [0, 0, 0, 1]]) / 6
_SLOPE = torch.diag(torch.tensor([1.0, 2, 3]), -1)
#: From the powers 0 to 3 of a place in a unit interval: four cubic B-splines, and two derivatives.
_CUBIC = torch.cat([_SPLINES, _SPLINES @ _SLOPE, _SPLINES @ _SLOPE @ _SLOPE])
#: Orders of derivative along x, y and z: the value, the gradient and the Hessian.
_ORDERS = [
    tuple(axes.count(axis) for axis in "xyz")
    for axes in ("", "x", "y", "z", "xx", "yy", "zz", "xy", "yz", "xz")
]


@dataclass(frozen=True, eq=False)
class Voxels:
    corner: Floats
    size: float
    shares: Floats  # (x, y, z)

    @classmethod
    def of(cls, surface: Surface, size: float, block: int) -> "Voxels":
        """Whole blocks of voxels. They start on the origin, so that no outer vertex moves them."""
        # The small shift keeps flat faces through the origin off the voxels' sides.
        corner = (np.floor((surface.bounds[0] / size - 2) / block) * block - 0.1) * size
        counts = np.ceil(((surface.bounds[1] - corner) / size + 2) / block).astype(int) * block
        vertices = (surface.vertices - corner) / size
        return cls(corner, size, _occupancy(vertices, surface.faces, tuple(counts)))

    @cached_property
    def halved(self) -> "Voxels":
        """With voxels twice as large. Each count must be even."""
        pooled = avg_pool3d(torch.from_numpy(self.shares)[None], 2)[0]
        return Voxels(self.corner, 2 * self.size, pooled.numpy())

    @cached_property
    def _padded(self) -> Tensor:
        return pad(torch.from_numpy(self.shares), (2,) * 6)

    def blurred(self, points: Floats) -> Tensor:
        """The shares smoothed by cubic B-splines, with their slopes and curvatures (10, point)."""
        places = (points - self.corner) / self.size + 0.5
        index, strides = places.astype(int).clip(0, self.shares.shape), self._padded.stride()
        t = torch.from_numpy((places - index).T.astype(np.float32, order="C"))  # (axis, point)
        powers = torch.stack([torch.ones_like(t), t, t * t, t * t * t], dim=1)
        x, y, z = (_CUBIC @ powers).unflatten(1, (3, 4))  # each (order, spline, point)
        offsets = torch.from_numpy(np.indices((4, 4, 4)).reshape(3, -1).T @ strides)
        flat = torch.from_numpy(index @ strides).int() + offsets.int()[:, None]
        near = self._padded.view(-1).index_select(0, flat.view(-1)).view(4, 4, 4, -1)

        def along(weights: Tensor, values: Tensor) -> Tensor:
            total = weights[0] * values[0]
            for spline in (1, 2, 3):
                total.addcmul_(weights[spline], values[spline])
            return total

        planes = [along(weights, near) for weights in x]
        lines = [along(y[: 3 - i, :, None].transpose(0, 1), planes[i]) for i in range(3)]
        chosen = torch.stack([lines[i][j] for i, j, _ in _ORDERS])  # (10, spline, point)
        return (chosen * z[[k for *_, k in _ORDERS]]).sum(dim=1)


def _occupancy(vertices: Floats, faces: Integers, counts: tuple[int, ...]) -> Floats:
    """For unit voxels from the origin. The faces look outwards, and lie clear of the grid's sides.

    Planes of constant y cut the faces into segments. Each adds or removes all that lies above it,
    as a font's outline does in a rasteriser, so long thin triangles cost no more than others.
    """
    steps = np.zeros(counts, dtype=np.float32)
    for start in range(0, len(faces), _FACES):
        row, (x0, z0), (x1, z1) = _segments(vertices[faces[start : start + _FACES]])
        low, high = np.minimum(x0, x1), np.maximum(x0, x1)
        segment, column = _runs(low.astype(int), np.ceil(high).astype(int))
        left, right = np.maximum(low[segment], column), np.minimum(high[segment], column + 1)
        slope = (z1 - z0) / np.where(x1 == x0, 1, x1 - x0)
        height = z0[segment] + slope[segment] * ((left + right) / 2 - x0[segment])
        width = (right - left) * (np.sign(x1 - x0) / _SLICES)[segment]
        # A steep piece rises through several voxels, and takes a step in each.
        rise = np.abs(slope[segment]) * (right - left) / 2 + 1e-6
        piece, layer = _runs((height - rise).astype(int), (height + rise).astype(int) + 1)
        bottom = np.maximum((height - rise)[piece], layer)
        top = np.minimum((height + rise)[piece], layer + 1)
        step = (width / (2 * rise))[piece] * (top - bottom)
        above = step * ((top + bottom) / 2 - layer)
        index = ((column * counts[1] + row[segment] // _SLICES) * counts[2])[piece] + layer
        np.add.at(steps.ravel(), index, (step - above).astype(np.float32))
        np.add.at(steps.ravel(), index + 1, above.astype(np.float32))
    return np.cumsum(steps, axis=2, out=steps).clip(0, 1, out=steps)


def _segments(triangles: Floats) -> tuple[Integers, Floats, Floats]:
    """Each cut's plane, start (2, n) and end, with the solid to its left as x points right."""
    heights = triangles[..., 1] * _SLICES - 0.5
    ends = np.ceil(heights).astype(int)
    # A face has one edge that rises through a plane, and one that falls through it.
    face, row = _runs(ends.min(axis=1), ends.max(axis=1))
    over = ends[face] > row[:, None]
    after = np.roll(over, -1, axis=1)
    points = []
    for corner in ((after > over).argmax(axis=1), (after < over).argmax(axis=1)):
        a, b = 3 * face + corner, 3 * face + (corner + 1) % 3
        y, flat = heights.ravel(), triangles.reshape(-1, 3)[:, ::2].T
        points.append(flat[:, a] + (flat[:, b] - flat[:, a]) * ((row - y[a]) / (y[b] - y[a])))
    return row, points[0], points[1]


def _runs(starts: Integers, stops: Integers) -> tuple[Integers, Integers]:
    """All the ranges end to end: which one each entry is from, and its value."""
    lengths = stops - starts
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (stops - np.cumsum(lengths))[owner]
