"""Published centre-line velocities of the square cavity. Heights count from its floor.

Re 100 and 400: Ghia, Ghia and Shin (1982). Re 1000: Botella and Peyret (1998).
"""

from collections.abc import Callable

import numpy as np

from argent.arrays import Floats

# fmt: off
HEIGHTS = [0.0547, 0.0625, 0.0703, 0.1016, 0.1719, 0.2813, 0.4531, 0.5, 0.6172, 0.7344, 0.8516,
           0.9531, 0.9609, 0.9688, 0.9766]
ACROSS = [0.0625, 0.0703, 0.0781, 0.0938, 0.1563, 0.2266, 0.2344, 0.5, 0.8047, 0.8594, 0.9063,
          0.9453, 0.9531, 0.9609, 0.9688]
U = {
    100: [-0.03717, -0.04192, -0.04775, -0.06434, -0.1015, -0.15662, -0.2109, -0.20581, -0.13641,
          0.00332, 0.23151, 0.68717, 0.73722, 0.78871, 0.84123],
    400: [-0.08186, -0.09266, -0.10338, -0.14612, -0.24299, -0.32726, -0.17119, -0.11477, 0.02135,
          0.16256, 0.29093, 0.55892, 0.61756, 0.68439, 0.75837],
    1000: [-0.1812881, -0.20233, -0.2228955, -0.3004561, -0.388569, -0.2803696, -0.1081999,
           -0.0620561, 0.0570178, 0.1886747, 0.3372212, 0.4723329, 0.5169277, 0.5808359, 0.6644227],
}
V = {
    100: [0.09233, 0.10091, 0.1089, 0.12317, 0.16077, 0.17507, 0.17527, 0.05454, -0.24533,
          -0.22445, -0.16914, -0.10313, -0.08864, -0.07391, -0.05906],
    # The table's -0.23827 at x = 0.9063 is a misprint, far off the curve of its neighbours.
    400: [0.1836, 0.19713, 0.2092, 0.22965, 0.28124, 0.30203, 0.30174, 0.05186, -0.38598,
          -0.44993, np.nan, -0.22847, -0.19254, -0.15663, -0.12146],
    1000: [0.2807056, 0.2962703, 0.3099097, 0.3330442, 0.3769189, 0.3339924, 0.3253592, 0.0257995,
           -0.3202137, -0.4264545, -0.5264392, -0.4103754, -0.3553213, -0.2936869, -0.2279225],
}
# fmt: on
#: The least u, the greatest v and the least v on the centre lines at Re 1000.
EXTREMA = (-0.3885698, 0.3769447, -0.5270771)
VORTEX = (0.5308, 0.5652 - 1)

Flow = Callable[[Floats], Floats]


def centre_lines(flow: Flow, heights: Floats, across: Floats) -> tuple[Floats, Floats]:
    u = flow(np.column_stack([np.full(len(heights), 0.5), heights - 1]))[:, 0]
    return u, flow(np.column_stack([across, np.full(len(across), -0.5)]))[:, 1]


def largest_gap(flow: Flow, reynolds: int) -> float:
    """From the published profiles, in lid speeds."""
    found = centre_lines(flow, np.array(HEIGHTS), np.array(ACROSS))
    gaps = np.abs(np.subtract(found, [U[reynolds], V[reynolds]]))
    return float(gaps[np.isfinite([U[reynolds], V[reynolds]])].max())


def extrema(flow: Flow) -> tuple[float, float, float]:
    u, v = centre_lines(flow, *[np.linspace(0, 1, 2001)] * 2)
    return float(u.min()), float(v.max()), float(v.min())
