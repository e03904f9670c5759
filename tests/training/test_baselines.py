import shutil

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import argent
from argent import problems
from argent.data.dataset import DataSet
from argent.evaluation import case_errors, table_for
from argent.metrics import errors_between
from argent.nn import Network, Signature
from argent.problems.parameters import parameters_of
from trainer.settings import Settings


def parameters(name, source):
    return parameters_of(problems.definition(name).PROBLEM, problems.shapes(name).read(source))


@given(st.floats(0.5, 2), st.floats(0, 1), st.floats(0, 1))
def test_a_trapezoids_parameters_are_found_from_its_outline(depth, left, right):
    found = parameters("cavity", f"cavity:{depth},{left},{right}")
    assert found.describe
    assert found.values == pytest.approx(
        np.array([depth, left, right]) / max(left + right, 1), abs=1e-5
    )


def test_rods_are_their_centres_in_any_order():
    found = parameters("flow-battery", "rods:60,80;30,40")
    assert found.describe
    assert found.values[:6] == pytest.approx([0.3, 0.4, 0.6, 0.8, 0, 0])


def test_a_section_is_the_heights_of_its_wall():
    upper, lower = parameters("laminar-airfoil", "naca:0012").values.reshape(2, -1)
    assert upper == pytest.approx(-lower, abs=1e-3)
    assert upper.max() == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize(
    ("problem", "model", "signature", "millions"),
    [
        ("cavity", "deeponet", Signature(2, 3, 1, (1, 3)), 0.66),
        ("cavity", "point-deeponet", Signature(2, 3, 1, (1,)), 0.78),
        ("bracket", "point-deeponet", Signature(3, 4, 4, (4,)), 0.25),
    ],
)
def test_the_baselines_have_the_papers_sizes(problem, model, signature, millions):
    settings = Settings.for_problem(problem, "paper", {"architecture": {"trunk": model}})
    size = sum(p.numel() for p in Network(signature, settings.architecture).parameters())
    assert size / 1e6 == pytest.approx(millions, rel=0.06)
    assert not settings.changes(problems.definition(problem).PROBLEM)


@pytest.mark.parametrize("kind", ["deeponet", "point-deeponet"])
def test_a_baseline_predicts_what_training_measured(call, data_set, tmp_path, kind):
    assert not call("trainer", "fit", data_set, "--out", tmp_path, "--model", kind, "--steps", 9)[1]
    model = argent.load(tmp_path, "cpu")
    with DataSet(data_set) as data:
        table = table_for(model.checkpoint, data, "test")
        measured = case_errors(data.problem, model.network, table).relative_l2[0]
        case, points = data.case(table.cases[0]), table.points[0, :, :2].astype(float)
    fields = model.predict(problems.shapes("cavity").from_arrays(case.shape), case.inputs, points)
    predicted = np.column_stack([fields.fields[name] for name in "uvp"])
    found = errors_between(predicted, case.solution(points)).relative_l2
    assert found == pytest.approx(measured, rel=0.01)
    reasons = " ".join(model.encode(model.read_geometry("example:Bowl")).trust.reasons)
    assert ("cannot describe this shape" in reasons) == (kind == "deeponet")
    assert "DeepONet with" in (tmp_path / "card.md").read_text()


def test_a_data_set_without_parameters_says_how_to_get_them(call, data_set, tmp_path):
    with h5py.File(path := shutil.copy(data_set, tmp_path), "r+") as file:
        del file["features/coarse-1/train/parameters"]
    options = "--out", tmp_path / "run", "--steps", 1
    assert "trainer prepare" in call("trainer", "fit", path, *options, "--model", "deeponet")[1]
    assert not call("trainer", "fit", path, *options)[1]
