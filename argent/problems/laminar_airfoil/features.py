"""What the networks see of a laminar airfoil, in training and in prediction alike."""

import numpy as np

from argent.airfoils import features
from argent.airfoils.section import Section
from argent.arrays import Floats, Inputs, to_points
from argent.data.solution import Solution
from argent.problems.laminar_airfoil.scene import CoarseScene, tokens
from argent.problems.scene import FeatureSet, Scene

measures, MEASURE_LABELS = features.measures, features.MEASURE_LABELS
parameters = features.parameters


def _paper_scene(section: Section, inputs: Inputs, cloud: Floats, near: object) -> Scene:
    return features.paper_scene(section, cloud, [], np.zeros(4), np.ones(4))


FEATURE_SETS = {
    "coarse-1": FeatureSet(CoarseScene, tokens, distance_columns=2),
    "distance-1": FeatureSet(_paper_scene, features.paper_cloud, distance_columns=1),
}


def cached_points(
    section: Section, solution: Solution, held_out: bool, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Errors are defined at uniform points. Training's crowd round the nose and the section."""
    if held_out:
        return section.sample(8192, rng), np.ones(8192)
    count, inner, outer = 6144, 0.004, 1.0
    centres, rates = np.array([0, 0.3, 0.65, 1]), np.array([0.36, 0.14, 0.14, 0.16])
    spots = np.repeat(centres, (rates * count).astype(int))
    spots = spots + inner * (outer / inner) ** np.sqrt(rng.random(len(spots))) * np.exp(
        2j * np.pi * rng.random(len(spots))
    )
    points = np.concatenate([section.sample(int(0.6 * count), rng), to_points(spots)])
    points = np.resize(rng.permutation(points[section.contains(points)]), (count, 2))
    radius = np.hypot(points[:, :1] - centres, points[:, 1:])
    rings = np.log(radius / inner).clip(0) * (radius < outer) / (np.pi * radius**2)
    density = 0.6 / section.polygon.area + rings @ rates / np.log(outer / inner) ** 2
    return points, 1 / density / (1 / density).mean()
