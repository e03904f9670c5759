"""Distance from many points to a few hundred segments, by brute force in cache-sized blocks."""

import numpy as np
import torch

from argent.arrays import Floats

_BLOCK = 96_000  # point-segment pairs at a time: two fp32 arrays of them fit a core's L2 cache


def distance_to_segments(points: Floats, segments: Floats) -> Floats:
    """The distance from each point (n, 2) to the nearest of the segments (m, 2, 2), in fp32."""
    middle, span = segments.mean(axis=1), segments[:, 1] - segments[:, 0]
    length = np.linalg.norm(span, axis=1, keepdims=True)
    tangent = span / length

    def coordinate(axis: Floats) -> torch.Tensor:
        """Maps (x, y, 1) to the offset from each segment's middle along `axis`."""
        shift = -(middle * axis).sum(axis=1)
        return torch.tensor(np.column_stack([axis, shift]), dtype=torch.float32)

    to_along, to_across = coordinate(tangent), coordinate(tangent[:, ::-1] * (1, -1))
    half = torch.tensor(length / 2, dtype=torch.float32)
    lifted = torch.ones(3, len(points))
    lifted.numpy()[:2] = points.T
    squares = []
    for block in lifted.split(max(_BLOCK * torch.get_num_threads() // len(segments), 64), dim=1):
        beyond = (to_along @ block).abs_().sub_(half).relu_()  # (segment, point)
        across = to_across @ block
        squares.append(beyond.square_().addcmul_(across, across).amin(dim=0))
    return torch.cat(squares).sqrt_().numpy()
