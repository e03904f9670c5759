"""Contours, streamlines and arrows of values on a grid, as polylines."""

import contourpy
import numpy as np
from scipy.fft import dctn, idctn

from argent.arrays import Floats
from argent.grid import Grid
from argent.picture import Lines

_FINEST = 512  # points a side; lines from more would look no different
_STREAMLINES, _ARROWS = 18, 24
#: Where the flow is slower than this share of the fastest in view, its direction is left undrawn:
#: a model's error is as large as the flow there.
STILL = 1e-3


def contours(grid: Grid, values: Floats, levels: Floats) -> Lines:
    x, y, z = _thinned(grid, values)
    return _isolines(x, y, z, levels)


def streamlines(grid: Grid, u: Floats, v: Floats) -> Lines:
    """Contours of the stream function, spaced so that equal areas lie between them."""
    x, y, u, v = _thinned(grid, u, v)
    speed = np.nan_to_num(np.hypot(u, v))
    moving = speed > STILL * speed.max()
    if not moving.any():
        return _joined([])
    stream = stream_function(np.nan_to_num(u), np.nan_to_num(v), x[1] - x[0], y[1] - y[0])
    shares = np.append((np.arange(_STREAMLINES) + 0.5) / _STREAMLINES, 0.004)
    return _isolines(x, y, np.where(moving, stream, np.nan), np.quantile(stream[moving], shares))


def stream_function(u: Floats, v: Floats, dx: float, dy: float) -> Floats:
    """The ψ whose differences best match u = ∂ψ/∂y and v = −∂ψ/∂x. Arrays are (y, x)."""
    along_x = np.pad((v[:, 1:] + v[:, :-1]) / -2, ((0, 0), (1, 1)))
    along_y = np.pad((u[1:] + u[:-1]) / 2, ((1, 1), (0, 0)))
    source = np.diff(along_x, axis=1) / dx + np.diff(along_y, axis=0) / dy
    # Cosines are the eigenvectors of the Laplacian with free edges.
    rows, columns = (2 * np.cos(np.pi * np.arange(n) / n) - 2 for n in u.shape)
    eigenvalues = rows[:, None] / dy**2 + columns / dx**2
    eigenvalues[0, 0] = np.inf
    return np.asarray(idctn(dctn(source) / eigenvalues))


def arrows(grid: Grid, u: Floats, v: Floats) -> Lines:
    """Evenly spaced arrows, whose length grows as the root of the speed, so that eddies show."""
    sides = np.subtract(grid.high, grid.low)
    spacing = sides.max() / _ARROWS
    columns, rows = (
        ((np.arange(count) + 0.5) / count * (points - 1)).round().astype(int)
        for side, points in zip(sides, grid.counts, strict=True)
        for count in [max(round(side / spacing), 1)]
    )
    x, y = grid.axes
    index = rows[:, None] * grid.counts[0] + columns
    place = (x[columns] + 1j * y[rows, None]).ravel()
    velocity = np.nan_to_num(u[index] + 1j * v[index]).ravel()
    speed = np.abs(velocity)
    moving = speed > STILL * speed.max()
    step = velocity[moving] / np.sqrt(speed[moving] * speed.max()) * 1.3 * spacing
    glyph = np.array([-0.5, 0.5, 0.2 + 0.16j, 0.5, 0.2 - 0.16j])
    points = (place[moving, None] + step[:, None] * glyph).ravel()
    return Lines(np.column_stack([points.real, points.imag]), np.arange(len(step) + 1) * len(glyph))


def _thinned(grid: Grid, *arrays: Floats) -> list[Floats]:
    step = -(-max(grid.counts) // _FINEST)
    thin = [values.reshape(grid.shape)[::step, ::step] for values in arrays]
    return [*(axis[::step] for axis in grid.axes), *thin]


def _isolines(x: Floats, y: Floats, z: Floats, levels: Floats) -> Lines:
    generator = contourpy.contour_generator(x, y, z, line_type="Separate")
    return _joined([np.asarray(line) for level in levels for line in generator.lines(level)])


def _joined(lines: list[Floats]) -> Lines:
    return Lines(np.concatenate([np.empty((0, 2)), *lines]), np.cumsum([0, *map(len, lines)]))
