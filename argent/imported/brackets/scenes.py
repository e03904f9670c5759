"""What a network sees of an imported bracket. It gives displacement and von Mises stress."""

import hashlib

import numpy as np
import torch
from torch import Tensor

from argent.arrays import Floats, Inputs
from argent.geometry.solid import Solid
from argent.imported.brackets.loads import bracket_inputs, own_load
from argent.problems.bracket import LEVER, PROBLEM
from argent.problems.bracket.cell_scene import CellScene
from argent.problems.bracket.frame import UNIT, Frame, FramedScene
from argent.problems.bracket.stress import superposed, von_mises
from argent.problems.description import Problem
from argent.problems.distance_scene import distance_features, without_prior
from argent.problems.scene import Queries
from argent.trust import Trust

_TITANIUM = PROBLEM.checked_inputs()
_FORCE, _STRESS = 2e4, 100.0  # in N and MPa: what is 1 to a network


class _LoadedScene(FramedScene):
    """Its outputs are z-scores, with the displacement along GE's axes."""

    def __init__(self, problem: Problem, inputs: Inputs, frame: Frame) -> None:
        assert problem.origin
        self.frame = frame
        self._means = np.array([field.mean for field in problem.fields], dtype=np.float32)
        self._spreads = np.array(problem.origin.spreads, dtype=np.float32)
        force, moment = own_load(inputs) / _FORCE
        torsion = "torsion" in problem.inputs[0].options
        self._load = np.append(force, [moment[2] / LEVER] * torsion)

    def to_outputs(self, targets: Floats) -> Floats:
        turned = np.column_stack([targets[:, :3] @ self.frame.axes, targets[:, 3]])
        return np.asarray((turned - self._means) / self._spreads)

    def to_targets(self, outputs: Floats) -> Floats:
        turned = outputs * self._spreads + self._means
        return np.column_stack([turned[:, :3] @ self.frame.axes.T, turned[:, 3].clip(0)])

    def norms(self, outputs: Floats, weights: Floats) -> Floats:
        """The displacements share one, for a load may hardly move a part along one axis."""
        squares = super().norms(outputs * self._spreads + self._means, weights) ** 2
        return np.asarray(np.sqrt([*[squares[:3].mean()] * 3, squares[3]]) / self._spreads)


class DistanceScene(_LoadedScene):
    """The paper's form (section 3.5): distance and position, and a branch of mass and force.

    The branch has the moment too, where a problem has torsion.
    """

    def __init__(
        self, problem: Problem, solid: Solid, inputs: Inputs, cloud: Floats, near: object
    ) -> None:
        frame = Frame(solid.region("load").middle, solid.upright, 1.0)
        super().__init__(problem, inputs, frame)
        self._solid = Solid(self.frame.placed(solid.surface))
        mass = solid.volume * 1e-9 * float(_TITANIUM["density"])
        self.branch = [np.array([(mass - 0.9) / 0.45, *self._load])]
        self.cloud_points, self.cloud_features = cloud, self.at(cloud).features
        self.cloud_inside = self.cloud_features[:, 0].numpy() <= 0

    def at(self, points: Floats) -> Queries:
        distance = self._solid.signed_distance(points * UNIT) / UNIT
        return without_prior(distance_features(distance, points), len(self._means))


class CoarseScene(_LoadedScene):
    """The network corrects the built-in bracket's coarse elastic solve, for one load at a time.

    So nothing superposes, and it can learn what yielding does to that solve.
    """

    def __init__(
        self, problem: Problem, solid: Solid, inputs: Inputs, cloud: Floats, near: object
    ) -> None:
        self._cells = cells = _solved(solid, cloud)
        super().__init__(problem, inputs, cells.frame)
        moved, stressed = superposed(self.frame.to_file, bracket_inputs(solid, inputs))
        #: From the unit loads' states to the displacement in the frame, and the stress.
        self._under_load = np.column_stack([moved @ self.frame.axes, stressed]).astype(np.float32)
        self.cloud_points, self.cloud_inside = cells.cloud_points, cells.cloud_inside
        typical = self._state(cells.at(self.cloud_points).prior).square().mean(dim=0)
        self._sizes = torch.stack([*[typical[:3].mean()] * 3, typical[3]]).sqrt()
        self.cloud_features, self.branch = self.at(self.cloud_points).features, [self._load]

    @property
    def signs(self) -> tuple[float, ...]:
        return self._cells.signs

    @property
    def doubt(self) -> Trust | None:
        return self._cells.doubt

    def _state(self, unit_loads: Tensor) -> Tensor:
        state = unit_loads.flatten(1).numpy() @ self._under_load
        return torch.from_numpy(np.column_stack([state[:, :3], von_mises(state[:, 3:])]))

    def at(self, points: Floats) -> Queries:
        features, fine, drivers = self._cells.at(points)
        _, moved, _, stressed, inward = drivers.view(len(points), 6, -1).split([3, 3, 6, 6, 6], 2)
        fine = fine.view(len(points), 6, -1)
        prior = self._state(fine)
        rough = self._state(fine - torch.cat([moved, stressed], dim=2))
        deeper = self._state(fine + torch.cat([0 * moved, inward], dim=2))
        gain = self._sizes.repeat(len(points), 1)
        gain[:, 3] = prior[:, 3] + 0.2 * self._sizes[3]
        more = [
            prior / self._sizes,
            (prior - rough) / gain,
            ((deeper - prior) / gain)[:, 3:],
            (gain[:, 3:] / _STRESS).log(),
        ]
        features = torch.cat([features, *(values.asinh() for values in more)], dim=1)
        means, spreads = torch.from_numpy(self._means), torch.from_numpy(self._spreads)
        return Queries(features, (prior - means) / spreads, gain / spreads)


_last: dict[bytes, CellScene] = {}


def _solved(solid: Solid, cloud: Floats) -> CellScene:
    """The last part's is kept, for its other loads come next."""
    arrays = (*solid.to_arrays().values(), cloud)
    key = hashlib.blake2b(b"".join(array.tobytes() for array in arrays)).digest()
    if not (cells := _last.get(key)):
        _last.clear()
        cells = _last[key] = CellScene(solid, _TITANIUM, cloud)
    return cells
