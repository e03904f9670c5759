"""The shipped model, through the public Python interface."""

import tracemalloc

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import argent
from argent.answer import reference
from argent.card import card
from argent.comparison import compare
from argent.data.batch import take
from argent.data.dataset import DataSet
from argent.evaluation import table_for
from argent.geometry.sketch import Sketch, ellipse, loop_through, rectangle
from argent.grid import Grid
from argent.problems.cavity import shapes, solver
from argent.shipped import asset
from benchmarks import published

POCKET = shapes.from_sketch(shapes.EXAMPLES["Pocket"])


def stacked(result):
    return np.column_stack(list(result.fields.values()))


@pytest.mark.parametrize("reynolds", [100, 400, 1000])
def test_the_model_is_within_two_hundredths_of_the_published_profiles(model, reynolds):
    answer = model.encode(model.read_geometry("cavity:1,0,0"), {"Re": reynolds})
    assert published.largest_gap(answer.targets, reynolds) < 0.02
    assert answer.trust.level == "high"


def test_a_value_is_the_same_at_any_resolution(model):
    coarse, fine = (model.predict(POCKET, {}, Grid.over(POCKET.bounds, n)) for n in (17, 129))
    np.testing.assert_allclose(
        fine.fields["p"].reshape(129, 129)[::8, ::8].ravel(), coarse.fields["p"], atol=2e-5
    )
    assert fine.quantities == coarse.quantities


@given(st.integers(1, 400), st.integers(0, 1000))
def test_a_value_is_the_same_in_any_chunk_and_order(chunk, seed):
    model, rng = argent.load("cavity", "cpu"), np.random.default_rng(seed)
    points, order = POCKET.sample(2 * chunk + 7, rng), rng.permutation(2 * chunk + 7)
    answer = model.encode(POCKET)
    whole = stacked(answer.at(points))
    model.chunk = chunk
    np.testing.assert_allclose(stacked(answer.at(points[order])), whole[order], atol=2e-5)


def test_a_preview_that_follows_a_drag_stays_close_to_the_prediction(model):
    answer, points = None, POCKET.sample(2000, np.random.default_rng(0))
    for step in range(8):
        sketch = shapes.EXAMPLES["Pocket"].with_loop(1, ellipse(0.3 + 0.03 * step, -0.62, 0.1, 0.1))
        shape, inputs = shapes.from_sketch(sketch), {"Re": 400 + 50 * step}
        answer = model.encode(shape, inputs, near=answer)
    followed, fresh = (stacked(a.at(points))[:, :2] for a in (answer, model.encode(shape, inputs)))
    assert 0 < np.nanmean(np.abs(followed - fresh)) < 0.003


def test_prediction_and_training_build_the_same_features(model, data_set):
    with DataSet(data_set) as data:
        table = table_for(model.checkpoint, data, "test")
        case, batch = (
            data.case(table.cases[0]),
            take(table, np.array([0]), slice(500), model.device),
        )
    found = model.predict(
        shapes.from_arrays(case.shape), case.inputs, batch.queries.positions[0].numpy()
    )
    np.testing.assert_allclose(stacked(found), batch.predicted(model.network)[0], atol=1e-4)


def test_points_outside_are_nan_and_those_on_the_boundary_are_not(model):
    points = [[0.5, 0], [0, 0], [0.41, -0.62], [0.5, 0.001], [0.3, -0.62], [9, 9]]
    assert (
        np.isfinite(model.predict(POCKET, {}, points).fields["u"]).tolist()
        == [True] * 3 + [False] * 3
    )


def test_memory_grows_by_the_results_alone(model):
    answer, peaks = model.encode(POCKET), []
    for side in (300, 900):
        tracemalloc.start()
        answer.at(Grid.over(POCKET.bounds, side))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 1.5 * 3 * 4 * (900**2 - 300**2)


@pytest.mark.parametrize("name", shapes.EXAMPLES)
def test_every_example_is_trusted(model, name):
    assert model.encode(shapes.from_sketch(shapes.EXAMPLES[name])).trust.level == "high"


@pytest.mark.parametrize(
    ("source", "reynolds", "reason"),
    [
        ("cavity:1,0,0", 5000, "Re = 5000 is outside"),
        ("cavity:1,0,0", 50, "Re = 50 is outside"),
        ("cavity:6,0,0", 400, "depth is 6, outside"),
        ("cavity:0.05,0,0", 400, "depth is 0.05, outside"),
    ],
)
def test_trust_is_low_outside_the_training_range(model, source, reynolds, reason):
    trust = model.encode(model.read_geometry(source), {"Re": reynolds}).trust
    assert trust.level == "low"
    assert reason in " ".join(trust.reasons)


def test_trust_falls_where_the_coarse_solve_is_rough(model):
    box = shapes.EXAMPLES["Square"]
    shape = shapes.from_sketch(box.with_loop(1, rectangle(0.8, -0.12, 0.16, 0.07)))
    trust = model.encode(shape, {"Re": 1000}).trust
    assert trust.level != "high"
    assert "coarse solve" in " ".join(trust.reasons)


@pytest.mark.parametrize(
    ("inputs", "points", "cause"),
    [
        ({"Mach": 1}, None, "no input named 'Mach'. It has: Re"),
        ({"Re": float("nan")}, None, "NaN"),
        ({"Re": -4}, None, "between"),
        ({}, [[0, 0, 0]], "columns x, y"),
        ({}, [[0.5, -0.5], [np.nan, 0]], "point 1"),
    ],
)
def test_bad_arguments_name_their_cause(model, inputs, points, cause):
    with pytest.raises(argent.InputError, match=cause):
        model.predict(POCKET, inputs, points)


def test_the_shipped_card_is_that_of_the_shipped_model(model):
    assert asset("models", "cavity.md").read_text(encoding="utf-8") == card(model.checkpoint)


@pytest.mark.parametrize(
    "device",
    [
        pytest.param(
            "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")
        ),
        pytest.param(
            "mps",
            marks=pytest.mark.skipif(not torch.backends.mps.is_available(), reason="no Apple GPU"),
        ),
    ],
)
def test_a_gpu_is_chosen_and_agrees_with_the_cpu(model, device, run, data_set, tmp_path):
    on_gpu = argent.load("cavity")
    assert on_gpu.device.type == device
    np.testing.assert_allclose(
        stacked(on_gpu.predict(POCKET)), stacked(model.predict(POCKET)), atol=1e-3
    )
    run("trainer", "fit", data_set, "--out", tmp_path, "--steps", 20)
    assert "CPU" not in argent.load(tmp_path).checkpoint.provenance["hardware"]


def test_of_two_steady_flows_the_model_gives_the_solvers_and_says_so(model):
    walls = loop_through(
        [
            (0.0, 0.0),
            (-0.0, -0.573),
            (0.64, -0.573),
            (0.66, -0.518),
            (0.669, -0.536),
            (0.918, -0.176),
            (0.766, -0.184),
            (0.774, -0.173),
            (0.793, -0.152),
            (0.814, -0.133),
            (0.837, -0.116),
            (0.862, -0.101),
            (0.888, -0.089),
            (0.915, -0.079),
            (0.943, -0.072),
            (0.971, -0.068),
            (1.0, -0.066),
            (1.0, 0.0),
        ]
    )
    shape, inputs = shapes.from_sketch(Sketch((walls,))), {"Re": 690.0}
    answer = model.encode(shape, inputs)
    assert answer.trust.level == "low"
    assert "more than one steady flow" in " ".join(answer.trust.reasons)
    truth = reference(model.problem, shape, inputs, next(solver.solve(shape, [inputs])))
    assert compare(answer, truth)["v"]["relative_l2"] < 0.2


def test_a_derived_field_that_the_problem_lacks_is_refused_by_name(model):
    answer = model.encode(model.read_geometry("cavity:1,0,0"))
    with pytest.raises(argent.InputError, match="no derived field named 'vorticity'"):
        answer.at([[0.5, -0.5]], derived=["vorticity"])
