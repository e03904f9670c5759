"""Where brackets come from: files, and the parametric family. All are in mm, held and loaded."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from argent.errors import InputError, Question
from argent.geometry import solid_files
from argent.geometry.bores import Bore, find_bores
from argent.geometry.shape import Choices
from argent.geometry.solid import Solid
from argent.geometry.solid_files import UNITS, Part, unit_named
from argent.geometry.surface import Surface
from argent.problems.bracket import family, regions
from argent.problems.bracket.pattern import Match, match_pattern
from argent.problems.bracket.regions import typed
from argent.reading import reading

SUFFIXES = solid_files.SUFFIXES
FAMILIES = {"ribbed": (lambda rng: parametric(*family.random_values(rng)), 1.0)}
PARAMETERS, EXAMPLES = family.PARAMETERS, family.EXAMPLES
from_arrays, toggled, with_regions = Solid.from_arrays, regions.toggled, regions.with_regions
_LISTED = 12  # holes in a message


def parametric(*values: float) -> Solid:
    surface = family.built(*values)
    match = match_pattern(find_bores(surface), [1.0])
    assert match
    return regions.assigned(Solid(surface, axes=np.eye(3)), *match.faces)


def read(source: str, choices: Choices | None = None) -> Solid:
    """A file, or `bracket:` and an example's name or the values of PARAMETERS."""
    choices = choices or Choices()
    if values := parameters_in(source):
        if choices.unit or choices.body:
            raise InputError("--unit and --body are for files.")
        solid = parametric(*values)
        return _held(solid, find_bores(solid.surface), choices)
    with reading(Path(source), solid_files.MAX_MEGABYTES):
        part = solid_files.read_part(Path(source), choices.body)
        bores = find_bores(part.surface)
        match = match_pattern(bores, [UNITS[unit] for unit in ("mm", "cm", "m", "in")])
        unit, why = _unit(part, match, choices.unit)
        scale, notes = UNITS[unit], (*part.notes, f"The unit was taken as {_spoken(unit)}, {why}.")
        if match and np.linalg.det(match.axes) < 0:
            notes += ("The part is a mirror image of GE's, and the preset loads are mirrored too.",)
        surface = Surface(part.surface.vertices * scale, part.surface.faces)
        solid = Solid(surface, {}, match.axes if match else None, notes)
        if match:
            solid = regions.assigned(solid, *match.faces)
        bores = [replace(b, centre=b.centre * scale, radius=b.radius * scale) for b in bores]
        return _held(solid, bores, choices)


def _spoken(unit: str | None) -> str:
    return "inches" if unit == "in" else str(unit)


def parameters_in(source: str) -> tuple[float, ...] | None:
    text = source.partition(":")[2]
    if not source.lower().startswith("bracket:"):
        return None
    examples = {name.casefold(): values for name, values in EXAMPLES.items()}
    if text.strip().casefold() in examples:
        return examples[text.strip().casefold()]
    if len(words := text.split(",")) != len(PARAMETERS):
        raise InputError(
            f"after bracket: give one of {', '.join(examples)}, or numbers for "
            f"{','.join(item.name for item in PARAMETERS)}."
        )
    return tuple(float(item.checked(word)) for item, word in zip(PARAMETERS, words, strict=True))


def _unit(part: Part, match: Match | None, chosen: str | None) -> tuple[str, str]:
    fitting = next((u for u in UNITS if match and UNITS[u] == match.millimetres), None)
    if chosen or part.unit:
        unit = unit_named(chosen or part.unit or "")
        doubt = f", although GE's bolt pattern would fit in {_spoken(fitting)}" * (
            fitting not in (None, unit)
        )
        return unit, ("as you chose" if chosen else "as the file declares") + doubt
    if fitting:
        return fitting, "in which GE's bolt pattern fits"
    sides = " × ".join(f"{side:.4g}" for side in np.ptp(part.surface.bounds, axis=0))
    raise Question(
        f"it declares no unit, and GE's bolt pattern was not found in it. It measures {sides}.",
        "Give --unit, such as mm, m or in.",
        "unit",
        {f"{sides} {unit}": unit for unit in UNITS},
    )


def _held(solid: Solid, bores: list[Bore], choices: Choices) -> Solid:
    """With the user's picks in place of the regions that were found."""
    supports, loaded = (
        [regions.faces_at(solid.surface, bores, regions.point_in(pick)) for pick in picks]
        or solid.faces_of(kind)
        for kind, picks in (("support", choices.supports), ("load", choices.load_on))
    )
    if choices.supports or choices.load_on:
        solid = regions.assigned(solid, supports, loaded)
    if supports and loaded:
        return solid
    holes = [f"Ø{2 * b.radius:.3g} at {typed(b.centre)}" for b in bores[:_LISTED]]
    low, high = map(typed, solid.bounds)
    raise Question(
        "GE's four bolt holes and pin bore were not found, so it has no supports or load.",
        "Choose each hole or flat face by a point x,y,z in mm, with --support and --load-on. "
        f"The part spans {low} to {high}. Its holes: {'; '.join(holes) or 'none'}.",
        "faces",
        {"part": solid},
    )
