"""The cell's coarse solve as a field, which the network corrects."""

import numpy as np
import torch

from argent.arrays import Floats, Inputs, to_complex, to_points
from argent.problems.flow_battery import HEIGHT, ROD, SPEED, WIDTH, chemistry
from argent.problems.flow_battery.cell import Cell
from argent.problems.flow_battery.coarse import CoarseCell
from argent.problems.flow_battery.triangles import shape_functions
from argent.problems.scene import Queries, Scene, softened, stacked
from argent.trust import Trust

# Limits of the coarse flow's slip and of the reactant left on a rod, chosen on training cases.
_ROUGH, _VERY_ROUGH, _SHORT, _STARVED = 0.025, 0.06, 0.2, 0.08
_USUAL_MEANS = (0.69 * SPEED, 1.31 * SPEED)
#: Errors of these sizes count alike in training.
_NORMS = np.array([1.5, 4.0, 1.5, 0.01, 0.004, 25.0, 75.0])


class CoarseScene(Scene):
    """The coarse solve, and where a point lies in its triangle, which tells that solve's error."""

    def __init__(self, cell: Cell, inputs: Inputs, cloud: Floats, near: object = None) -> None:
        profile = np.asarray(inputs["inlet"])
        # The coarse solve has the profile already. At full size it would only tell cases apart.
        self.branch = [0.05 * (profile / SPEED)]
        self.cell, self.coarse, self._mean = cell, CoarseCell(cell, profile), float(profile.mean())
        mesh = self.coarse.mesh
        #: (node, value, cell)
        self._table = self.coarse.values[mesh.cells].transpose(1, 2, 0).copy()
        self._sizes = np.log(np.abs(mesh.areas) + 1e-3).astype(np.float32)
        #: How far each side's middle lies from the mean of its ends.
        self._bends = self._table[3:] - (self._table[:3] + np.roll(self._table[:3], -1, axis=0)) / 2
        # Every second token lies just off a rod, and the rest are spread over the cell.
        count = len(cell.centres)
        rod = np.arange(len(cloud) // 2) % count
        turn = 2j * np.pi * (np.arange(len(rod)) // count) / np.bincount(rod)[rod]
        y = cloud[::2, 1] * HEIGHT
        left, right = cell.wall_x(y)
        spread = left + cloud[::2, 0] * (right - left) + 1j * y
        tokens = to_points(
            np.append(cell.centres[rod] + (cell.radii[rod] + 0.5) * np.exp(turn), spread)
        )
        self.cloud_points, self.cloud_inside = tokens / WIDTH, cell.contains(tokens)
        self.cloud_features = self.at(self.cloud_points).features
        self.cloud_features[torch.from_numpy(~self.cloud_inside)] = 0

    @property
    def signs(self) -> tuple[float, ...]:
        return np.log(self.coarse.sources.slip + 1e-4), -np.log(max(self.coarse.supply, 0.01))

    @property
    def doubt(self) -> Trust | None:
        slip, supply = self.coarse.sources.slip, self.coarse.supply
        rough = "The coarse solve that the model corrects fits the walls and the inlet"
        if not _USUAL_MEANS[0] <= self._mean <= _USUAL_MEANS[1]:
            usual = f"{0.7 * SPEED:g} to {1.3 * SPEED:g}"
            return Trust("low", (f"The inlet's mean of {self._mean:.3g} mm/s is outside {usual}.",))
        if not slip < _VERY_ROUGH:
            return Trust("low", (f"{rough} badly. Sharp corners and spikes are the usual cause.",))
        if supply < _SHORT:
            reasons = ("A rod nearly runs out of reactant.",)
            return Trust("low", reasons) if supply < _STARVED else Trust("medium", reasons)
        return Trust("medium", (f"{rough} only roughly.",)) if slip > _ROUGH else None

    def at(self, points: Floats) -> Queries:
        cell, points = self.cell, points * WIDTH
        found, shares = self.coarse.mesh.locate(points)
        weights = shape_functions(shares)
        u, v, p, variation, moved, made, stream = np.einsum(
            "kn,kcn->cn", weights, self._table.take(found, axis=2)
        )
        bent = np.einsum("kn,kcn->cn", weights[3:], self._bends[:, [0, 1, 5]].take(found, axis=2))

        z = to_complex(points).astype(np.complex64)
        offsets = z - cell.centres.astype(np.complex64)[:, None]
        gaps = np.abs(offsets) - cell.radii.astype(np.float32)[:, None]
        rod = gaps.min(axis=0).clip(0)
        out = (offsets * (gaps <= rod + 1e-6)).sum(axis=0) / (rod + ROD / 2)
        left, right = (side.astype(np.float32) for side in cell.wall_x(z.imag))
        walls = np.abs([z.real - left, right - z.real, z.imag, HEIGHT - z.imag])
        close, speed = 2 / (rod + 2), np.hypot(u, v)
        facing = out * (u - 1j * v) / (speed + 0.05)
        rows = [
            *(np.log(rod + 0.2), close, *(1.5 / (walls + 1.5)), z.real / WIDTH, z.imag / WIDTH),
            *(out.real * close, out.imag * close, facing.real * close, facing.imag * close),
            *(u / SPEED, v / SPEED, np.log(speed + 0.1), stream / (WIDTH * self._mean)),
            *(variation * 500, softened(moved / 10), np.arcsinh(made / 3), made / 100),
            *(*softened(bent[:2] * 10), softened(bent[2]), self._sizes[found]),
            *(shares.prod(axis=0) * 27, (shares**2).sum(axis=0), self.coarse.level * 40 - 36),
        ]
        prior = [u, v, p, self.coarse.level, variation]
        prior += [chemistry.INFLOW + moved + made, chemistry.INFLOW + moved - made]
        corner = 1 / (np.minimum(walls[0], walls[1]) + np.minimum(walls[2], walls[3]) + 1)
        moving = 0.005 + 0.01 * close + 0.05 * corner
        mixing = 0.02 + 0.01 * np.abs(made) + 0.01 * np.abs(moved)
        level = 2e-5 / len(cell.centres)
        gain = [
            moving,
            moving,
            0.004 + 0.02 * close + corner,
            level,
            1e-6 + 2e-6 * close,
            mixing,
            mixing,
        ]
        return Queries(stacked(rows), stacked(prior), stacked(gain))

    def place(self, points: Floats) -> Floats:
        return points / WIDTH

    def norms(self, outputs: Floats, weights: Floats) -> Floats:
        return _NORMS
