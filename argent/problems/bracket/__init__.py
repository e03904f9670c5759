"""A bolted bracket with a load on its pin, after GE's jet-engine bracket, in mm, N and MPa."""

from argent.problems.description import Input, Presets, Problem, Variable

FORCES, MOMENTS = ("Fx", "Fy", "Fz"), ("Mx", "My", "Mz")
STRESSES = ("xx", "yy", "zz", "xy", "yz", "xz")
PAIRS = tuple(tuple(map("xyz".index, pair)) for pair in STRESSES)
#: The length in which a model measures levers, so that forces and moments give like stresses.
LEVER = 50.0

#: GE's four cases, as SimJEB applies them.
LOADS = {
    "vertical": {"Fz": 35_585.77},
    "horizontal": {"Fx": -37_809.9},
    "diagonal": {"Fx": -28_276.2, "Fz": 31_403.9},
    "torsion": {"Mz": 564_924.2},
}
TITANIUM_E = 113_800.0  # MPa
#: Titanium's stiffness and density are SimJEB's. The rest are typical, and no allowables.
_MATERIALS = {
    "Ti-6Al-4V": {"E": TITANIUM_E, "nu": 0.342, "density": 4470.0, "yield": 903.0},
    "Al-7075-T6": {"E": 71_700.0, "nu": 0.33, "density": 2810.0, "yield": 503.0},
    "Steel-S355": {"E": 210_000.0, "nu": 0.3, "density": 7850.0, "yield": 355.0},
}

PROBLEM = Problem(
    name="bracket",
    title="Jet-engine bracket",
    dimension=3,
    length_unit="mm",
    inputs=(
        *(
            Input(n, f"Force {n}", "N", 0.0, (-5e4, 5e4), (-1e12, 1e12), effect="exact")
            for n in FORCES
        ),
        *(
            Input(n, f"Moment {n}", "N·mm", 0.0, (-1e6, 1e6), (-1e15, 1e15), effect="exact")
            for n in MOMENTS
        ),
        Input(
            "E", "Young's modulus", "MPa", TITANIUM_E, (5e4, 2.2e5), (500.0, 2e6), effect="exact"
        ),
        Input("nu", "Poisson's ratio", "", 0.342, (0.25, 0.36), (0.0, 0.45), effect="untrained"),
        Input(
            "density",
            "Density",
            "kg/m³",
            4470.0,
            (2500.0, 9000.0),
            (50.0, 25_000.0),
            effect="exact",
        ),
        Input("yield", "Yield strength", "MPa", 903.0, (200.0, 1500.0), (1.0, 1e4), effect="exact"),
    ),
    # For each unit load: the displacement times E, and the stress tensor.
    targets=tuple(
        f"{load}_{part}" for load in FORCES + MOMENTS for part in ("ux", "uy", "uz", *STRESSES)
    ),
    fields=(
        *(Variable(f"u{axis}", f"Displacement u{axis}", "mm") for axis in "xyz"),
        Variable("von_mises", "von Mises stress", "MPa", signed=False, clip=1.0),
    ),
    derived=(
        Variable("displacement", "Displacement", "mm", signed=False),
        Variable("principal_max", "Highest principal stress", "MPa", clip=1.0),
        Variable("principal_min", "Lowest principal stress", "MPa", clip=1.0),
    ),
    scores=("displacement", "von_mises"),
    quantities=(
        Variable("max_displacement", "Largest displacement", "mm"),
        Variable("von_mises_p99", "99th percentile of von Mises", "MPa"),
        Variable("mass", "Mass", "kg"),
        Variable("safety_factor", "Safety factor", "", lower_is_worse=True),
    ),
    presets=(Presets("load", LOADS, vectors=(FORCES, MOMENTS)), Presets("material", _MATERIALS)),
)

#: The feature set of each training preset. A change to what one computes takes a new name.
FEATURES = {"fast": "cells-1", "paper": "distance-1"}
CASES_PER_SHAPE = 1
PRESET_CHANGES = {
    "paper": {
        "architecture": {"width": 72, "head_width": 72, "hidden": 72},
        "training": {"queries": 5000, "standardise": True},
    },
    "paper point-deeponet": {"architecture": {"width": 100, "per_field": False}},
    "fast brief": {
        "architecture": {"width": 64, "hidden": 128, "layers": 2, "heads": 1, "gated": True},
        "training": {"cases": 8, "queries": 128, "rate": 0.01},
    },
    "fast": {
        "architecture": {"width": 96, "hidden": 192, "modulated": False, "rope_scales": [3.0]},
        "training": {
            "cases": 16,
            "queries": 512,
            "loss": "robust",
            "power": 1.0,
            "tokens": 0.125,
            "focus": 0.0,
        },
    },
}
