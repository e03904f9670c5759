"""A model's own error, estimated without a solver. docs/trust.md has the method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import hadamard
from scipy.special import expit

from argent import problems
from argent.arrays import Flags, Floats
from argent.estimate import Estimate, Margin
from argent.metrics import errors_between
from argent.novelty import Novelty, Traits
from argent.problems.description import Problem
from argent.problems.scene import Scene
from argent.trust import Trust

_DRAWS = 8
_TINY = 1e-12
#: In spreads of the validation cases: a clue or an input of the head counts as no further out.
_FARTHEST = 6.0
_RAISED = 1.5  # times the usual error
_NOVELTY_WEIGHT = 4.0  # chosen on shapes from outside the cavity's and the airfoil's families


class Reading(NamedTuple):
    """All that passed through a network at some points. Each is (..., point, column)."""

    features: Floats
    prior: Floats
    gain: Floats
    outputs: Floats
    predicted: Floats

    def sizes(self) -> Floats:
        """Of the correction and of its gain."""
        return np.abs(np.concatenate([self.predicted - self.prior, self.gain], axis=-1))


@dataclass(frozen=True, eq=False)
class Head:
    """Small networks that give the logarithm of each output's error at a point.

    Each was trained without one fold of the validation shapes.
    """

    floors: Floats  # of `Reading.sizes`
    mean: Floats  # (input,)
    spread: Floats
    first: Floats  # (fold, input + 1, hidden), with the bias in the last row
    second: Floats
    last: Floats

    @staticmethod
    def columns(reading: Reading, floors: Floats) -> Floats:
        columns = reading.features, reading.outputs, np.log(reading.sizes() + floors)
        return np.concatenate(columns, axis=-1)

    def inputs(self, reading: Reading) -> Floats:
        standard = (self.columns(reading, self.floors) - self.mean) / self.spread
        return np.asarray(np.nan_to_num(standard).clip(-_FARTHEST, _FARTHEST), np.float32)

    def __call__(self, reading: Reading, folds: slice = slice(None)) -> Floats:
        """The errors (..., point, output), as the geometric mean of those folds' networks."""
        inputs = self.inputs(reading)
        values = inputs.reshape(-1, inputs.shape[-1])
        for layer in (self.first[folds], self.second[folds]):
            values = values @ layer[:, :-1] + layer[:, -1:]
            values *= expit(values)
        logs = (values @ self.last[folds, :-1] + self.last[folds, -1:]).mean(axis=0)
        return np.asarray(np.exp(logs).reshape(reading.predicted.shape))


@dataclass(frozen=True, eq=False)
class Lines:
    """Linear functions, each of its own clues."""

    mean: Floats  # (line, clue)
    spread: Floats
    slopes: Floats
    levels: Floats  # (line,)

    def __call__(self, clues: Floats) -> Floats:
        """From (case, line, clue) to (case, line)."""
        standard = np.nan_to_num((clues - self.mean) / self.spread, nan=_FARTHEST)
        return np.asarray((standard.clip(-_FARTHEST, _FARTHEST) * self.slopes).sum(2) + self.levels)


class Evidence(NamedTuple):
    """What is known of some designs without a solver."""

    #: At each scene's probes, (case, probe, column).
    reading: Reading
    traits: Traits
    signs: Floats  # (case, sign)

    @classmethod
    def of(
        cls, reading: Reading, scenes: Sequence[Scene], measures: Mapping[str, float]
    ) -> "Evidence":
        """For scenes of one shape."""
        traits = Traits.joined(traits_of(scene, measures) for scene in scenes)
        return cls(reading, traits, np.array([s.signs for s in scenes], dtype=float))


def traits_of(scene: Scene, measures: Mapping[str, float]) -> Traits:
    cloud = scene.cloud_points, scene.cloud_features.numpy(), scene.cloud_inside
    return Traits.of(*cloud, scene.branch, list(measures.values()))


#: The places of some of `clues_of`'s, for each score.
SENSED, SMALLNESS, DISTANCES, GAP = 0, 3, slice(4, 7), 7


def clues_of(problem: Problem, novelty: Novelty, evidence: Evidence, errors: Floats) -> Floats:
    """Logarithms (case, score, clue) that rise with a case's error. `errors` are the head's.

    They are the score that those errors make, that of the prior, that of a constant field, the
    field's smallness, four kinds of novelty, and the scene's own signs.
    """
    reading = evidence.reading
    predicted = reading.predicted.astype(float)
    flat = np.broadcast_to(predicted.mean(axis=1, keepdims=True), predicted.shape)
    others = np.concatenate([drawn(predicted, errors), [reading.prior, flat]])
    pairs = (a.reshape(-1, *flat.shape[1:]) for a in np.broadcast_arrays(others, predicted))
    measure = problems.scores(problem).errors if problem.scores else errors_between
    found = measure(next(pairs), next(pairs), np.ones((1, flat.shape[1], 1)))
    relative, absolute = (a.reshape(*others.shape[:2], -1) + _TINY for a in found[:2])
    sensed = relative[:-2].mean(axis=0)
    own = np.log(np.stack([sensed, *relative[-2:], sensed / absolute[:-2].mean(axis=0)], axis=2))
    far = np.column_stack(
        [novelty.distances(evidence.traits), novelty.gaps(evidence.traits).mean(1)]
    )
    shared = np.column_stack([np.log(far + 0.1), evidence.signs])
    return np.concatenate([own, shared[:, None].repeat(own.shape[1], axis=1)], axis=2)


def drawn(values: Floats, errors: Floats) -> Floats:
    """Values (..., output) that are off by their errors, (draw, ..., output).

    The outputs' signs are orthogonal over the draws, so their errors add as independent ones do.
    """
    outputs = values.shape[-1]
    count = min(1 << (outputs - 1).bit_length(), _DRAWS)
    signs = hadamard(count, np.float32)[:, np.arange(outputs) % count]
    return np.asarray(values + errors * signs.reshape(count, *[1] * (values.ndim - 1), outputs))


def risks(times: Floats, clues: Floats, usual_distances: Floats) -> Floats:
    """The logarithm of an estimate, raised by how far out its design is, for there it errs most."""
    middle, reach = usual_distances
    novelty = ((clues[:, 0, DISTANCES] - middle) / reach).max(axis=1).clip(0)
    return np.asarray(np.log(times) + _NOVELTY_WEIGHT * novelty)


def margin_clues(clues: Floats, logs: Floats, quantities: int) -> Floats:
    """(case, quantity, clue): each score's estimate, in `logs`, and the size of the fields."""
    shared = np.column_stack([logs, -clues[..., SMALLNESS].mean(axis=1)])
    return shared[:, None].repeat(quantities, axis=1)


@dataclass(frozen=True, eq=False)
class Calibration:
    head: Head
    #: The factor from the head's figure for each output to its mean error.
    scales: Floats
    #: From `clues_of` to the logarithm of each score, which is held to the `largest`.
    errors: Lines
    largest: Floats
    #: Each score's mean over the validation cases.
    usual: Floats
    #: How far the estimates' logarithms usually lie above that of the head's own scores.
    offset: float
    #: From `margin_clues` to the logarithm of each quantity's margin, if it is `bounded`.
    margins: Lines
    relative: Flags  # (quantity,)
    bounded: Flags
    #: Trust is low above so many times the usual error.
    error_limit: float
    #: The validation cases' middle `DISTANCES`, and the way from it to their 90th percentile.
    usual_distances: Floats  # (2, distance)
    #: Trust is low too where `risks` passes this, unless a training case is within `near`.
    risk_limit: float
    near: float
    #: The validation shapes behind the estimates, and behind the intervals.
    shapes: int
    bounding_shapes: int
    #: By rank, of estimated and true case errors, on shapes that each estimate had not seen.
    correlation: float
    #: Whether the estimates were learned before the network was fine-tuned.
    inherited: bool = False

    def outdated(self) -> "Calibration":
        """What is left of it once the network has changed a little."""
        return replace(self, bounded=np.zeros_like(self.bounded), bounding_shapes=0, inherited=True)

    def logs(self, clues: Floats) -> Floats:
        return np.minimum(self.errors(clues), np.log(self.largest))

    def estimate(
        self,
        problem: Problem,
        clues: Floats,
        read: Callable[[Floats], Reading],
        to_targets: Callable[[Floats], Floats],
    ) -> Estimate:
        """For one design's clues (score, clue). `read` takes points of its shape."""
        logs = self.logs(clues[None])
        sizes = np.exp(self.margins(margin_clues(clues[None], logs, len(problem.quantities))))[0]
        each = zip(problem.quantities, sizes.tolist(), self.relative, self.bounded, strict=True)
        margins = {q.name: Margin(size, bool(relative)) for q, size, relative, on in each if on}
        # The head sees one point at a time, so it misses what is odd about the design as a whole.
        beyond = np.nan_to_num((logs - clues[:, SENSED]).mean() - self.offset)
        scales = self.scales * np.exp(beyond)

        def draws(points: Floats) -> Floats:
            reading = read(points)
            errors = (scales * self.head(reading)).astype(np.float32)
            outputs = reading.predicted, *drawn(reading.predicted, errors)
            return np.array(list(map(to_targets, outputs)))

        errors = dict(zip(problem.scored, np.exp(logs[0]).tolist(), strict=True))
        return Estimate(errors, margins, draws)

    def verdicts(self, novelty: Novelty, clues: Floats, traits: Traits) -> list[Trust]:
        """What the estimates alone say of each design."""
        times = (np.exp(self.logs(clues)) / self.usual).mean(axis=1)
        odd = risks(times, clues, self.usual_distances) > self.risk_limit
        if odd.any():
            odd &= novelty.gaps(traits)[:, 0] >= self.near
        return list(map(self._verdict, times.tolist(), np.ravel(odd).tolist()))

    def _verdict(self, times: float, odd: bool) -> Trust:
        said = f"The estimated error is {times:.1f} times the model's usual one."
        unlike = (
            "The design is unlike the training cases, so its error may be far above the estimate."
        )
        if reasons := (said,) * (times > self.error_limit) + (unlike,) * odd:
            return Trust("low", reasons)
        return Trust("medium", (said,)) if times > _RAISED else Trust("high", ())
