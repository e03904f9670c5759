"""From a file to a bracket in millimetres, with its supports and its loaded faces."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from argent.arrays import Floats, Integers
from argent.errors import InputError
from argent.geometry import solid_files
from argent.geometry.bores import Bore, find_bores
from argent.geometry.shape import Choices
from argent.geometry.solid import Solid
from argent.geometry.solid_files import UNITS, Part, unit_named
from argent.geometry.surface import Surface
from argent.point_table import number
from argent.problems.bracket.pattern import Match, match_pattern
from argent.reading import reading

SUFFIXES = solid_files.SUFFIXES
from_arrays = Solid.from_arrays
_FLAT = np.cos(np.radians(1))
_LISTED = 12  # holes in a message


def read(source: str, choices: Choices | None = None) -> Solid:
    choices = choices or Choices()
    with reading(Path(source), solid_files.MAX_MEGABYTES):
        part = solid_files.read_part(Path(source), choices.body)
        bores = find_bores(part.surface)
        match = match_pattern(bores, [UNITS[unit] for unit in ("mm", "cm", "m", "in")])
        unit, why = _unit(part, match, choices.unit)
        scale = UNITS[unit]
        surface = Surface(part.surface.vertices * scale, part.surface.faces)
        bores = [replace(b, centre=b.centre * scale, radius=b.radius * scale) for b in bores]
        notes = [*part.notes, f"Lengths were read in {unit}, {why}."]
        regions = _regions(surface, bores, match, choices, notes)
    return Solid(surface, regions, match.axes if match else None, tuple(notes))


def _unit(part: Part, match: Match | None, chosen: str | None) -> tuple[str, str]:
    fitting = match and next(unit for unit in UNITS if UNITS[unit] == match.millimetres)
    if chosen or part.unit:
        unit = unit_named(chosen or part.unit or "")
        doubt = f", although GE's bolt pattern would fit in {fitting}" * (
            fitting not in (None, unit)
        )
        return unit, ("as you chose" if chosen else "as the file declares") + doubt
    if fitting:
        return fitting, "in which GE's bolt pattern fits"
    sides = " × ".join(f"{side:.4g}" for side in np.ptp(part.surface.bounds, axis=0))
    raise InputError(
        f"it declares no unit, and GE's bolt pattern was not found in it. It measures {sides}. "
        "Give --unit, such as mm, m or in."
    )


def _regions(
    surface: Surface, bores: list[Bore], match: Match | None, choices: Choices, notes: list[str]
) -> dict[str, Integers]:
    if not match and not (choices.supports and choices.load_on):
        holes = [f"Ø{2 * b.radius:.3g} at {_typed(b.centre)}" for b in bores[:_LISTED]]
        low, high = map(_typed, surface.bounds)
        raise InputError(
            "GE's four bolt holes and pin bore were not found, so it has no supports or load. "
            "Choose each hole or flat face by a point x,y,z in mm, with --support and --load-on. "
            f"The part spans {low} to {high}. Its holes: {'; '.join(holes) or 'none'}."
        )
    supports = _chosen(
        surface, bores, choices.supports, match.bolts if match else [], "Held", notes
    )
    loaded = _chosen(surface, bores, choices.load_on, match.lugs if match else [], "Loaded", notes)
    regions = {f"support_{index}": faces for index, faces in enumerate(supports, start=1)}
    load = np.unique(np.concatenate(loaded))
    if np.isin(load, np.concatenate(supports)).any():
        raise InputError("one face is both a support and loaded. Choose another.")
    return regions | {"load": load}


def _chosen(
    surface: Surface,
    bores: list[Bore],
    picks: Sequence[str],
    usual: list[Bore],
    verb: str,
    notes: list[str],
) -> list[Integers]:
    """The faces of the holes or flat faces that the user picked, or else of the usual bores."""
    found = [_faces_at(surface, bores, pick) for pick in picks] or [bore.faces for bore in usual]
    places = (np.average(surface.centres[f], axis=0, weights=surface.areas[f]) for f in found)
    notes.append(f"{verb} at {' and '.join(map(_typed, places))}.")
    return found


def _faces_at(surface: Surface, bores: list[Bore], pick: str) -> Integers:
    values = [number(text.strip()) for text in pick.strip("() ").split(",")]
    if len(values) != 3 or None in values or not np.isfinite(np.array(values)).all():
        raise InputError(f"{pick!r} is no point. Give x,y,z in mm, as in 10,0,2.5.")
    point = np.array(values)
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
            f"{pick} is {distance:.3g} mm from the part's surface. Give a point on it."
        )
    level = surface.normals @ surface.normals[face] > _FLAT
    labels = surface.patches_of(level)
    faces = np.flatnonzero(labels == labels[face])
    a, b = surface.neighbours[np.isin(surface.neighbours, faces).sum(axis=1) == 1].T
    if ((surface.normals[a] * surface.normals[b]).sum(axis=1) > 0.9).all() and len(faces) < 8:
        raise InputError(f"the surface at {pick} is curved. Choose a hole or a flat face.")
    return faces


def _typed(point: Floats) -> str:
    return ",".join(f"{round(value, 3) + 0.0:.5g}" for value in point)
