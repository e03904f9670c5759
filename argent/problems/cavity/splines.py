"""Cubic B-splines on a tensor grid, with the sums that Galerkin's method needs of them.

A derivative is named by its orders: (1, 0) is ∂/∂x. Because every basis function is a product
X(x) Y(y), a sum over a grid of points is two small matrix products.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.interpolate import BSpline
from scipy.linalg import lapack

from argent.arrays import Floats, Integers

DEGREE = 3
_REACH = 2 * DEGREE + 1  # how many splines of one axis overlap a given one
Derivative = tuple[int, int]
#: Σ weight × (a derivative of the test function) × (a derivative of the trial function)
Term = tuple[Floats, Derivative, Derivative]


class Axis:
    """The splines on some cell edges, and their derivatives, at some points."""

    def __init__(self, edges: Floats, points: Floats, derivatives: int = 1) -> None:
        knots = np.pad(edges, DEGREE, mode="edge")
        self.size = len(edges) + DEGREE - 1
        splines = BSpline.construct_fast(knots, np.eye(self.size), DEGREE)
        self.values = [splines(points, order).T.copy() for order in range(derivatives + 1)]
        self._pairs: dict[tuple[int, int], Floats] = {}

    def sums(self, test: int, trial: int, weights: Floats) -> Floats:
        """Σ over points of a spline × each that overlaps it × `weights` (point, n).

        The result is (spline × overlap, n). Every cell must hold the same number of points.
        """
        if (test, trial) not in self._pairs:
            padded = np.zeros((self.size + 2 * DEGREE, len(weights)))
            padded[DEGREE:-DEGREE] = self.values[trial]
            splines = np.arange(self.size)[:, None, None]
            others = padded[splines + np.arange(_REACH)[:, None], self._support[:, None]]
            self._pairs[test, trial] = self.values[test][splines, self._support[:, None]] * others
        return (self._pairs[test, trial] @ weights[self._support]).reshape(self.size * _REACH, -1)

    @cached_property
    def _support(self) -> Integers:
        """For each spline, the points of four cells that include all where it is not zero."""
        cells = self.size - DEGREE
        each = self.values[0].shape[1] // cells
        first = np.clip(np.arange(self.size) - DEGREE, 0, cells - DEGREE - 1)
        return first[:, None] * each + np.arange((DEGREE + 1) * each)


class Grid:
    """Sums over every combination of one axis's points with the other's."""

    def __init__(self, x: Axis, y: Axis) -> None:
        self.x, self.y = x, y

    def evaluate(self, coefficients: Floats, derivative: Derivative = (0, 0)) -> Floats:
        return self.x.values[derivative[0]].T @ coefficients @ self.y.values[derivative[1]]

    def vector(self, weight: Floats, test: Derivative = (0, 0)) -> Floats:
        return self.x.values[test[0]] @ weight @ self.y.values[test[1]].T

    def matrix(self, terms: Iterable[Term]) -> Floats:
        halves: dict[Derivative, Floats] = {}
        for weight, test, trial in terms:
            half = self.y.sums(test[1], trial[1], weight.T)
            halves[test[0], trial[0]] = halves.get((test[0], trial[0]), 0) + half
        first, *others = (self.x.sums(*orders, half.T.copy()) for orders, half in halves.items())
        for other in others:
            first += other
        return first


class Scatter:
    """Sums over separate points, at each of which only 4 × 4 splines are not zero."""

    def __init__(self, x_edges: Floats, y_edges: Floats, points: Floats) -> None:
        self._local, self._index = [], []
        for edges, along in zip((x_edges, y_edges), points.T, strict=True):
            first = np.searchsorted(edges[1:-1], along)
            index = first[:, None] + np.arange(DEGREE + 1)
            values = Axis(edges, along, 2).values
            self._local.append([np.take_along_axis(v.T, index, axis=1) for v in values])
            self._index.append(index)
        self.shape = (len(x_edges) + DEGREE - 1, len(y_edges) + DEGREE - 1)

    def basis(self, derivative: Derivative = (0, 0)) -> Floats:
        """A derivative of the splines at each point, (point, 16)."""
        x, y = (local[order] for local, order in zip(self._local, derivative, strict=True))
        return (x[:, :, None] * y[:, None]).reshape(len(x), -1)

    def vector(self, tests: Floats) -> Floats:
        i, j = self._index
        index = i[:, :, None] * self.shape[1] + j[:, None]
        return _gathered(index, tests, self.shape)

    def matrix(self, pairs: Sequence[tuple[Floats, Floats]]) -> Floats:
        """Σ test × trial, for pairs of combinations of `basis`."""
        tests, trials = zip(*pairs, strict=True)
        local = np.stack(tests, axis=2) @ np.stack(trials, axis=1)  # (point, 16, 16)
        rows, columns = self.shape[0] * _REACH, self.shape[1] * _REACH
        i, j = (n[:, :, None] * (_REACH - 1) + n[:, None] + DEGREE for n in self._index)
        index = i[:, :, None, :, None] * columns + j[:, None, :, None, :]
        return _gathered(index, local, (rows, columns))


def _gathered(index: Integers, values: Floats, shape: tuple[int, int]) -> Floats:
    sums = np.bincount(index.ravel(), values.ravel(), shape[0] * shape[1])
    return np.asarray(sums, dtype=float).reshape(shape)


def multiply(matrix: Floats, coefficients: Floats) -> Floats:
    nx, ny = coefficients.shape
    neighbours = sliding_window_view(np.pad(coefficients, DEGREE), (_REACH, _REACH))
    return np.einsum("iajb,ijab->ij", matrix.reshape(nx, _REACH, ny, _REACH), neighbours)


class Factors:
    """The banded LU factors of a matrix that `Grid.matrix` or `Scatter.matrix` made."""

    def __init__(self, matrix: Floats) -> None:
        nx, ny = matrix.shape[0] // _REACH, matrix.shape[1] // _REACH
        self.width = DEGREE * (nx + 1)
        source, target = _band_layout(nx, ny)
        band = np.zeros((nx * ny, 3 * self.width + 1))
        band.ravel()[target] = matrix.ravel()[source]
        self.lu, self.pivots, _ = lapack.dgbtrf(band.T, self.width, self.width, overwrite_ab=True)

    def solve(self, vector: Floats) -> Floats:
        flat, _ = lapack.dgbtrs(self.lu, self.width, self.width, vector.T.ravel(), self.pivots)
        return flat.reshape(vector.shape[::-1]).T


@cache
def _band_layout(nx: int, ny: int) -> tuple[Integers, Integers]:
    """Where each entry of a matrix goes in LAPACK's band storage, with x running fastest."""
    i, a, j, b = np.indices((nx, _REACH, ny, _REACH)).reshape(4, -1)
    k, m = i + a - DEGREE, j + b - DEGREE
    real = (k >= 0) & (k < nx) & (m >= 0) & (m < ny)
    row, column, width = j * nx + i, m * nx + k, DEGREE * (nx + 1)
    return np.flatnonzero(real), (column * (3 * width + 1) + 2 * width + row - column)[real]
