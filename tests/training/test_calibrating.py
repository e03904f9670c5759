from dataclasses import replace

import numpy as np
import pytest

import argent
from argent.data.dataset import DataSet
from trainer.calibrating import TooFew, calibrated
from trainer.designs import Designs, Recipe


@pytest.fixture(scope="module")
def held_out(tmp_path_factory, run):
    """The validation and test cases of `data_set`."""
    path = tmp_path_factory.mktemp("held") / "held.h5"
    run("trainer", "generate", "cavity", "--cases", 12, "--seed", 3, "--held-out", "--out", path)
    return path


def test_a_held_out_set_has_the_same_cases_and_the_training_designs_unsolved(held_out, data_set):
    with DataSet(held_out) as some, DataSet(data_set) as whole:
        assert list(some.names) == list(whole.names[whole.splits != "train"])
        assert some.training == whole.training and len(some.training) == 6
        name = next(iter(some.training))
        np.testing.assert_equal(some.design(name), whole.design(name))


def test_too_few_shapes_other_data_and_a_shipped_model_are_refused(
    call, trained, held_out, tmp_path
):
    before = (trained / "model.safetensors").read_bytes()
    assert "take 9 validation shapes" in call("trainer", "calibrate", trained, held_out)[1]
    assert (trained / "model.safetensors").read_bytes() == before
    assert "--out" in call("trainer", "calibrate", "cavity", held_out)[1]
    model = argent.load(trained, "cpu")
    answer = model.encode(model.read_geometry("cavity:1,0,0"))
    assert not (answer.intervals or answer.estimated_errors or answer.error_map())
    assert model.nearest(Designs(Recipe("cavity", 12, 3))[0].shape)[0].distance == 0


def test_a_deeponet_knows_the_same_training_designs_from_a_held_out_set(
    call, data_set, held_out, tmp_path
):
    options = "--out", tmp_path, "--model", "deeponet", "--steps", 1
    assert not call("trainer", "fit", data_set, *options)[1]
    model = argent.load(tmp_path, "cpu").checkpoint
    with DataSet(held_out) as data, pytest.raises(TooFew) as refusal:
        calibrated(replace(model, novelty=None), data)
    np.testing.assert_allclose(refusal.value.model.novelty.known, model.novelty.known, atol=0.02)


def test_a_shipped_model_finds_its_own_training_shape(model):
    design = Designs(Recipe("cavity", 10_800))[0]
    nearest = model.nearest(design.shape)[0]
    assert nearest.name == design.case_name(0) and nearest.distance < 0.01
