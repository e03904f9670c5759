"""The paper's form (section 3.5): distance and position, a branch of mass and force, no prior."""

import numpy as np

from argent.arrays import Floats, Inputs
from argent.errors import InputError
from argent.geometry.solid import Solid
from argent.problems.bracket import PROBLEM
from argent.problems.bracket.frame import UNIT, Frame, FramedScene
from argent.problems.bracket.stress import load_of, superposed, von_mises
from argent.problems.clouds import hypercube
from argent.problems.distance_scene import distance_features, without_prior
from argent.problems.scene import Queries
from argent.trust import Trust

_TITANIUM = PROBLEM.checked_inputs()


class PaperScene(FramedScene):
    """Its outputs are the displacement, in titanium, and von Mises stress under one force."""

    free = frozenset({"E", "density", "yield"})
    lacks = frozenset({"principal_max", "principal_min"})

    def __init__(self, solid: Solid, inputs: Inputs, cloud: Floats, near: object = None) -> None:
        self._load, self._inputs = load_of(inputs), inputs | {"E": _TITANIUM["E"]}
        if self._load[3:].any():
            raise InputError("a model of the paper's form takes forces, and no moments.")
        self.frame = Frame.of(solid)
        self._solid = Solid(self.frame.placed(solid.surface))
        mass = solid.volume * 1e-9 * _TITANIUM["density"]
        self.branch = [np.array([(mass - 0.9) / 0.45, *self._load[:3] @ self.frame.axes / 2e4])]
        self.cloud_points, self.cloud_features = cloud, self.at(cloud).features
        self.cloud_inside = self.cloud_features[:, 0].numpy() <= 0
        forces = [load_of(case) for case in three_loads(solid, inputs)]
        self._trained = solid.axes is not None and any(np.allclose(self._load, f) for f in forces)

    @property
    def doubt(self) -> Trust | None:
        reason = "The paper's form knows only GE's brackets under GE's three forces."
        return None if self._trained else Trust("low", (reason,))

    def at(self, points: Floats) -> Queries:
        distance = self._solid.signed_distance(points * UNIT) / UNIT
        return without_prior(distance_features(distance, points), len(PROBLEM.fields))

    def to_outputs(self, targets: Floats) -> Floats:
        displacement, stress = superposed(targets, self._inputs)
        return np.column_stack([displacement @ self.frame.axes, von_mises(stress)])

    def to_targets(self, outputs: Floats) -> Floats:
        """Unit loads whose sum under this force has these fields, with the stress along x."""
        state = np.zeros((len(outputs), 9))
        state[:, :3] = outputs[:, :3] @ self.frame.axes.T * _TITANIUM["E"]
        state[:, 3] = outputs[:, 3].clip(0)
        return np.kron(np.linalg.pinv(self._load[:, None]), state)


def three_loads(solid: Solid, inputs: Inputs) -> list[Inputs]:
    names = ("vertical", "horizontal", "diagonal")
    return [PROBLEM.checked_inputs({"load": name}, solid.axes) for name in names]


def paper_cloud() -> Floats:
    """In the box that GE allows a bracket, with a margin."""
    return hypercube(5000, *np.array([(-25, -95, -50), (95, 95, 25)]) / UNIT)
