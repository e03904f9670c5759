import csv
import json
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
import torch

import argent
from argent.checkpoint import Checkpoint
from trainer.learner import Learner
from trainer.run import Run
from trainer.settings import Settings


def log(folder):
    with (folder / "metrics.csv").open() as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def same_weights(first, second):
    a, b = (
        Checkpoint.load(folder / "model.safetensors").network.state_dict()
        for folder in (first, second)
    )
    return all(torch.allclose(a[name], b[name], atol=1e-6) for name in a)


def test_a_run_learns_and_leaves_a_model_a_card_a_log_and_a_plot(trained):
    rows = log(trained)
    assert rows[-1]["step"] == 30
    assert rows[-1]["loss"] < rows[1]["loss"]
    assert (trained / "loss.png").read_bytes().startswith(b"\x89PNG")
    assert "--cases 12 --seed 3" in (trained / "card.md").read_text()
    model = argent.load(trained)
    assert model.encode(model.read_geometry("cavity:2,0,0")).trust.level == "low"


def test_evaluate_repeats_the_errors_in_the_checkpoint(call, trained, data_set):
    measured = json.loads(call("trainer", "evaluate", trained, data_set, "--json")[0])["errors"][
        "all"
    ]
    stored = argent.load(trained).checkpoint.errors["test"]["all"]
    assert measured["targets"]["u"] == pytest.approx(stored["targets"]["u"], rel=1e-3)


def test_the_shipped_model_improves_on_its_coarse_solve(call, data_set):
    model, prior = (
        json.loads(call("trainer", "evaluate", "cavity", data_set, "--json", *more)[0])["errors"][
            "all"
        ]["targets"]
        for more in ([], ["--prior"])
    )
    assert all(model[name]["mean"] < prior[name]["mean"] / 2 for name in "uvp")


def test_test_shapes_have_no_say_in_the_model(call, trained, data_set, tmp_path):
    with h5py.File(shutil.copy(data_set, tmp_path / "spoiled.h5"), "r+") as file:
        file["features/coarse-1/test/points"][:, :, 3:6] = 7
    call(
        "trainer",
        "fit",
        tmp_path / "spoiled.h5",
        "--out",
        tmp_path,
        "--steps",
        30,
        "--device",
        "cpu",
    )
    assert same_weights(tmp_path, trained)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_resumes_to_the_same_model(run, trained, data_set, tmp_path, how):
    words = [
        "trainer",
        "fit",
        str(data_set),
        "--out",
        str(tmp_path),
        "--steps",
        "30",
        "--device",
        "cpu",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", *words], stderr=subprocess.PIPE, text=True
    ) as process:
        while not ((tmp_path / "metrics.csv").exists() and len(log(tmp_path)) > 2):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(getattr(signal, how))
        assert ("--resume" in process.stderr.read()) == (how == "SIGINT")
    step = Run(tmp_path).load()[0].step
    assert 0 < step < 30
    assert f"from step {step}." in run(*words, "--resume").stderr
    ends = [Run(folder).load()[1] for folder in (tmp_path, trained)]
    torch.testing.assert_close(*ends)


def test_a_nan_loss_stops_the_run_and_keeps_the_last_good_model(
    call, data_set, tmp_path, monkeypatch
):
    step = Learner.step

    def poisoned(self, number, fraction):
        if number == 7:
            next(self.network.parameters()).data.fill_(torch.nan)
        return step(self, number, fraction)

    monkeypatch.setattr(Learner, "step", poisoned)
    assert (
        "NaN or infinite at step 7"
        in call("trainer", "fit", data_set, "--out", tmp_path, "--steps", 30)[1]
    )
    model = argent.load(tmp_path)
    assert np.isfinite(
        model.predict(model.read_geometry("cavity:1,0,0"), {}, [[0.5, -0.5]]).fields["u"]
    )


def test_a_run_is_never_overwritten_unasked(call, trained, data_set):
    before = (trained / "model.safetensors").read_bytes()
    assert (
        "already holds a run" in call("trainer", "fit", data_set, "--out", trained, "--steps", 1)[1]
    )
    assert (trained / "model.safetensors").read_bytes() == before


@pytest.mark.parametrize(
    ("preset", "trunk"),
    [
        ("paper", "cross"),
        ("fast", "self"),
        ("fast", "hybrid"),
        ("paper", "deeponet"),
        ("fast", "point-deeponet"),
    ],
)
def test_each_preset_and_trunk_trains_and_predicts(call, data_set, tmp_path, preset, trunk):
    small = "training = {cases = 2, queries = 64}\narchitecture = {width = 16, head_width = 16}"
    (tmp_path / "small.toml").write_text(small)
    options = [
        "--preset",
        preset,
        "--model",
        trunk,
        "--steps",
        2,
        "--config",
        tmp_path / "small.toml",
    ]
    assert not call("trainer", "fit", data_set, "--out", tmp_path, *options)[1]
    model = argent.load(tmp_path)
    assert model.network.architecture.trunk == trunk
    assert np.isfinite(
        model.predict(model.read_geometry("cavity:1,0,0"), {}, [[0.5, -0.5]]).fields["u"]
    )


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("[training]\nrat = 1", "no setting 'rat'"),
        ("rate = 1", "belongs under"),
        ("[training]\nrate = 'fast'", "must be a number"),
        ("[architecture]\nattention = 'linear'", "one of galerkin"),
        ("[training", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(call, data_set, tmp_path, config, cause):
    (tmp_path / "c.toml").write_text(config)
    assert (
        cause
        in call("trainer", "fit", data_set, "--out", tmp_path, "--config", tmp_path / "c.toml")[1]
    )


_LIGHT = """
import json, runpy, sys
from importlib import metadata
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name as named

installed, wanted = set(), sys.argv[1].split()
while wanted:
    if (name := named(wanted.pop())) not in installed:
        installed.add(name)
        needs = map(Requirement, metadata.requires(name) or ())
        wanted += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
for module, owners in metadata.packages_distributions().items():
    if not {"argent-explorer", *installed} & set(map(named, owners)):
        sys.modules.setdefault(module, None)
assert all(sys.modules[name] is None for name in ("PySide6", "vtkmodules", "shapely", "ngsolve"))
for words in json.loads(sys.argv[2]):
    sys.argv[1:] = words
    try:
        runpy.run_module("trainer", run_name="__main__")
    except SystemExit as ended:
        assert not ended.code, ended.code
"""


def test_fit_and_evaluate_run_on_the_documented_cluster_install(data_set, tmp_path):
    """Every package is hidden but those that the manual names, and what they require."""
    manual = (Path(__file__).parents[2] / "docs/install.md").read_text(encoding="utf-8")
    packages = re.search(r"pip install (torch .*)", manual)[1]
    with h5py.File(imported := shutil.copy(data_set, tmp_path / "imported.h5"), "r+") as file:
        problem = json.loads(file.attrs["problem"])
        own = {"name": "pocket", "origin": {"low": [0, -1], "high": [1, 0]}}
        file.attrs["problem"] = json.dumps(problem | own)
    commands = [
        ["fit", data_set, "--out", tmp_path / "tuned", "--init", "cavity", "--steps", 1],
        ["evaluate", tmp_path / "tuned", data_set],
        ["fit", imported, "--out", tmp_path / "own", "--steps", 1],
        ["evaluate", tmp_path / "own", imported],
    ]
    words = json.dumps([list(map(str, command)) for command in commands])
    done = subprocess.run(
        [sys.executable, "-c", _LIGHT, packages, words],
        capture_output=True,
        text=True,
    )
    assert done.stdout.count("errors on the test shapes") == 2, done.stderr


def test_only_a_brief_fresh_run_on_a_cpu_takes_the_lighter_network():
    def width(length, **options):
        settings = Settings.for_problem("cavity", "fast", {"training": length}, **options)
        return settings.architecture.width

    usual = width({})
    assert width({"minutes": 3}, on_cpu=True) < usual
    assert width({"minutes": 3}) == width({"minutes": 4}, on_cpu=True) == usual
    assert width({"steps": 9}, on_cpu=True) == usual
    assert width({"minutes": 3}, on_cpu=True, init="cavity") == usual
