"""The cavity's coarse solve as a field, which the network corrects."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import grid_sample, softsign

from argent.arrays import Floats, Inputs
from argent.geometry.distance import distance_to_segments
from argent.geometry.outline import Outline, turning_angles
from argent.problems.cavity import lid
from argent.problems.cavity.coarse import (
    CELLS,
    XX,
    XY,
    YY,
    CoarseFlow,
    X,
    Y,
    cell_size,
    follow,
    solve_coarse,
)
from argent.problems.cavity.splines import Axis, Grid
from argent.problems.cavity.wedge import wedge_flow
from argent.problems.scene import Queries, Scene
from argent.trust import Trust

_PIXELS = 6  # per coarse cell, in the picture from which the coarse flow is interpolated
_WALL_TOKENS = 96
_WEDGE = 0.015  # about this close to a lid end, the wedge flow takes over from the coarse one
_ROUGH, _VERY_ROUGH = 0.06, 0.1  # chosen on validation shapes
_FAR = 0.3  # a corner that juts in matters no more beyond this distance


class CoarseScene(Scene):
    """The coarse solve, and the places that it misses: walls, lid ends and sharp corners."""

    def __init__(
        self, outline: Outline, inputs: Inputs, cloud: Floats, near: "CoarseScene | None" = None
    ) -> None:
        self.outline, self.reynolds = outline, float(inputs["Re"])
        solve = partial(follow, near=near.flow) if near else solve_coarse
        self.flow: CoarseFlow = solve(outline, self.reynolds)
        self.branch = [np.array([self.reynolds / 300 - 1.8, np.log(self.reynolds / 450) * 1.6])]
        self._picture = _picture(self.flow)
        self._angles = torch.tensor(lid.corner_angles(outline), dtype=torch.float32)[:, None]
        corners, turns = jutting_corners(outline)
        self._jutting = torch.tensor(corners, dtype=torch.float32)
        bluntness = np.interp(np.degrees(turns), (20, 70), (_FAR, 0))
        self._bluntness = torch.tensor(bluntness, dtype=torch.float32)

        # The fixed cloud is stretched over the coarse grid, and joined by points on the walls.
        axes = zip(cloud.T, (self.flow.x_edges, self.flow.y_edges), strict=True)
        spread = np.column_stack([np.interp(c, np.linspace(0, 1, len(e)), e) for c, e in axes])
        walls, segments = outline.along((np.arange(_WALL_TOKENS) + 0.5) / _WALL_TOKENS)
        self.cloud_points = np.concatenate([spread, walls])
        self.cloud_inside = outline.contains(self.cloud_points)
        # In the solid the coarse flow means nothing, so tokens there keep only their place.
        features, prior, _ = self.at(self.cloud_points)
        solid = torch.from_numpy(~self.cloud_inside)
        features[solid, 0] *= -1
        features[solid, -11:] = 0
        self.cloud_features = features

        # A coarse flow that slips along the walls, or changed much with its grid, is a poor start.
        squares = prior[:, :2].square().sum(dim=1).numpy()
        fluid = squares[: len(spread)][self.cloud_inside[: len(spread)]]
        clear = np.linalg.norm(walls[:, None] - lid.CORNERS, axis=2).min(axis=1) > 0.04
        still = squares[len(spread) :][clear & np.isin(segments, outline.regions["wall"])]
        slip = np.sqrt(still.sum() / max(len(still), 1) * len(fluid) / (fluid.sum() + 1e-30))
        self.roughness = float(np.sqrt(slip * self.flow.change))
        # The flow is singular at a corner that juts in, the more so the sharper and faster it is.
        near_by = np.exp(-10 * np.linalg.norm(corners[:, None] - spread, axis=2))
        speeds = np.sqrt(squares[: len(spread)]) * self.cloud_inside[: len(spread)]
        self._singular = float(np.abs(turns) ** 3 @ (near_by @ speeds / (near_by.sum(1) + 1e-30)))

    @property
    def signs(self) -> tuple[float, ...]:
        return tuple(
            np.log([self.roughness + 1e-4, self.flow.change + 1e-4, self._singular + 0.02])
        )

    @property
    def doubt(self) -> Trust | None:
        if not self.flow.converged:
            return Trust("low", ("The coarse solve that the model corrects did not converge.",))
        if self.flow.ambiguous:
            return Trust("low", ("The shape seems to have more than one steady flow at this Re.",))
        reason = "The coarse solve that the model corrects resolves this flow"
        if self.roughness > _VERY_ROUGH:
            return Trust("low", (f"{reason} badly. Narrow gaps and jets are the usual cause.",))
        return Trust("medium", (f"{reason} only roughly.",)) if self.roughness > _ROUGH else None

    def at(self, points: Floats) -> Queries:
        def tensor(values: Floats) -> Tensor:
            return torch.tensor(values, dtype=torch.float32)

        x, y = tensor(points.T)
        wall = torch.from_numpy(distance_to_segments(points, self.outline.segments))
        axes = zip(points.T, (self.flow.x_edges, self.flow.y_edges), strict=True)
        cell = torch.stack([tensor(np.interp(p, e, np.arange(CELLS + 1))) for p, e in axes])
        pixel = (cell * (2 / CELLS) - 1).flip(0).T
        coarse = grid_sample(self._picture, pixel[None, None], align_corners=True)[0, :, 0]
        prior, stream, gradient, normal, size = coarse.split([3, 1, 3, 2, 2])

        inward, down = torch.stack([x, 1 - x]), y.abs()
        radius = torch.hypot(inward, down)  # (2, n), to the lid's ends
        bearing = torch.atan2(down + 1e-9, inward + 1e-9)
        close = torch.nonzero(radius < 3 * _WEDGE, as_tuple=True)  # the end, and the point
        polar = radius[close], bearing[close], self._angles[close[0], 0]
        wedge = wedge_flow(*polar, 2 * close[0] - 1, self.reynolds)
        share = torch.exp(-((radius[close] / _WEDGE) ** 2))
        prior[:, close[1]] = torch.lerp(prior[:, close[1]], wedge, share)
        offsets = torch.hypot(x - self._jutting[:, :1], y - self._jutting[:, 1:])
        jutting = torch.cat([offsets + self._bluntness[:, None], torch.full_like(x, _FAR)[None]])
        jutting = jutting.amin(dim=0)
        phase = 2 * torch.pi * cell  # the coarse solve's error repeats from cell to cell
        features = torch.cat(
            [
                torch.stack([wall, (wall + 0.003).log(), x, y, (down + 0.002).log()]),
                (radius + 0.001).log(),
                torch.exp(-radius / 0.03),
                (bearing / self._angles).clamp(max=1.5),
                self._angles.log().expand(2, len(x)),
                (jutting[None] + 0.005).log(),
                normal,
                size,
                phase.cos(),
                phase.sin(),
                prior[:2],
                softsign(prior * 20),
                stream,
                softsign(gradient / 15),
                softsign(gradient[:1] / 1.5),
                softsign(stream * 200),
            ]
        )
        # Corrections are largest at the lid's ends, where pressure grows as 1 / (Re angle² radius).
        velocity_gain = 0.01 + (0.003 / (radius + 0.03)).sum(dim=0)
        velocity_gain *= (radius / (radius + 0.005)).prod(dim=0)  # the ends themselves stand still
        strength = 0.001 + 3 / (self.reynolds * self._angles.clamp(0.2, 2.6) ** 2)
        pressure_gain = 0.003 + (strength * 0.012 / (radius + 0.006) ** 2).sum(dim=0)
        pressure_gain += 0.15 / (self.reynolds * (jutting + 0.01))
        gain = torch.stack([velocity_gain, velocity_gain, pressure_gain])
        return Queries(features.T, prior.T, gain.T)


def _picture(flow: CoarseFlow) -> Tensor:
    """The coarse flow at even steps through its cells, (1, channel, x, y)."""
    x, y = (
        np.interp(np.arange(CELLS * _PIXELS + 1) / _PIXELS, np.arange(CELLS + 1), edges)
        for edges in (flow.x_edges, flow.y_edges)
    )
    on = Grid(Axis(flow.x_edges, x, 2), Axis(flow.y_edges, y, 2)).evaluate
    xx, yy = on(flow.stream, XX), on(flow.stream, YY)
    channels = [
        *(on(flow.stream, Y), -on(flow.stream, X), on(flow.pressure), on(flow.stream)),
        *(-xx - yy, yy - xx, 2 * on(flow.stream, XY)),  # vorticity and the two strains
        *(on(flow.distance, X), on(flow.distance, Y)),
        *(np.log(cell_size(flow.x_edges, x))[:, None], np.log(cell_size(flow.y_edges, y))),
    ]
    return torch.from_numpy(np.array(np.broadcast_arrays(*channels), dtype=np.float32))[None]


def jutting_corners(outline: Outline) -> tuple[Floats, Floats]:
    """Vertices that point into the fluid, and by how much the wall turns there."""
    turns = -np.concatenate([turning_angles(ring) for ring in outline.rings])
    sharp = turns > np.radians(20)
    return outline.segments[sharp, 0], turns[sharp]
