"""From the six unit loads to the state under any load. It needs numpy alone."""

import numpy as np

from argent.arrays import Floats, Inputs
from argent.problems.bracket import FORCES, MOMENTS

#: Stress times this matrix is a vector whose length is the von Mises stress.
_DEVIATOR = np.zeros((6, 5))
_DEVIATOR[:3, :2] = np.array([[2, 0], [-1, 3**0.5], [-1, -(3**0.5)]]) / 2
_DEVIATOR[3:, 2:] = 3**0.5 * np.eye(3)


def load_of(inputs: Inputs) -> Floats:
    return np.array([inputs[name] for name in FORCES + MOMENTS], dtype=float)


def superposed(targets: Floats, inputs: Inputs) -> tuple[Floats, Floats]:
    """The displacement (..., 3), and the stress (..., 6) in the order of STRESSES."""
    scales = np.repeat([1 / float(inputs["E"]), 1.0], [3, 6])
    weights = np.kron(load_of(inputs)[:, None], np.diag(scales))
    both = targets @ weights.astype(targets.dtype)
    return both[..., :3], both[..., 3:]


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def von_mises(stress: Floats) -> Floats:
    return lengths(stress @ _DEVIATOR.astype(stress.dtype))


def principal(stress: Floats) -> tuple[Floats, Floats]:
    """The highest and the lowest principal stress, by the Lode angle."""
    mean, radius = stress[:, :3].mean(axis=1), von_mises(stress) / 3
    unit = np.maximum(radius, 1e-30).astype(stress.dtype)
    x, y, z = (stress.T[:3] - mean) / unit
    xy, yz, xz = stress.T[3:] / unit
    determinant = x * y * z + 2 * xy * yz * xz - x * yz**2 - y * xz**2 - z * xy**2
    angle = np.arccos((determinant / 2).clip(-1, 1)) / 3
    return mean + 2 * radius * np.cos(angle), mean + 2 * radius * np.cos(angle + 2 * np.pi / 3)
