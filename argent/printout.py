"""What `argent predict` and `argent solve` print: an answer, any listed points, and its errors."""

import math
from collections.abc import Iterator
from typing import Any

from argent.answer import Answer, Result
from argent.card import percent
from argent.comparison import FieldErrors
from argent.export import summary
from argent.structure import hot_spots, reactions

_HOT_SPOTS = 3


def facts(answer: Answer, listed: Result | None, errors: FieldErrors | None) -> dict[str, Any]:
    """Plain data for JSON, in which a value outside the domain is null."""
    found = summary(answer) | ({"errors": errors} if errors else {})
    if listed:
        found["fields"] = {
            name: [value if math.isfinite(value) else None for value in values.tolist()]
            for name, values in listed.fields.items()
        }
    return found


def lines(answer: Answer, listed: Result | None, errors: FieldErrors | None) -> Iterator[str]:
    problem = answer.problem
    if listed:
        yield "\t".join([*problem.axes, *listed.fields])
        for row in zip(*listed.points.T, *listed.fields.values(), strict=True):
            yield "\t".join(f"{value:.6g}" for value in row)
    if problem.presets or problem.aliases:  # say what their defaults came to
        yield f"Inputs: {answer.caption}"
    yield from _quantities(answer)
    for name, e in (errors or {}).items():
        sizes = f"MAE {e['mae']:.2g}, maximum {e['maximum']:.2g}"
        yield f"Error of {name}: relative L2 {percent(e['relative_l2'])}, {sizes}"
    if expected := answer.estimated_errors:
        each = (f"{name} {percent(error)}" for name, error in expected.items())
        yield f"Estimated relative L2 error: {', '.join(each)}"
    yield f"Trust: {answer.trust.level}. {' '.join(answer.trust.reasons)}"


def _quantities(answer: Answer) -> Iterator[str]:
    for quantity in answer.problem.quantities:
        value = answer.quantities[quantity.name]
        text = f"{value:.5g} {quantity.unit}".strip() if math.isfinite(value) else "none"
        if ends := answer.intervals.get(quantity.name):
            text += " (90% interval {:.5g} to {:.5g})".format(*ends)
        yield f"{quantity.label}: {text}"
    for rod in answer.per_obstacle:
        for item in answer.problem.per_obstacle:
            yield f"{item.label} at {rod['x']:.4g},{rod['y']:.4g}: {rod[item.name]:.4g} {item.unit}"
    for _, spot in hot_spots(answer)[:_HOT_SPOTS]:
        yield f"Hot spot: {spot.stress:.4g} MPa at {','.join(f'{x:.4g}' for x in spot.point)}"
    for load, forces in reactions(answer).items():
        for number, force in enumerate(forces, start=1):
            parts = " ".join(f"{part:.0f}" for part in force)
            yield f"Reaction of support {number}, {load} load: {parts} N"
