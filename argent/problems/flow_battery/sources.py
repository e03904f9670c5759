"""Creeping flow and the electrolyte's potential, as sums of point sources outside the fluid.

It is the method of fundamental solutions: the sources' strengths are fitted to the boundary by
least squares. Lengths are in µm and velocities in mm/s.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from scipy.linalg import cho_factor, cho_solve
from torch import Tensor

from argent.arrays import Complexes, Floats, arc_lengths
from argent.problems.flow_battery import HEIGHT, WIDTH
from argent.problems.flow_battery.cell import Cell, inlet_speed
from argent.threads import one_thread

#: Points round a rod at which the boundary is fitted.
ROD_POINTS = 48
#: By the gap beside a rod, in µm: how many sources it holds, and at which share of its radius.
_GAPS, _ROD_SOURCES, _DEPTHS = (2, 6, 14), (40, 28, 20), (0.76, 0.66, 0.58)
_ROD_WEIGHT = 10.0  # slip on a rod would disturb its thin concentration layer
_UNIT = 200.0  # in which distances' logarithms are taken
_BLOCK = 576  # points at once, so that a block stays in the cache


class Edge(NamedTuple):
    points: Complexes
    normals: Complexes  # out of the fluid
    lengths: Floats
    sources: Complexes


class Values(NamedTuple):
    velocity: Complexes
    #: Over the viscosity.
    pressure: Floats
    stream: Floats


def along(
    cell: Cell, side: str, ends: tuple[float, float], most: float, parts: int = 1
) -> Complexes:
    """Points on a side, in steps of up to `most` that shrink at its ends and beside rods.

    Each step is then cut into so many `parts`.
    """
    line = cell.side(side)
    arc = arc_lengths(line)
    fine = np.linspace(0, arc[-1], 300)
    gaps = (np.abs(np.interp(fine, arc, line)[:, None] - cell.centres) - cell.radii).min(axis=1)
    step = np.min(
        [ends[0] + 0.35 * fine, ends[1] + 0.35 * fine[::-1], 1.2 + 0.3 * gaps], axis=0
    ).clip(0, most)
    count = np.append(0, np.cumsum(2 * np.diff(fine) / (step[1:] + step[:-1])))
    places = np.interp(np.linspace(0, count[-1], parts * int(np.ceil(count[-1])) + 1), count, fine)
    return np.asarray(np.interp(places, arc, line))


def _edge(cell: Cell, side: str, ends: tuple[float, float], most: float) -> Edge:
    fine = along(cell, side, ends, most, 2)
    steps, sources = np.diff(fine), fine[1::2] - 1.6j * np.diff(fine[::2])
    return Edge(fine[:-1] + steps / 2, -1j * steps / np.abs(steps), np.abs(steps), sources)


def _rod_edge(cell: Cell) -> Edge:
    def ring(count: float) -> Complexes:
        return np.exp(2j * np.pi * np.arange(round(count)) / round(count))

    centres, radii = cell.centres, cell.radii
    apart = np.abs(centres[:, None] - centres) - radii + np.diag(np.full(len(radii), np.inf))
    left, right = cell.wall_x(centres.imag)
    edges = [centres.real - left, right - centres.real, centres.imag, HEIGHT - centres.imag]
    # A wall mirrors a rod, as a neighbour would at twice the gap.
    gaps = np.minimum(apart.min(axis=1) - radii, 2 * (np.min(edges, axis=0) - radii))
    counts, depths = (np.interp(gaps, _GAPS, values) for values in (_ROD_SOURCES, _DEPTHS))
    sources = [c + d * ring(n) for c, d, n in zip(centres, depths * radii, counts, strict=True)]
    points = (centres[:, None] + radii[:, None] * ring(ROD_POINTS)).ravel()
    lengths = np.repeat(2 * np.pi / ROD_POINTS * radii, ROD_POINTS)
    return Edge(points, np.tile(-ring(ROD_POINTS), len(radii)), lengths, np.concatenate(sources))


class Sources:
    def __init__(self, cell: Cell, profile: Floats) -> None:
        self.edges = {
            "inlet": _edge(cell, "inlet", (0.8, 0.8), 3.2),
            "wall": _edge(cell, "wall", (0.8, 1.5), 6.0),
            "outlet": _edge(cell, "outlet", (1.5, 1.5), 7.0),
            "membrane": _edge(cell, "membrane", (1.5, 0.8), 6.0),
            "rods": _rod_edge(cell),
        }
        self._whole = whole = Edge(*map(np.concatenate, zip(*self.edges.values(), strict=True)))
        self._names = np.repeat(list(self.edges), [len(e.points) for e in self.edges.values()])
        self._places = _placed(whole.sources).T.contiguous()
        offsets = (whole.points[:, None] - whole.sources) / _UNIT
        inverse = 1 / (offsets.real**2 + offsets.imag**2)
        self._pulls = offsets.real * inverse, offsets.imag * inverse
        self._fit_flow(offsets, np.log(inverse) / 2, profile)
        slopes = (
            self._pulls[0] * whole.normals.real[:, None]
            + self._pulls[1] * whole.normals.imag[:, None]
        )
        self._slopes = _Fit(slopes / _UNIT, whole.lengths)

    def _fit_flow(self, offsets: Complexes, logs: Floats, profile: Floats) -> None:
        (x, y), (inlet, outlet) = self._pulls, (self._names == n for n in ("inlet", "outlet"))
        mixed = offsets.real * y
        rows = np.block([[logs + offsets.real * x, mixed], [mixed, logs + offsets.imag * y]])
        # The outlet holds u and the pressure, which is weighted as a velocity.
        rows[len(x) :][outlet] = np.hstack([x[outlet], y[outlet]]) * (10 / _UNIT)
        wanted = np.zeros(2 * len(x))
        wanted[len(x) :][inlet] = inlet_speed(profile, self._whole.points[inlet].real)
        self._weights = np.tile(
            self._whole.lengths * np.where(self._names == "rods", _ROD_WEIGHT, 1), 2
        )
        self._wanted = wanted
        self._outlet = outlet
        self._flow_fit, self._mean = _Fit(rows, self._weights), profile.mean()
        self._eddies: tuple[Tensor, Tensor, float] | None = None
        self._fit(wanted)

    def _fit(self, wanted: Floats) -> None:
        forces = self._flow_fit(wanted)
        self._forces = torch.tensor(forces.reshape(2, -1), dtype=torch.float32)
        #: The root-mean-square velocity that the fit leaves on the boundary, over the inlet's mean.
        self.slip = self._flow_fit.miss(forces, wanted) / np.sqrt(2 * (WIDTH + HEIGHT)) / self._mean

    def add_inertia(self, points: Complexes, forces: Complexes, size: float) -> None:
        """Forces in the fluid over its viscosity, each blurred over `size`."""
        strengths = torch.view_as_real(torch.from_numpy(forces / (4 * np.pi))).T.float()
        self._eddies = _placed(points).T.contiguous(), strengths.contiguous(), (size / _UNIT) ** 2
        (u, v, pressure, _), _ = _stokeslets(self._whole.points, *self._eddies)
        v = np.where(self._outlet, pressure * (10 / _UNIT), v)
        self._fit(self._wanted - np.append(u, v))

    def charges(self, on_rods: Floats) -> Tensor:
        """For the potential's slopes out of the fluid on the rods. The membrane takes the rest."""
        slopes, lengths = np.zeros(len(self._names)), self._whole.lengths
        slopes[self._names == "rods"] = on_rods
        membrane = self._names == "membrane"
        slopes[membrane] = -slopes @ lengths / lengths[membrane].sum()
        return torch.tensor(self._slopes(slopes), dtype=torch.float32)

    def flow(self, points: Complexes, potentials: bool = False) -> tuple[Values, Tensor]:
        """With `potentials`, also the matrix that turns charges into potentials at the points."""
        found, logs = _stokeslets(points, self._places, self._forces, 1e-8, potentials)
        if self._eddies:
            found += _stokeslets(points, *self._eddies)[0]
        u, v, pressure, stream = found
        return Values(u + 1j * v, pressure * (2 / _UNIT), stream * -_UNIT), logs


def _placed(points: Complexes) -> Tensor:
    return torch.view_as_real(torch.from_numpy(points / _UNIT)).float()


def _stokeslets(
    points: Complexes, places: Tensor, forces: Tensor, blur: float, keep_logs: bool = False
) -> tuple[Floats, Tensor]:
    """Rows of u, v, pressure and stream function, and the logarithms of the distances."""
    fx, fy = forces

    def summed(block: Tensor) -> tuple[Tensor, Tensor]:
        x, y = block[:, :1] - places[0], block[:, 1:] - places[1]
        inverse = torch.addcmul(x * x, y, y).add_(blur).reciprocal_()
        log, pull = inverse.log().mul_(-0.5), torch.addcmul(x * fx, y, fy).mul_(inverse)
        stream = torch.addcmul(y * fx, x, fy, value=-1).mul_(1 - log).sum(dim=1)
        straight = torch.add(log, inverse, alpha=-blur) @ forces.T
        u, v = ((pull * d).sum(dim=1) - straight[:, n] for n, d in enumerate((x, y)))
        return torch.stack([u, v, pull.sum(dim=1), stream]), log if keep_logs else log[:0]

    with ThreadPoolExecutor(2, initializer=one_thread, initargs=("openmp",)) as pool:
        each = pool.map if len(points) > 2 * _BLOCK else map
        parts, logs = zip(*each(summed, _placed(points).split(_BLOCK)), strict=True)
    return torch.cat(parts, dim=1).numpy(), torch.cat(logs)


class _Fit:
    """Least squares, damped a little so that the strengths suit single precision."""

    def __init__(self, rows: Floats, weights: Floats) -> None:
        self._roots = np.sqrt(weights)
        self._rows = rows * self._roots[:, None]
        normal = self._rows.T @ self._rows
        normal[np.diag_indices_from(normal)] *= 1 + 1e-10
        self._factor = cho_factor(normal, overwrite_a=True, check_finite=False)

    def __call__(self, wanted: Floats) -> Floats:
        return np.asarray(
            cho_solve(self._factor, wanted * self._roots @ self._rows, check_finite=False)
        )

    def miss(self, strengths: Floats, wanted: Floats) -> float:
        return float(np.linalg.norm(self._rows @ strengths - wanted * self._roots))
