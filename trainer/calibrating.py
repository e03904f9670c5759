"""Giving a trained model its error estimates, its intervals and its atlas of training shapes.

Unlike training, this builds scenes from shapes, so it needs the full install.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from scipy.stats import qmc

from argent import problems, terminal
from argent.answer import Answer, reference
from argent.arrays import Floats, Inputs, Integers
from argent.atlas import Atlas
from argent.calibration import Reading, traits_of
from argent.checkpoint import Checkpoint
from argent.data.dataset import DataSet, Table
from argent.errors import InputError
from argent.evaluation import table_for
from argent.geometry.likeness import extent, likeness, thumbnail
from argent.geometry.shape import Shape
from argent.metrics import errors_between
from argent.novelty import Novelty, Traits
from argent.problems.scene import Queries, Scene
from argent.surrogate import Surrogate, scene_for
from argent.threads import one_thread
from trainer.error_model import LEAST_SHAPES, Bounded, Observed, learned, rebounded

_MOST_CASES, _MOST_KNOWN, _MOST_SHAPES = 1200, 2000, 2400
_MOST_POINTS, _VALUES = 4096, 50_000_000  # that the head learns from: of a case, and in all
_PROBES = {2: 48, 3: 192}  # by dimension
#: So many validation designs stay in the file, to measure the intervals again after fine-tuning.
#: With 39, nine tenths of one more is a whole number, and no interval is wider than it need be.
_WITNESSES, _WITNESS_BYTES = 39, 500_000


class TooFew(InputError):
    """`model` has all that needs no validation cases."""

    def __init__(self, reason: str, model: Checkpoint) -> None:
        super().__init__(reason)
        self.model = model


def calibrated(model: Checkpoint, data: DataSet, old: DataSet | None = None) -> Checkpoint:
    """The model with all that these cases can give it.

    `old` is the data set of the model that it was fine-tuned from.
    """
    own, keep = _is_own(model, data), model.provenance["training"].get("keep_shapes", True)
    if not (own or model.novelty):
        raise InputError(
            f"{data.path} is not the data set that the model was trained on. Calibrate on that "
            "first, for the model must know its training cases."
        )
    sets = [data]
    if old and _validation_shapes([data, old]) >= LEAST_SHAPES:
        sets, model = [data, old], replace(model, novelty=None, calibration=None)
    with one_thread():
        if own:
            model = replace(model, novelty=_novelty(model, sets, keep))
            model = replace(model, atlas=_atlas(model, sets) if keep else None)
        return _with_calibration(model, sets, own, keep)


def _validation_shapes(sets: Sequence[DataSet]) -> int:
    return sum(len(set(data.shape_ids[data.splits == "validation"])) for data in sets)


def _with_calibration(
    model: Checkpoint, sets: Sequence[DataSet], own: bool, keep: bool
) -> Checkpoint:
    """Inherited estimates stay, for the new cases say nothing of the old kinds of shape."""
    problem, novelty = model.problem, model.novelty
    assert novelty
    inherited = model.calibration if model.calibration and model.calibration.inherited else None
    witnesses = list(model.witnesses.values()) if inherited else []
    if (shapes := _validation_shapes(sets) + len(witnesses)) >= LEAST_SHAPES:
        surrogate = Surrogate(replace(model, calibration=None), model.network.feature_mean.device)
        found = [
            (case, arrays)
            for case, arrays in _observed(surrogate, sets)
            if own or not novelty.knows(case.design.evidence.traits)[0]
        ]
        designs = [case.design for case, _ in found]
        designs += [_witnessed(surrogate, *numbered) for numbered in enumerate(witnesses)]
        shapes = len({design.shape for design in designs})
    if shapes < LEAST_SHAPES:
        lacking = "intervals" if inherited else "error estimates and intervals"
        raise TooFew(
            f"new {lacking} take {LEAST_SHAPES} validation shapes that the model has not learned, "
            f"and there are {shapes}.",
            model,
        )
    if inherited:
        return replace(model, calibration=rebounded(inherited, problem, novelty, designs))
    cases, arrays = zip(*found, strict=True)
    kept = _witnesses(designs, arrays) if keep and problem.dimension == 2 else {}
    return replace(model, calibration=learned(problem, novelty, cases), witnesses=kept)


def _is_own(model: Checkpoint, data: DataSet) -> bool:
    """Whether the model learned this data set's training cases."""
    facts = model.provenance
    learned = facts.get("fine_tuning", {}).get("changed", True)
    same = facts["data"].get("identity") == data.identity or (
        facts["data"]["command"] == data.provenance.get("held_out_of")
    )
    return bool(learned and same)


def _novelty(model: Checkpoint, sets: Sequence[DataSet], keep: bool) -> Novelty:
    """A fine-tuned model's keeps the scale that its estimates were learned on."""
    traits = Traits.joined(each for data in sets for each in _traits(model, data))
    novelty = model.novelty or Novelty.of(traits)
    return novelty.knowing(traits) if keep else novelty


def _traits(model: Checkpoint, data: DataSet) -> Iterator[Traits]:
    if "train" in data.splits:
        table = table_for(model, data, "train")
        for row in table.spread(_MOST_KNOWN):
            cloud = table.cloud_points[row], table.cloud_features[row], table.cloud_inside[row]
            branch = [values[row] for values in table.branches]
            yield Traits.of(*cloud, branch, [values[row] for values in table.measures.values()])
        return
    code, names = problems.features(model.problem), list(data.training)
    features, rows = code.FEATURE_SETS[model.features], _thinned(np.arange(len(names)), _MOST_KNOWN)
    with terminal.bar("Reading the training designs", len(rows)) as bar:
        for arrays, inputs in (data.design(names[row]) for row in rows):
            shape = problems.shapes(model.problem).from_arrays(arrays)
            with suppress(InputError):  # a design that training left out as well
                scene = scene_for(model, shape, features.variants(shape, inputs)[0])
                yield traits_of(scene, code.measures(shape))
            bar.advance(1)


def _atlas(model: Checkpoint, sets: Sequence[DataSet]) -> Atlas:
    def shapes(most: int) -> Iterator[tuple[str, Shape]]:
        for data in sets:
            names, ids = list(data.training), np.array(list(data.training.values()))
            for name in (names[row] for row in _firsts(ids, np.arange(len(ids)), most)):
                yield name, problems.shapes(model.problem).from_arrays(data.design(name)[0])

    if not (atlas := model.atlas):
        lows, highs = np.swapaxes([extent(shape) for _, shape in shapes(100)], 0, 1)
        low, high = np.quantile(lows, 0.05, axis=0), np.quantile(highs, 0.95, axis=0)
        shares = qmc.Halton(len(low), rng=0).random(_PROBES[len(low)])
        atlas = Atlas.empty(low + shares * (high - low))
    found = [(name, likeness(s, atlas.probes), thumbnail(s)) for name, s in shapes(_MOST_SHAPES)]
    return atlas.with_shapes(found)


def _firsts(shapes: Integers, rows: Integers, most: int) -> Integers:
    """One of those rows for each shape, evenly thinned."""
    return _thinned(rows[np.unique(shapes[rows], return_index=True)[1]], most)


def _thinned(rows: Integers, most: int) -> Integers:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]


def _observed(
    model: Surrogate, sets: Sequence[DataSet]
) -> Iterator[tuple[Observed, dict[str, Any]]]:
    """Each validation case, and the arrays that would make it a witness."""
    problem, sets = model.problem, [data for data in sets if "validation" in data.splits]
    tables = [table_for(model.checkpoint, data, "validation") for data in sets]
    variants = problems.features(problem).FEATURE_SETS[model.checkpoint.features].variants
    total = sum(min(len(table), _MOST_CASES) for table in tables)
    with terminal.bar("Calibrating", max(total, 1)) as bar:
        for number, (data, table) in enumerate(zip(sets, tables, strict=True)):
            points = min(
                _VALUES // (total * (sum(table.widths) + model.network.signature.targets)),
                _MOST_POINTS,
            )
            for row in table.spread(_MOST_CASES).tolist():
                case = data.case(table.cases[row])
                shape = problems.shapes(problem).from_arrays(case.shape)
                each = variants(shape, case.inputs)
                answer = model.encode(shape, each[row % len(each)])
                truth = reference(problem, shape, answer.inputs, case.solution)
                solved = _quantities(truth, _loads(answer))
                design = _design(model, answer, case.shape_id * len(sets) + number, solved)
                witness = {f"shape.{key}": array for key, array in case.shape.items()}
                witness |= {f"input.{key}": np.array(value) for key, value in answer.inputs.items()}
                yield (
                    _measured(model, answer, design, table, row, points),
                    witness | {"solved": solved},
                )
                bar.advance(1)


def _measured(
    model: Surrogate, answer: Answer, design: Bounded, table: Table, row: int, points: int
) -> Observed:
    assert isinstance(answer.scene, Scene)
    columns = torch.from_numpy(table.points[row]).split(list(table.widths), dim=-1)
    places, weight, target, prior, gain, features = columns
    reading = model.reader(answer.scene)(places.numpy(), Queries(features, prior, gain))
    measure = problems.scores(model.problem).errors if model.problem.scores else errors_between
    errors = measure(reading.predicted[None], target.numpy()[None], weight.numpy()[None])
    some = Reading(*(values[:points].copy() for values in reading))
    misses = np.abs(some.predicted - target.numpy()[:points])
    return Observed(design, errors.relative_l2[0], some, misses)


def _loads(answer: Answer) -> list[Inputs]:
    """The preset loads if it can answer them all, and otherwise its own inputs."""
    return list((answer.under(answer.inputs, envelope=True) or answer).cases.values())


def _quantities(answer: Answer, loads: Sequence[Inputs]) -> Floats:
    plain = (replace(answer, inputs=inputs, allowance=1.0) for inputs in loads)
    return np.array([list(each.quantities.values()) for each in plain])


def _design(model: Surrogate, answer: Answer, shape: int, solved: Floats) -> Bounded:
    return Bounded(shape, *model.evidence(answer), _quantities(answer, _loads(answer)), solved)


def _witnesses(
    designs: Sequence[Bounded], arrays: Sequence[Mapping[str, Any]]
) -> dict[str, dict[str, Any]]:
    """As many as there is room for, in single precision, each of another shape."""
    order = np.random.default_rng(0).permutation(len(designs))  # a shape's inputs rise
    rows = _firsts(np.array([design.shape for design in designs]), order, _WITNESSES)
    narrow = {"f": np.float32, "i": np.int32}
    kept, room = {}, _WITNESS_BYTES
    for number, row in enumerate(rows.tolist()):
        witness = {
            k: np.asarray(a, narrow.get(np.asarray(a).dtype.kind)) for k, a in arrays[row].items()
        }
        solved = arrays[row]["solved"]  # a checkpoint holds no NaN
        witness |= {"solved": np.nan_to_num(solved), "exists": np.isfinite(solved)}
        if (room := room - sum(array.nbytes for array in witness.values())) > 0:
            kept[f"{number:02d}"] = witness
    return kept


def _witnessed(model: Surrogate, number: int, witness: Mapping[str, Any]) -> Bounded:
    def part(prefix: str) -> dict[str, Any]:
        found = {k.removeprefix(prefix): a for k, a in witness.items() if k.startswith(prefix)}
        return {k: a.astype(float) if a.dtype.kind == "f" else a for k, a in found.items()}

    answer = model.encode(
        problems.shapes(model.problem).from_arrays(part("shape.")), part("input.")
    )
    return _design(
        model, answer, -1 - number, np.where(witness["exists"], witness["solved"], np.nan)
    )
