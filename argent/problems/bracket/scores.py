"""The errors by which a bracket model is judged: those that its user would see."""

import numpy as np

from argent.arrays import Floats
from argent.metrics import Errors, errors_between
from argent.problems.bracket import LEVER, LOADS, PROBLEM
from argent.problems.bracket.stress import lengths, superposed, von_mises


def errors(predicted: Floats, reference: Floats, weight: Floats) -> Errors:
    """Of a model's outputs (case, point, output), as the mean over GE's loads."""
    found = []
    for ours, true in zip(_states(predicted), _states(reference), strict=True):
        sizes = np.stack([lengths(true[..., :3]), true[..., 3]], axis=-1)
        misses = np.stack([lengths((ours - true)[..., :3]), (ours - true)[..., 3]], axis=-1)
        found.append(errors_between(sizes + misses, sizes, weight))
    return Errors(*np.mean(found, axis=0))


def _states(outputs: Floats) -> list[Floats]:
    if outputs.shape[-1] == len(PROBLEM.fields):  # the paper's form, which has one load to a row
        return [outputs]
    states = []
    for name in LOADS:
        inputs = PROBLEM.checked_inputs({"load": name})
        inputs |= {key: inputs[key] / LEVER for key in ("E", "Mx", "My", "Mz")}
        displacement, stress = superposed(outputs, inputs)
        states.append(np.concatenate([displacement, von_mises(stress)[..., None]], axis=-1))
    return states
