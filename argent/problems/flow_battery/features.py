"""What the networks see of a cell, in training and in prediction alike."""

from functools import partial

import numpy as np

from argent.arrays import Floats, Inputs, to_points
from argent.data.solution import Solution
from argent.problems.clouds import halton, hypercube
from argent.problems.distance_scene import DistanceScene
from argent.problems.flow_battery import HEIGHT, ROD, SPEED, WIDTH, chemistry
from argent.problems.flow_battery.cell import MOST_RODS, Cell
from argent.problems.flow_battery.scene import CoarseScene
from argent.problems.flow_battery.scores import MEANS, SPREADS
from argent.problems.parameters import Parameters
from argent.problems.scene import FeatureSet, Scene


def _paper_scene(cell: Cell, inputs: Inputs, cloud: Floats, near: object) -> Scene:
    """Lengths are in widths, and the outputs are the paper's z-scores."""
    (phi, _, c, u, v, p), (phi_size, _, c_size, u_size, v_size, p_size) = MEANS, SPREADS
    mean = [u, v, p, phi, 0, c, 2 * chemistry.INFLOW - c]
    spread = [u_size, v_size, p_size, phi_size, 0.001, c_size, c_size]
    branch = [np.asarray(inputs["inlet"]) / SPEED]
    return DistanceScene(cell, cloud, branch, mean, spread, unit=WIDTH)


FEATURE_SETS = {
    "coarse-1": FeatureSet(CoarseScene, lambda: halton(48).repeat(2, axis=0), distance_columns=2),
    "distance-1": FeatureSet(
        _paper_scene, partial(hypercube, 3000, (-0.25, 0), (1.25, 1.2)), distance_columns=1
    ),
}
MEASURE_LABELS = {
    "rods": "number of rods",
    "thinnest_rod": "thinnest rod (in µm)",
    "thickest_rod": "thickest rod (in µm)",
    "narrowest": "narrowest width (in µm)",
    "widest": "greatest width (in µm)",
    "steepest_wall": "steepest wall (in degrees)",
}


def measures(cell: Cell) -> dict[str, float]:
    """Numbers that tell whether a cell is like those in a training set."""
    widths = np.diff(cell.wall_x(np.linspace(0, HEIGHT, 61)), axis=0)
    steps = np.concatenate([np.diff(cell.side(name)) for name in ("wall", "membrane")])
    values = {
        "rods": len(cell.radii),
        "thinnest_rod": 2 * cell.radii.min(),
        "thickest_rod": 2 * cell.radii.max(),
        "narrowest": widths.min(),
        "widest": widths.max(),
        "steepest_wall": np.degrees(np.arctan2(np.abs(steps.real), np.abs(steps.imag))).max(),
    }
    return {name: round(float(value), 6) for name, value in values.items()}


def parameters(cell: Cell) -> Parameters:
    """The rods' centres in widths, from the inlet up, and then zeros."""
    centres = to_points(np.pad(cell.centres, (0, MOST_RODS - len(cell.centres)))) / WIDTH
    walls = np.array(cell.wall_x(np.linspace(0, HEIGHT, 61))).T
    plain = np.allclose(walls, (0, WIDTH), atol=0.01) and np.allclose(cell.radii, ROD / 2)
    return Parameters(centres.ravel(), plain)


def cached_points(
    cell: Cell, solution: Solution, held_out: bool, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Errors are defined at uniform points. Training's crowd in the plumes and at the corners."""
    if held_out:
        return cell.sample(8192, rng), np.ones(8192)
    points = cell.sample(40_000, rng)
    change = np.abs(solution(points)[:, -1] - chemistry.INFLOW)
    corner = np.hypot(np.minimum(points[:, 0], WIDTH - points[:, 0]), points[:, 1])
    density = 1 + np.sqrt(change) / np.sqrt(change).mean() + 12 / (corner + 1)
    chosen = rng.choice(len(points), 6144, p=density / density.sum())
    return points[chosen], 1 / density[chosen] / (1 / density[chosen]).mean()
