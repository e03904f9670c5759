"""What the networks see of a cavity, in training and in prediction alike."""

from functools import partial

import numpy as np
import shapely

from argent.arrays import Floats, Inputs
from argent.data.solution import Solution
from argent.geometry.narrows import narrowest
from argent.geometry.outline import Outline, turning_angles
from argent.problems.cavity import lid
from argent.problems.cavity.families import trapezoid
from argent.problems.cavity.scene import CoarseScene, jutting_corners
from argent.problems.clouds import halton, hypercube
from argent.problems.distance_scene import DistanceScene
from argent.problems.parameters import Parameters
from argent.problems.scene import FeatureSet, Scene


def _paper_scene(outline: Outline, inputs: Inputs, cloud: Floats, near: object) -> Scene:
    return DistanceScene(outline, cloud, [np.array([inputs["Re"] / 1000])], np.zeros(3), np.ones(3))


FEATURE_SETS = {
    "coarse-1": FeatureSet(CoarseScene, partial(halton, 96), distance_columns=2),
    "distance-1": FeatureSet(
        _paper_scene, partial(hypercube, 2000, (-0.7, -2.6), (1.7, 0.1)), distance_columns=1
    ),
}


MEASURE_LABELS = {
    "depth": "depth",
    "reach": "reach beyond the lid's ends",
    "area": "area",
    "wall_length": "wall length",
    "bending": "total bending (1 for a convex outline)",
    "sharper_lid_angle": "sharper angle at the lid (in degrees)",
    "wider_lid_angle": "wider angle at the lid (in degrees)",
    "narrowest_gap": "narrowest gap or wall",
    "obstacles": "number of obstacles",
    "smallest_obstacle": "size of the smallest obstacle",
}


def measures(outline: Outline) -> dict[str, float]:
    """Numbers that tell whether a shape is like those in a training set."""
    (left, bottom), (right, _) = outline.bounds
    angles = np.degrees(lid.corner_angles(outline))
    sizes = [np.ptp(ring, axis=0).max() for ring in outline.rings[1:]]
    turns = np.concatenate([turning_angles(ring) for ring in outline.rings])
    values = {
        "depth": -bottom,
        "reach": max(-left, right - 1),
        "area": outline.polygon.area,
        "wall_length": outline.lengths.sum() - 1,
        "bending": np.abs(turns).sum() / (2 * np.pi),
        "sharper_lid_angle": angles.min(),
        "wider_lid_angle": angles.max(),
        "narrowest_gap": narrowest(outline, 0.25),
        "obstacles": len(sizes),
        "smallest_obstacle": min([*sizes, 0.25]),
    }
    return {name: float(value) for name, value in values.items()}


def parameters(outline: Outline) -> Parameters:
    """The paper's D, dL and dR. A triangle has those whose cuts just meet."""
    x, y = outline.rings[0].T
    floor = x[y < y.min() + 1e-9]
    values = np.array([-y.min(), floor.min(), 1 - floor.max()])
    fitted = shapely.Polygon(trapezoid(*values).rings()[0])
    unlike = outline.polygon.symmetric_difference(fitted).area / outline.polygon.area
    return Parameters(values, unlike < 1e-3)


def cached_points(
    outline: Outline, solution: Solution, held_out: bool, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Errors are defined at uniform points."""
    if held_out:
        return outline.sample(8192, rng), np.ones(8192)
    return training_points(outline, 2048, rng)


def training_points(
    outline: Outline, count: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Points that crowd where the fields peak, and the share of the area that each stands for."""
    centres = np.concatenate([lid.CORNERS, jutting_corners(outline)[0]])
    others = len(centres) - 2
    # The rates count points before those outside the fluid go: most, round a lid end.
    wedges = np.array([0.1, 0.18]) * 2 * np.pi / lid.corner_angles(outline).clip(0.2)
    rates = np.concatenate([wedges, np.full(others, min(0.025, 0.12 / max(others, 1)))])
    uniform, strip, strip_depth, inner, outer = 0.66, 0.06, 0.015, 5e-4, 0.25

    draws = 2 * count
    around = np.repeat(centres, rng.poisson(rates * draws), axis=0)
    offsets = np.exp(rng.uniform(np.log(inner), np.log(outer), len(around)))
    offsets = offsets * np.exp(2j * np.pi * rng.random(len(around)))
    under = int(strip * draws)
    points = np.concatenate(
        [
            outline.sample(int(uniform * draws), rng),
            around + np.column_stack([offsets.real, offsets.imag]),
            np.column_stack([rng.random(under), -rng.exponential(strip_depth, under)]),
        ]
    )
    within = Outline(outline.rings, tolerance=0.0).contains(points)
    points = rng.permutation(points[within])[:count]

    x, y = points.T
    radius = np.linalg.norm(points[:, None] - centres, axis=2)
    rings = ((radius > inner) & (radius < outer)) / (2 * np.pi * radius**2 * np.log(outer / inner))
    density = uniform / outline.polygon.area + rings @ rates
    density += strip * ((x > 0) & (x < 1)) * np.exp(y / strip_depth) / strip_depth
    return points, 1 / density / (1 / density).mean()
