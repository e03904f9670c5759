"""What the networks see of a bracket, in training and in prediction alike."""

import numpy as np

from argent.arrays import Floats
from argent.data.solution import Solution
from argent.geometry.solid import Solid
from argent.problems.bracket import cell_scene, paper_scene
from argent.problems.bracket.frame import Frame
from argent.problems.bracket.pattern import BOLTS, PIN
from argent.problems.scene import FeatureSet

FEATURE_SETS = {
    "cells-1": FeatureSet(cell_scene.CellScene, cell_scene.shares, 1, cell_scene.MIXING),
    "distance-1": FeatureSet(
        paper_scene.PaperScene, paper_scene.paper_cloud, 1, variants=paper_scene.three_loads
    ),
}
MEASURE_LABELS = {
    "size": "size (in mm)",
    "volume": "volume (in cm³)",
    "thickness": "mean wall thickness (in mm)",
    "supports": "number of supports",
    "support_offset": "largest distance from a support to a bolt of GE's (in mm)",
    "support_area": "held area (in cm²)",
    "load_area": "loaded area (in cm²)",
}


def measures(solid: Solid) -> dict[str, float]:
    """Numbers that tell whether a part is like those in a training set."""
    held = [solid.surface.part(faces) for faces in solid.faces_of("support")]
    frame = Frame.of(solid)
    places = frame.place(np.array([region.middle for region in held])) * frame.scale
    offsets = np.linalg.norm(places[:, None, :2] - (BOLTS - PIN[:2]), axis=2)
    values = {
        "size": solid.size,
        "volume": solid.volume / 1000,
        "thickness": 2 * solid.volume / solid.surface.areas.sum(),
        "supports": len(held),
        "support_offset": max(offsets.min(axis=1).max(), 3),  # less is the holes' usual scatter
        "support_area": sum(region.areas.sum() for region in held) / 100,
        "load_area": solid.region("load").areas.sum() / 100,
    }
    return {name: float(value) for name, value in values.items()}


def cached_points(
    solid: Solid, solution: Solution, held_out: bool, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Errors are defined at the solver's vertices, which crowd at the peaks. Training also takes
    points spread evenly over the surface and through the part."""
    vertices = np.resize(rng.permutation(solution.vertices), 8192)
    parts = [solution.points[vertices]]
    if not held_out:
        parts += [solid.surface.spread(2560)[0], solid.sample(1536, rng)]
    points = rng.permutation(np.concatenate(parts))
    return points, np.ones(len(points))
