"""Fields and quantities of a bracket under any load, from its six unit loads."""

import numpy as np

from argent.arrays import Floats, Inputs, Sampler
from argent.geometry.solid import Solid
from argent.problems.bracket import FORCES, MOMENTS

#: The safety factor takes the mean stress in a ball of this radius, no nearer to a support than
#: CLEARANCE, where the ideal clamp makes stress unbounded. Both are shares of the part's size, and
#: for GE's bracket about 2 and 4 mm.
RADIUS, CLEARANCE = 0.01, 0.02
_SAMPLES, _CANDIDATES, _BALL = 40_000, 150, 128


def superposed(targets: Floats, inputs: Inputs) -> tuple[Floats, Floats]:
    """The displacement (n, 3), and the stress (n, 6) in the order of STRESSES."""
    load = np.array([inputs[name] for name in FORCES + MOMENTS])
    both = load @ targets.reshape(len(targets), len(load), -1)
    return both[:, :3] / inputs["E"], both[:, 3:]


def fields(targets: Floats, inputs: Inputs) -> Floats:
    displacement, stress = superposed(targets, inputs)
    normal, shear = stress[:, :3], stress[:, 3:]
    squares = ((normal - np.roll(normal, 1, axis=1)) ** 2 / 2 + 3 * shear**2).sum(axis=1)
    return np.column_stack([displacement, np.sqrt(squares)])


def quantities(solid: Solid, inputs: Inputs, targets: Sampler) -> dict[str, float]:
    rng, surface = np.random.default_rng(0), solid.surface
    faces = rng.choice(len(surface.areas), _SAMPLES, p=surface.areas / surface.areas.sum())
    shares = rng.dirichlet(np.ones(3), _SAMPLES)
    skin = np.einsum("nc,ncd->nd", shares, surface.vertices[surface.faces[faces]])
    on_skin = fields(targets(skin), inputs)
    # Displacement peaks at a corner, which random points miss.
    moved = np.argsort(np.linalg.norm(on_skin[:, :3], axis=1))[-_CANDIDATES:]
    corners = surface.vertices[np.unique(surface.faces[faces[moved]])]
    displacement = np.vstack([on_skin, fields(targets(corners), inputs)])[:, :3]

    held = [faces for name, faces in solid.regions.items() if name.startswith("support")]
    supports = surface.part(np.concatenate(held))
    clear = supports.nearest(skin)[0] > CLEARANCE * solid.size
    hottest = skin[np.argsort(on_skin[:, 3] * clear)[-_CANDIDATES:]]
    ball = rng.normal(size=(_BALL, 3))
    ball *= rng.random((_BALL, 1)) ** (1 / 3) / np.linalg.norm(ball, axis=1, keepdims=True)
    around = (hottest[:, None] + RADIUS * solid.size * ball).reshape(-1, 3)
    inside, stress = surface.encloses(around), np.zeros(len(around))
    stress[inside] = fields(targets(around[inside]), inputs)[:, 3]
    counts = inside.reshape(-1, _BALL).sum(axis=1).clip(1)
    peak = (stress.reshape(-1, _BALL).sum(axis=1) / counts).max()

    within = fields(targets(solid.sample(_SAMPLES, rng)), inputs)[:, 3]
    return {
        "max_displacement": float(np.linalg.norm(displacement, axis=1).max()),
        "von_mises_p99": float(np.quantile(within, 0.99)),
        "mass": solid.volume * 1e-9 * float(inputs["density"]),
        "safety_factor": float(inputs["yield"] / peak) if peak else np.nan,
    }
