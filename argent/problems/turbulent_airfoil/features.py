"""What the networks see of a turbulent airfoil, in training and in prediction alike."""

import numpy as np

from argent.airfoils import features
from argent.airfoils.section import Section
from argent.arrays import Floats, Inputs, to_points
from argent.data.solution import Solution
from argent.problems.scene import FeatureSet, Scene
from argent.problems.turbulent_airfoil import PROBLEM, reynolds_of
from argent.problems.turbulent_airfoil.scene import LayerScene, tokens

measures, MEASURE_LABELS = features.measures, features.MEASURE_LABELS
parameters = features.parameters
#: The paper's Table 8 at its mean speed, for u, v, p and nu_t. The rest it does not have.
_MEAN = np.array([0.689, 0.160, -0.120, 1.29e-5, 0, 0.7, 0.012, -0.05])
_SPREAD = np.array([0.482, 0.503, 0.767, 4.72e-5, 0.01, 0.6, 0.005, 0.05])


def _paper_scene(section: Section, inputs: Inputs, cloud: Floats, near: object) -> Scene:
    """The branch takes (U∞, V∞) of the like flow at the default chord and viscosity."""
    like = PROBLEM.checked_inputs({"Re": reynolds_of(inputs), "alpha": inputs["alpha"]})
    stream = PROBLEM.with_aliases(like)
    branch = [np.array([(stream["U_inf"] - 61.7) / 17.72, (stream["V_inf"] - 4.93) / 6.33])]
    return features.paper_scene(section, cloud, branch, _MEAN, _SPREAD)


FEATURE_SETS = {
    "layer-1": FeatureSet(LayerScene, tokens, distance_columns=2),
    "distance-1": FeatureSet(_paper_scene, features.paper_cloud, distance_columns=1),
}


def cached_points(
    section: Section, solution: Solution, held_out: bool, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Errors are defined at the mesh's nodes. Training also takes the wall and uniform points."""
    nodes = rng.permutation(solution.points[section.contains(solution.points)])
    parts = [np.resize(nodes, (8192 if held_out else 3584, 2))]
    if not held_out:
        parts += [to_points(section.wall[1:]), section.sample(320, rng)]
    points = rng.permutation(np.concatenate(parts))
    return points, np.ones(len(points))
