"""Finding the round holes of a closed surface, at any size, pose and triangulation."""

from dataclasses import dataclass, replace

import numpy as np

from argent.arrays import Floats, Integers
from argent.geometry.surface import Surface, members

_SMOOTH = np.cos(np.radians(50))  # a hole may have as few as eight sides
_LEAST_WRAP = 0.6  # of a whole turn


@dataclass(frozen=True, eq=False)
class Bore:
    centre: Floats
    axis: Floats
    radius: float
    length: float
    faces: Integers
    #: The share of its cylinder that its faces cover.
    cover: float


def find_bores(surface: Surface) -> list[Bore]:
    """A face of a bore looks across it at an opposing face, and its neighbours see as far."""
    normals, size = surface.normals, surface.size
    across, hit = surface.first_hits(surface.centres + 1e-6 * size * normals, normals)
    facing = (hit >= 0) & ((normals * normals[hit]).sum(axis=1) < -0.9)
    across = np.where(facing, across, -1.0)
    a, b = surface.neighbours.T
    alike = facing[a] & facing[b] & (np.abs(across[a] - across[b]) < 0.04 * across[a])
    labels = surface.patches(alike & ((normals[a] * normals[b]).sum(axis=1) > _SMOOTH))

    # Only a patch whose normals spread is worth a fit: two parallel walls face each other too.
    areas = np.bincount(labels, surface.areas)
    mean = np.linalg.norm([np.bincount(labels, surface.areas * n) for n in normals.T], axis=0)
    curved = (mean < 0.95 * areas) & (np.bincount(labels) >= 4)
    chosen = np.flatnonzero(curved[labels])
    patches = [chosen[some] for some in members(labels[chosen]) if len(some)]
    bores: list[Bore] = []
    taken = np.zeros(len(normals), dtype=bool)
    for faces in sorted(patches, key=lambda faces: -surface.areas[faces].sum()):
        if taken[faces].mean() < 0.5 and (bore := _grown(surface, faces)):
            bores.append(bore)
            taken[bore.faces] = True
    return bores


def _grown(surface: Surface, seed: Integers) -> Bore | None:
    """The whole bore that a patch is part of, if it is part of one."""
    if not (rough := _fitted(surface, seed)):
        return None
    reach = (
        np.abs((surface.centres - rough.centre) @ rough.axis) < rough.length / 2 + 2 * rough.radius
    )
    offsets = surface.centres[reach] - rough.centre
    near = np.flatnonzero(reach)[
        np.linalg.norm(np.cross(offsets, rough.axis), axis=1) < 1.1 * rough.radius
    ]
    radii = np.linalg.norm(
        np.cross(surface.vertices[surface.faces[near]] - rough.centre, rough.axis), axis=2
    )
    normals = surface.normals[near]
    inward = ((surface.centres[near] - rough.centre) * normals).sum(axis=1) < -0.85 * rough.radius
    close = inward & (np.abs(radii / rough.radius - 1) < 0.09).all(axis=1)

    def wall(tilt: float) -> Integers:
        chosen = np.zeros(len(surface.faces), dtype=bool)
        chosen[near] = close & (np.abs(normals @ rough.axis) < tilt)
        labels = surface.patches_of(chosen)
        return np.flatnonzero(chosen & np.isin(labels, labels[seed]))

    faces = wall(0.2)
    if len(faces) < 8 or not (bore := _fitted(surface, faces)):
        return None
    turn = np.sort(np.angle(surface.normals[faces] @ _plane(bore.axis) @ (1, 1j)))
    gaps = np.diff(turn, append=turn[0] + 2 * np.pi)
    if 1 - gaps[gaps > 0.9].sum() / (2 * np.pi) < _LEAST_WRAP:
        return None
    # Of a hole with rounded rims, only a ragged band is upright.
    return bore if bore.cover > 0.75 else replace(bore, faces=wall(0.55))


def _fitted(surface: Surface, faces: Integers) -> Bore | None:
    normals, areas = surface.normals[faces], surface.areas[faces]
    spread, directions = np.linalg.eigh(normals.T @ (normals * areas[:, None]) / areas.sum())
    if spread[0] > 0.02 or spread[1] < 0.03:
        return None
    axis, plane = directions[:, 0], _plane(directions[:, 0])
    points = surface.vertices[np.unique(surface.faces[faces])]
    middle = points.mean(axis=0)
    flat, along = (points - middle) @ plane, (points - middle) @ axis
    lifted = np.column_stack([2 * flat, np.ones(len(flat))])
    centre = np.linalg.lstsq(lifted, (flat**2).sum(axis=1))[0][:2]
    radii = np.linalg.norm(flat - centre, axis=1)
    if radii.std() > 0.03 * radii.mean():
        return None
    middle = middle + plane @ centre + axis * (along.min() + along.max()) / 2
    radius, length = float(radii.mean()), float(np.ptp(along))
    return Bore(middle, axis, radius, length, faces, areas.sum() / (2 * np.pi * radius * length))


def _plane(axis: Floats) -> Floats:
    """Two unit vectors (3, 2) at right angles to `axis` and to each other."""
    return np.asarray(np.linalg.svd(axis[None])[2][1:].T)
