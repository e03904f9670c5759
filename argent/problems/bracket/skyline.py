"""A stiffness matrix stored down to its skyline, in panels that LAPACK and BLAS factor.

LAPACK's own banded Cholesky pays for the widest section all along the part, which doubles the work.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.linalg import lapack

from argent.arrays import Floats, Integers

_WIDTH = 128  # columns in a panel


class Skyline:
    """`unknowns` (cell, n) are the rows that each cell touches, in rising order."""

    def __init__(self, unknowns: Integers) -> None:
        self._unknowns, self._count = unknowns, int(unknowns.max()) + 1
        starts = np.arange(0, self._count, _WIDTH)
        ends = starts + _WIDTH
        np.maximum.at(ends, unknowns // _WIDTH, unknowns[:, -1:] + 1)
        heights = -(-np.maximum.accumulate(ends) // _WIDTH) * _WIDTH - starts
        offsets = np.cumsum([0, *heights]) * _WIDTH
        self._entries = np.zeros(offsets[-1])
        self._panels = [part.reshape(-1, _WIDTH) for part in np.split(self._entries, offsets[1:-1])]
        self._columns = ((offsets[:-1] - starts * _WIDTH)[:, None] + np.arange(_WIDTH)).ravel()
        self._lower = np.tril_indices(unknowns.shape[1])

    def add(self, cells: Integers, triangles: Floats) -> None:
        """Add those cells' matrices, given as their lower triangles."""
        unknowns, (rows, columns) = self._unknowns[cells], self._lower
        places = (unknowns * _WIDTH).take(rows, 1) + self._columns[unknowns].take(columns, 1)
        np.add.at(self._entries, places.ravel(), triangles.ravel())

    def solve(self, loads: Floats, threads: int) -> Floats:
        """The displacements (unknown, load). It uses the matrix up."""
        answer = np.pad(loads, ((0, -self._count % _WIDTH), (0, 0)))
        with ThreadPoolExecutor(threads) as pool:
            _factor(self._panels[0])
            for number, panel in enumerate(self._panels):
                # The next panel is factored while the other threads update those after it.
                later = self._panels[number + 1 : number + max(len(panel) // _WIDTH, 2)]
                updates = pool.map(partial(_update, panel), range(1, len(later) + 1), later)
                rows = answer[number * _WIDTH :][: len(panel)]
                rows[:_WIDTH] = panel[:_WIDTH] @ rows[:_WIDTH]
                rows[_WIDTH:] -= panel[_WIDTH:] @ rows[:_WIDTH]
                list(updates)
        for number, panel in reversed(list(enumerate(self._panels))):
            rows = answer[number * _WIDTH :][: len(panel)]
            rows[:_WIDTH] = panel[:_WIDTH].T @ (rows[:_WIDTH] - panel[_WIDTH:].T @ rows[_WIDTH:])
        return answer[: self._count]


def _update(factored: Floats, step: int, later: Floats) -> None:
    if len(below := factored[step * _WIDTH :]):
        later[: len(below)] -= below @ below[:_WIDTH].T
    if step == 1:
        _factor(later)


def _factor(panel: Floats) -> None:
    """Its head becomes the inverse of its Cholesky factor, and the rest that factor's columns."""
    head, tail = panel[:_WIDTH], panel[_WIDTH:]
    # The padding has no stiffness, and a crumb of voxels may be held by nothing.
    np.fill_diagonal(head, head.diagonal() + 1e-12)
    head[:] = lapack.dtrtri(np.linalg.cholesky(head), lower=1)[0]
    tail[:] = tail @ head.T
