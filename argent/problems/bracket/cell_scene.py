"""The coarse solve, and the fine shape round each point, which that solve smooths over.

The network sees no load. It gives each point a matrix, which turns the coarse fields of any load
into their correction. So loads superpose exactly, and each unit load trains the same matrix.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from argent.arrays import Floats, Inputs
from argent.geometry.solid import Solid
from argent.geometry.voxels import Voxels
from argent.problems.bracket import LEVER, LOADS, PROBLEM, TITANIUM_E
from argent.problems.bracket.coarse import CoarseSolve
from argent.problems.bracket.frame import UNIT, Frame, FramedScene
from argent.problems.bracket.pieces import Pieces, voxels_for
from argent.problems.clouds import midpoints
from argent.problems.scene import Queries
from argent.threads import one_thread
from argent.trust import Trust

#: Displacement is driven by its coarse value and by how much that changed from a solve on cells
#: twice as large. Stress is driven by the same two, and by its change a little way into the part.
MIXING = ((6, 3), (18, 6))
_SCALES = 5  # of the blurred shape, from one voxel to two cells
# Limits of the softening, and of its product with the thinness, chosen on validation parts.
_ROUGH, _VERY_ROUGH, _ROUGH_AND_THIN = 0.2, 0.3, 0.27
_VERTICAL_OVER_E = LOADS["vertical"]["Fz"] / TITANIUM_E
_MOST_SAG = 5.0  # which about one in fifty of SimJEB's training designs passes


class CellScene(FramedScene):
    free = PROBLEM.exact_inputs
    allowance = 1.07  # with which nine in ten validation cases reach the solver's peak

    def __init__(self, solid: Solid, inputs: Inputs, cloud: Floats, near: object = None) -> None:
        self.frame, self._known = Frame.of(solid), solid.axes is not None
        parts = solid.surface, solid.region("support"), solid.region("load")
        surface, self._held, self._loaded = map(self.frame.placed, parts)
        self._voxels = [voxels_for(surface)]
        while len(self._voxels) < _SCALES:
            self._voxels.append(self._voxels[-1].halved)

        def solved(voxels: Voxels) -> CoarseSolve:
            with one_thread("openmp"):
                return CoarseSolve(Pieces(voxels), self._held, self._loaded, float(inputs["nu"]))

        with ThreadPoolExecutor(1) as pool:
            rough = pool.submit(solved, self._voxels[1])
            self._fine, self._rough = solved(self._voxels[0]), rough.result()
        #: How much softer the part came out than on cells twice as large.
        self.softening = float(np.log(self._fine.compliance / self._rough.compliance).mean())

        pieces = self._fine.pieces
        #: Mean walls to a cell. Where walls are thin, both solves are too stiff alike.
        self.thinness = float(pieces.cell * surface.areas.sum() / (2 * surface.volumes.sum()))
        shares = pieces.volumes / pieces.volumes.sum()
        coarse = self._fine(pieces.centres)
        #: The largest displacement in mm, were it titanium under GE's vertical load.
        self.sag = float(coarse[:, 2, :3].norm(dim=1).max()) * LEVER * _VERTICAL_OVER_E
        squares = coarse[..., 3:].square().sum(dim=2).numpy()  # (piece, load)
        self._typical = torch.tensor(np.sqrt(shares @ squares), dtype=torch.float32)[:, None]
        # Tokens go half by volume, and half by where the part is strained.
        weights = shares * (1 + (squares / (shares @ squares)).mean(axis=1))
        chosen = np.searchsorted(np.cumsum(weights) / weights.sum(), cloud[:, 0])
        self.cloud_points, self.branch = pieces.centres[chosen] / UNIT, []
        self.cloud_features = self.at(self.cloud_points).features
        self.cloud_inside = np.ones(len(chosen), dtype=bool)

    @property
    def signs(self) -> tuple[float, ...]:
        return self.softening, np.log(self.thinness), self.softening * self.thinness

    @property
    def doubt(self) -> Trust | None:
        if not self._known:
            return Trust("low", ("The part lacks GE's bolts and pin, which all in training had.",))
        if self.sag > _MOST_SAG:
            return Trust("low", ("The part is more flexible than nearly all in training.",))
        reason = "The coarse solve that the model corrects resolves this part"
        if self.softening > _VERY_ROUGH or self.softening * self.thinness > _ROUGH_AND_THIN:
            return Trust("low", (f"{reason} badly. Thin walls and slots are the usual cause.",))
        return Trust("medium", (f"{reason} only roughly.",)) if self.softening > _ROUGH else None

    def at(self, points: Floats) -> Queries:
        points, finest = points * UNIT, self._voxels[0]
        blurred = [voxels.blurred(points).T for voxels in self._voxels]
        inward = [scale[:, 1:4] for scale in blurred[:3]]
        prior = self._fine(points)
        change = prior - self._rough(points)
        deeper = self._fine(points + 4 * finest.size * inward[2].numpy())[..., 3:] - prior[..., 3:]
        stresses = prior[..., 3:], change[..., 3:], deeper
        drivers = torch.cat([prior[..., :3], change[..., :3], *stresses], dim=2)

        size = torch.linalg.vector_norm(prior[..., 3:] / self._typical, dim=(1, 2))
        cell = self._fine.pieces.cell
        # The coarse solve's error repeats from cell to cell.
        phase = torch.tensor((points - finest.corner) * (2 * np.pi / cell), dtype=torch.float32)
        # Nothing here is of the part as a whole, by which a network would learn parts by heart.
        features = [
            *blurred,
            *(_dyad(slope / (slope.norm(dim=1, keepdim=True) + 0.05)) for slope in inward),
            *_nearness(*self._held.away_from(points)),
            *_nearness(*self._loaded.away_from(points))[:-1],
            phase.cos(),
            phase.sin(),
            (size[:, None] + 0.01).log(),
        ]
        return Queries(torch.cat(features, dim=1), prior.flatten(1), drivers.flatten(1))

    def to_outputs(self, targets: Floats) -> Floats:
        return targets @ np.linalg.inv(self.frame.to_file)

    def to_targets(self, outputs: Floats) -> Floats:
        return (torch.from_numpy(outputs) @ torch.from_numpy(self.frame.to_file).float()).numpy()

    def norms(self, outputs: Floats, weights: Floats) -> Floats:
        """A load's displacements share one, and so do its stresses."""
        squares = super().norms(outputs, weights).reshape(6, 9) ** 2
        means = [squares[:, :3].mean(axis=1), squares[:, 3:].mean(axis=1)]
        return np.sqrt(np.column_stack(means).repeat([3, 6], axis=1)).ravel()


def _dyad(direction: Tensor) -> Tensor:
    return torch.cat([direction**2, direction * direction.roll(1, dims=1)], dim=1)


def _nearness(distance: Floats, direction: Floats) -> list[Tensor]:
    gap, away = torch.from_numpy(distance[:, None]).float(), torch.from_numpy(direction).float()
    close = torch.exp(-gap / 2.5)
    return [(gap + 0.1).log(), torch.exp(-2 * gap), close, away * close.sqrt(), _dyad(away) * close]


def shares() -> Floats:
    """Where along the part's pieces the tokens lie."""
    return midpoints(128)
