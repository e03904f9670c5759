"""The paper's features of an airfoil, and the measures that decide trust."""

import numpy as np

from argent.airfoils.section import NOSE, Section
from argent.arrays import Floats
from argent.problems.clouds import hypercube
from argent.problems.distance_scene import DistanceScene
from argent.problems.parameters import Parameters
from argent.problems.scene import Scene

_STATIONS = np.linspace(0.01, 0.99, 99)


def paper_scene(
    section: Section, cloud: Floats, branch: list[Floats], mean: Floats, spread: Floats
) -> Scene:
    """The distance is to the airfoil alone, and is positive in the fluid."""
    walls = section.segments[section.regions["airfoil"]]
    return DistanceScene(section, cloud, branch, mean, spread, walls=walls, sign=1)


def paper_cloud() -> Floats:
    """The paper's 3,000 points near the airfoil."""
    return hypercube(3000, (-0.1, -0.2), (1.1, 0.25))


MEASURE_LABELS = {
    "thickness": "thickness (in % of the chord)",
    "thickest_at": "thickest place (in % of the chord)",
    "highest_camber": "camber (in % of the chord)",
    "lowest_camber": "negative camber (in % of the chord)",
    "nose_radius": "nose radius (in % of the chord)",
    "gap": "trailing edge's thickness (in % of the chord)",
    "tail_slope": "camber line's angle at the tail (in degrees)",
    "waviness": "waviness (in degrees of turn to and fro)",
    "corner": "sharpest corner behind the nose (in degrees)",
}


def measures(section: Section) -> dict[str, float]:
    """Numbers that tell whether a section is like those in a training set."""
    upper, lower = section.heights(_STATIONS)
    camber = (upper + lower) / 2
    turns = np.degrees(np.diff(np.unwrap(np.angle(np.diff(section.wall)))))
    aft = section.wall[1:-1].real > 0.05
    sides = np.split(turns * aft, [NOSE])
    values = {
        "thickness": 100 * (upper - lower).max(),
        "thickest_at": 100 * _STATIONS[(upper - lower).argmax()],
        "highest_camber": 100 * max(camber.max(), 0),
        "lowest_camber": 100 * max(-camber.min(), 0),
        "nose_radius": 100 * section.nose_radius,
        "gap": 100 * section.gap,
        "tail_slope": np.degrees(np.arctan((camber[-5] - camber[-1]) / 0.04)),
        "waviness": max(np.abs(side).sum() - abs(side.sum()) for side in sides),
        "corner": max(np.abs(turns[aft]).max(), 10),  # a smooth wall turns less than this
    }
    return {name: float(value) for name, value in values.items()}


def parameters(section: Section) -> Parameters:
    """30 heights of the wall, in tenths of the chord. The paper's NURBS-DeepONet has as many."""
    stations = (1 - np.cos(np.linspace(0, np.pi, 17)[1:-1])) / 2
    return Parameters(10 * np.concatenate(section.heights(stations)))
