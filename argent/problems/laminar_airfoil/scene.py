"""The coarse flow round the section as a field, which the network corrects."""

import numpy as np
import torch
from scipy.interpolate import CubicSpline
from torch.nn.functional import grid_sample

from argent.airfoils.places import bell, fading, surroundings_of
from argent.airfoils.section import PANELS, Section
from argent.arrays import Floats, Inputs, to_points
from argent.problems.clouds import midpoints
from argent.problems.laminar_airfoil import FREESTREAM_PRESSURE
from argent.problems.laminar_airfoil.coarse import RINGS, SPOKES, CoarseFlow, ring_of, spoke_of
from argent.problems.scene import Queries, Scene, softened, stacked
from argent.trust import Trust

_PIXELS = 12  # per coarse cell, in the picture from which the coarse flow is interpolated
_SHOWN = 36  # rings, which reach beyond the window
_OUT = CubicSpline(np.arange(RINGS), np.eye(RINGS))(np.arange(_SHOWN * _PIXELS + 1) / _PIXELS)
_ROUND = CubicSpline(
    np.arange(SPOKES + 1) + 0.5, np.eye(SPOKES)[np.arange(SPOKES + 1) % SPOKES], bc_type="periodic"
)(np.arange(SPOKES * _PIXELS + 1) / _PIXELS)
#: Errors of these sizes count alike in training, beside v's own size.
_NORMS = (0.25, 0.09, 0.25)


class CoarseScene(Scene):
    def __init__(
        self, section: Section, inputs: Inputs, cloud: Floats, near: "CoarseScene | None" = None
    ) -> None:
        self.around = surroundings_of(section)
        self.flow: CoarseFlow = CoarseFlow(self.around.circle, near.flow if near else None)
        flow, q = self.flow, self.flow.velocity
        channels = np.array(
            [flow.pressure, flow.density, q.real, q.imag, flow.vorticity, flow.state[:, :SPOKES]]
        )
        channels[5] -= channels[5].mean(axis=1, keepdims=True)
        picture = (
            _OUT.astype(np.float32) @ channels.astype(np.float32) @ _ROUND.T.astype(np.float32)
        )
        self._picture = torch.from_numpy(picture)[None]
        self.branch = [self.around.summary]
        nodes = np.rint(cloud[:, 0] * PANELS).astype(int)
        self.cloud_points = to_points(section.wall[nodes] + cloud[:, 1] * section.normals[nodes])
        self.cloud_features = self.at(self.cloud_points).features
        self.cloud_inside = np.ones(len(cloud), dtype=bool)

    @property
    def doubt(self) -> Trust | None:
        if self.flow.converged:
            return None
        return Trust("low", ("The coarse solve that the model corrects did not converge.",))

    def at(self, points: Floats) -> Queries:
        places = self.around(points)
        z, (level, angle, _), distance = places.points, places.image, places.distance
        level = level.clip(0)
        ring = ring_of(level)
        spoke = spoke_of(level, angle - np.interp(level, *self.flow.wake).astype(np.float32))
        pixel = torch.from_numpy(np.stack([spoke * (2 / SPOKES), ring * (2 / _SHOWN)], axis=1) - 1)
        coarse = grid_sample(self._picture, pixel[None, None], "bilinear", "border", True)
        p, rho, u, v, vorticity, displaced = coarse[0, :, 0].numpy()
        # The coarse solve's tail is sharp, so its wall lies a little inside a blunt section.
        inset = self.around.section.gap / 2 * z.real.clip(0, 1) ** 4
        off_wall = distance / (distance + inset + 1e-6)
        u, v = u * off_wall, v * off_wall
        warmth = p / FREESTREAM_PRESSURE - rho + 1

        turn, behind = spoke * (2 * np.pi / SPOKES), np.abs(z - 0.3)
        across = z.imag / np.sqrt(0.3 + behind) * 10
        rows = [
            *places.features,
            *(u, softened(4 * v), softened(40 * v), softened(3 * p), softened(30 * p), warmth),
            *(softened(vorticity / 10), softened(vorticity), displaced, 1 - off_wall),
            *(np.cos(turn), np.sin(turn), np.cos(2 * turn), np.sin(2 * turn), ring),
            *(softened(across), bell(across / 2), fading(distance / 0.02)),
        ]
        decay, slip = 1 / (behind + 0.4), distance / (distance + 0.01)
        peaked = decay + 0.08 / (np.abs(z) + 0.02)
        sheared = bell(across / 2.8) * (z.real * 5).clip(0, 1) * np.sqrt(decay)
        gain = [
            peaked,
            peaked / 3 + sheared / 8,
            (peaked + sheared) * slip,
            peaked * decay**0.5 * slip,
        ]
        return Queries(
            stacked(rows), stacked([p + FREESTREAM_PRESSURE, rho, u, v]), 0.01 * stacked(gain)
        )

    def norms(self, outputs: Floats, weights: Floats) -> Floats:
        return np.append(_NORMS, super().norms(outputs, weights)[-1])


def tokens() -> Floats:
    """Each token's place along the wall, and its height."""
    return np.column_stack([midpoints(48), np.resize([0.02, 0.08, 0.25], 48)])
