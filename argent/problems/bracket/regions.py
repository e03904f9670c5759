"""A part's supports and loaded faces: GE's, or the holes and flat faces that the user picks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from argent.arrays import Floats, Integers
from argent.errors import InputError
from argent.geometry.bores import Bore, find_bores
from argent.geometry.solid import Solid
from argent.geometry.surface import Surface
from argent.point_table import number

_FLAT = np.cos(np.radians(1))
_VERBS = ("Held at", "Loaded at")


def assigned(solid: Solid, supports: Sequence[Integers], loaded: Sequence[Integers]) -> Solid:
    """The solid with these regions, and with notes that give each as a point to pick it by."""
    if supports and loaded and np.isin(np.concatenate(loaded), np.concatenate(supports)).any():
        raise InputError("one face is both a support and loaded. Choose another.")
    regions = dict[str, Integers]()
    notes = [note for note in solid.notes if not note.startswith(_VERBS)]
    for kind, verb, chosen in zip(("support", "load"), _VERBS, (supports, loaded), strict=True):
        groups = list({faces.tobytes(): faces for faces in chosen}.values())
        regions |= {f"{kind}_{index}": faces for index, faces in enumerate(groups, start=1)}
        if groups:
            places = (typed(_place(solid.surface.part(faces))) for faces in groups)
            notes.append(f"{verb} {' and '.join(places)}.")
    return replace(solid, regions=regions, notes=tuple(notes))


def with_regions(solid: Solid, regions: Mapping[str, Integers]) -> Solid:
    named = replace(solid, regions=regions)
    return assigned(solid, named.faces_of("support"), named.faces_of("load"))


def toggled(solid: Solid, kind: str, point: Floats) -> Solid:
    """Make the hole or flat face at a point of the surface a "support" or a "load", or free it."""
    face = solid.surface.nearest(point)[1][0]
    kept = {name: faces for name, faces in solid.regions.items() if face not in faces}
    if not any(name.startswith(kind) for name in solid.regions.keys() - kept.keys()):
        kept[f"{kind}_new"] = faces_at(solid.surface, find_bores(solid.surface), point)
    return with_regions(solid, kept)


def point_in(text: str) -> Floats:
    values = [number(part.strip()) for part in text.strip("() ").split(",")]
    if len(values) != 3 or None in values or not np.isfinite(np.array(values)).all():
        raise InputError(f"{text!r} is no point. Give x,y,z in mm, as in 10,0,2.5.")
    return np.array(values)


def faces_at(surface: Surface, bores: Sequence[Bore], point: Floats) -> Integers:
    # The middle of a short hole is nearer to nothing else, but that of a stepped one may be.
    for bore in bores:
        if np.linalg.norm(point - bore.centre) < 0.1 * bore.radius:
            return bore.faces
    (distance,), (face,) = surface.nearest(point)
    for bore in bores:
        if face in bore.faces and distance <= 1.1 * bore.radius:
            return bore.faces
    if distance > 0.02 * surface.size:
        raise InputError(
            f"{typed(point)} is {distance:.3g} mm from the part's surface. Give a point on it."
        )
    level = surface.normals @ surface.normals[face] > _FLAT
    labels = surface.patches_of(level)
    faces = np.flatnonzero(labels == labels[face])
    a, b = surface.neighbours[np.isin(surface.neighbours, faces).sum(axis=1) == 1].T
    bends = (surface.normals[a] * surface.normals[b]).sum(axis=1)
    if (bends > 0.9).mean() >= 0.5 and len(faces) < 8:
        raise InputError(f"the surface at {typed(point)} is curved. Choose a hole or a flat face.")
    return faces


def typed(point: Floats) -> str:
    return ",".join(f"{round(value, 3) + 0.0:.5g}" for value in point)


def _place(region: Surface) -> Floats:
    """A hole's middle, or a point on a flat face, whose own middle may lie in a hole."""
    flat = np.linalg.norm(region.areas @ region.normals) > 0.9 * region.areas.sum()
    if flat and region.nearest(region.middle)[0][0] > 1e-4 * region.size:
        return np.asarray(region.centres[region.areas.argmax()])
    return region.middle
