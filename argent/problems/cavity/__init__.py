"""Lid-driven cavity flow. Lengths are in lid widths L, and speeds in lid speeds U."""

from argent.problems.description import Input, Problem, Variable

PROBLEM = Problem(
    name="cavity",
    title="Lid-driven cavity",
    dimension=2,
    length_unit="L",
    inputs=(Input("Re", "Reynolds number", "", 400.0, usual=(100.0, 1000.0), allowed=(0.01, 1e5)),),
    targets=("u", "v", "p"),
    fields=(
        Variable("u", "Velocity u", "U"),
        Variable("v", "Velocity v", "U"),
        Variable("p", "Pressure p", "ρU²", clip=1.0),
    ),
    quantities=(
        Variable("vortex_x", "Vortex centre x", "L"),
        Variable("vortex_y", "Vortex centre y", "L"),
        Variable("lid_drag", "Lid drag", "ρU²L"),
    ),
    velocity=("u", "v"),
)

#: The feature set of each training preset. A change to what one computes takes a new name.
FEATURES = {"fast": "coarse-1", "paper": "distance-1"}
#: `generate` solves each shape this often, since further Reynolds numbers cost little.
CASES_PER_SHAPE = 3
PRESET_CHANGES: dict[str, dict[str, object]] = {
    "fast brief": {
        "architecture": {"width": 48, "hidden": 96, "layers": 2, "heads": 1, "gated": True},
        "training": {"cases": 16, "queries": 128, "rate": 0.01, "tokens": 0.5},
    }
}
