import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

from argent.data.dataset import DataSet
from argent.errors import SolverError
from argent.solver_process import SolverProcess
from trainer.designs import Designs, Recipe


def test_a_killed_run_goes_on_to_the_same_data_set(call, data_set, tmp_path):
    out, parts = tmp_path / "again.h5", tmp_path / "again.h5.parts"
    words = ["generate", "cavity", "--cases", "12", "--seed", "3", "--out", str(out)]
    with subprocess.Popen([sys.executable, "-m", "trainer", *words, "--workers", "1"]) as process:
        while not (parts / "000000.h5").exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert not out.exists()
    assert "unfinished data set with seed = 3" in call("trainer", *words, "--seed", 4)[1]
    assert "Wrote 12 cases" in call("trainer", *words)[0]
    assert not parts.exists()
    with DataSet(data_set) as first, DataSet(out) as second:
        for row in range(12):
            assert first.case(row).inputs == second.case(row).inputs
            np.testing.assert_allclose(
                first.case(row).solution.values, second.case(row).solution.values, atol=1e-6
            )


def test_a_data_set_is_never_overwritten_unasked(call, data_set):
    before = data_set.stat().st_mtime_ns
    assert (
        "--overwrite" in call("trainer", "generate", "cavity", "--cases", 1, "--out", data_set)[1]
    )
    assert data_set.stat().st_mtime_ns == before


def test_failed_cases_are_counted_and_left_out(call, tmp_path, monkeypatch):
    solve = SolverProcess.solve

    def spoiled(self, shape, cases, **options):
        good, _, poisoned = solve(self, shape, cases, **options)
        poisoned.values[0] = np.nan
        return [good, SolverError("diverged."), poisoned]

    monkeypatch.setattr(SolverProcess, "solve", spoiled)
    said, _ = call(
        "trainer",
        "generate",
        "cavity",
        "--cases",
        3,
        "--family",
        "paper",
        "--out",
        tmp_path / "a.h5",
    )
    assert "2 failed" in said
    with DataSet(tmp_path / "a.h5") as data:
        assert list(data.names) == ["000000-0"]
        assert [f["reason"] for f in data.provenance["failures"]] == [
            "diverged.",
            "the solution holds NaN.",
        ]


def test_no_shape_is_in_two_splits(data_set):
    with DataSet(data_set) as data:
        assert set(data.splits) == {"train", "validation", "test"}
        assert len(set(zip(data.shape_ids, data.splits, strict=True))) == len(set(data.shape_ids))


def test_designs_cover_both_families_obstacles_and_the_range_of_re():
    designs = [Designs(Recipe("cavity", 300))[number] for number in range(100)]
    numbers = [case["Re"] for design in designs for case in design.inputs]
    assert {design.family for design in designs} == {"paper", "drawn"}
    assert max(len(design.shape.rings) for design in designs) > 2
    assert 100 <= min(numbers) < 120 < 980 < max(numbers) <= 1000


def test_a_copy_of_a_users_shape_cannot_reach_another_split(tmp_path):
    for name, scale, depth in (("a.csv", 1, 1), ("a copy.CSV", 25, 1), ("b.txt", 1, 2)):
        np.savetxt(tmp_path / name, np.array([[0, 0], [0, -depth], [1, -depth], [1, 0]]) * scale)
    designs = Designs(Recipe("cavity", 5, geometries=str(tmp_path)))
    assert [len(designs[number].inputs) for number in range(designs.count)] == [3, 2]


def test_prepare_rebuilds_the_same_features_without_solving(call, data_set, tmp_path, monkeypatch):
    monkeypatch.delattr(SolverProcess, "solve")
    copy = shutil.copy(data_set, tmp_path / "copy.h5")
    assert not call("trainer", "prepare", copy, "--for", "cavity")[1]
    with DataSet(data_set) as first, DataSet(copy) as second:
        for name in first.presets.values():
            np.testing.assert_allclose(
                second.table(name, "train").points, first.table(name, "train").points, atol=1e-4
            )


@pytest.mark.parametrize(
    ("option", "cause"), [("--family", "It has: paper, drawn"), ("--geometries", "nowhere")]
)
def test_bad_options_are_named(call, tmp_path, option, cause):
    assert (
        cause
        in call(
            "trainer",
            "generate",
            "cavity",
            "--cases",
            1,
            "--out",
            tmp_path / "a.h5",
            option,
            "nowhere",
        )[1]
    )
    assert not list(tmp_path.iterdir())


def test_resume_takes_a_finished_data_set_as_done_only_if_its_shapes_are_the_same(call, tmp_path):
    words = "trainer", "generate", "cavity", "--cases", 1, "--geometries", tmp_path, "--resume"
    failures = []
    for depth in (0.3, 0.3, 0.4):
        np.savetxt(tmp_path / "a.csv", [[0, 0], [0.5, -depth], [1, 0]])
        failures.append(call(*words, "--out", tmp_path / "a.h5")[1])
    assert [bool(failure) for failure in failures] == [False, False, True]
