"""Fields and quantities of a cavity flow, found alike for a model and for the solver."""

import numpy as np

from argent.arrays import Floats, Inputs, Sampler
from argent.geometry.outline import Outline

_GRID = 32
_STENCIL = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])


def fields(targets: Floats, inputs: Inputs) -> Floats:
    return targets


def quantities(outline: Outline, inputs: Inputs, flow: Sampler) -> dict[str, float]:
    x, y = vortex_centre(outline, flow)
    return {"vortex_x": x, "vortex_y": y, "lid_drag": lid_drag(outline, flow) / float(inputs["Re"])}


def vortex_centre(outline: Outline, flow: Sampler) -> tuple[float, float]:
    """Where the main vortex stands still. NaN if it turns round an obstacle instead."""
    (left, bottom), (right, _) = outline.bounds
    depth = min(-bottom, 1.2)
    share = (np.arange(_GRID) + 0.5) / _GRID
    across = np.interp(share, (0, 1), (max(left, -0.5), min(right, 1.5)))
    points = np.stack(np.meshgrid(across, -depth * share**2), axis=-1).reshape(-1, 2)
    inside = outline.contains(points)
    if not inside.any():
        return np.nan, np.nan
    u = np.zeros(len(points))
    u[inside] = flow(points[inside])[:, 0]
    layers = u.reshape(_GRID, _GRID) * share[:, None]  # the rows thicken with depth
    flux = (np.cumsum(layers, axis=0) - layers / 2).ravel()  # between the lid and each point
    centre = points[np.where(inside, flux, -np.inf).argmax()]

    spacing = 0.005 * depth
    for _ in range(12):  # Newton's method for u = v = 0
        around = centre + spacing * _STENCIL
        if not outline.contains(around).all():
            break
        velocity = flow(around)[:, :2]
        gradient = (velocity[[1, 3]] - velocity[[2, 4]]).T / (2 * spacing)
        step = np.linalg.lstsq(gradient, velocity[0])[0]
        centre = centre - step / max(1, np.linalg.norm(step) / (0.05 * depth))
        if np.linalg.norm(step) < 3e-4 * depth:
            if np.linalg.det(gradient) > 0:  # a centre, not a saddle
                return float(centre[0]), float(centre[1])
            break
    return np.nan, np.nan


def lid_drag(outline: Outline, flow: Sampler) -> float:
    """∫ ∂u/∂y along the lid, by one-sided differences that shrink towards its ends."""
    angle = (np.arange(96) + 0.5) * np.pi / 96
    x, width = (1 - np.cos(angle)) / 2, np.sin(angle) * np.pi / 192
    walls = outline.segments[outline.regions["wall"]]
    span, offset = walls[:, 1] - walls[:, 0], np.column_stack([x, 0 * x])[:, None] - walls[:, 0]
    foot = np.clip((offset * span).sum(axis=2) / (span**2).sum(axis=1), 0, 1)
    room = np.linalg.norm(offset - foot[..., None] * span, axis=2).min(axis=1)
    step = np.clip(0.08 * room, 1e-7, 0.003)
    points = np.concatenate([np.column_stack([x, -level * step]) for level in range(3)])
    top, middle, low = flow(points)[:, 0].reshape(3, -1)
    return float(width @ ((3 * top - 4 * middle + low) / (2 * step)))
