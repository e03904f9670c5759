import sys

import numpy as np
import pytest

from argent.checkpoint import Checkpoint
from argent.data.dataset import DataSet
from argent.evaluation import case_errors, table_for
from benchmarks.paper import __main__ as paper
from benchmarks.paper.bench import Bench
from benchmarks.paper.samples import relative, samples
from benchmarks.race import lap, report
from benchmarks.race.entrants import Entrant
from tests.training.importing import published_files
from trainer.designs import Recipe


def test_a_study_measures_what_the_trainer_does(trained, data_set):
    model = Checkpoint.load(trained / "model.safetensors")
    with DataSet(data_set) as data:
        table = table_for(model, data, "test")
        expected = case_errors(data.problem, model.network, table).relative_l2[0]
        points, sample = table.points[0, :, :2].astype(float), next(samples(data_set))
    found = relative(sample.predicted(model, points, points), sample.true(points))
    assert found == pytest.approx(expected, rel=0.01)


def test_a_study_writes_its_table_and_trains_each_model_once(data_set, tmp_path, monkeypatch):
    words = ["table3", "--data", data_set, "--out", tmp_path, "--steps", 1, "--device", "cpu"]
    monkeypatch.setattr(sys, "argv", ["paper", *map(str, words)])
    paper.main()
    rows = (tmp_path / "table3.md").read_text().splitlines()[4:]
    assert [row.count("(") for row in rows] == [3, 3, 3, 3, 3, 0]
    monkeypatch.setattr("benchmarks.paper.bench.fit", None)
    model = Bench(tmp_path, 1, False, "cpu", []).model(data_set, "Self-attention")
    assert model.network.architecture.reads_queries and len(model.cloud) == 256


def test_an_entrant_trains_for_its_time_and_is_reported(data_set):
    entrant = Entrant("ArGEnT", "fast", changes={"training": {"cases": 2, "queries": 16}})
    ticks = iter(range(100))
    with DataSet(data_set) as data:
        _, found = lap.train(entrant, data, 4, lambda: next(ticks), np.array([0.5, 1]))
    assert (found.steps, [seconds for seconds, _ in found.curve]) == (4, [2, 4])
    quick, slow = lap.Lap([(1, [0.01, 0.03, 1]), (2, [0.01, 0.01, 1])]), lap.Lap([(9, [0.05] * 3)])
    peer = Entrant("GINO", "own", (8, 1, 8))
    results = {
        e: lap.Result(c, 1, [0.1] * 3, 1, 1, 1, 1) for e, c in ((entrant, quick), (peer, slow))
    }
    rows = [row.split("|")[7:9] for row in report.text(data.problem, results).splitlines()[-2:]]
    assert [[cell.strip() for cell in row] for row in rows] == [["2.0", "1.0"], ["never", "9.0"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("layout", "study", "full"),
    [
        ("argent_cavity", "table3", True),
        ("airfrans", "table2", False),
        ("airfrans", "figure8", False),
        ("point_deeponet", "table6", False),
    ],
)
def test_a_study_runs_on_the_papers_data_as_imported(call, tmp_path, layout, study, full):
    getattr(published_files, layout)(tmp_path / "set")
    words = layout.replace("_", "-"), tmp_path / "set", "--out", (data := tmp_path / "data.h5")
    assert not call("trainer", "import", *words)[1]
    text = paper.STUDIES[study](Bench(tmp_path, 1, full, "cpu", [data]))
    assert "Cross-attention" in text and "nan" not in text


@pytest.mark.slow
def test_a_study_makes_the_data_that_it_is_not_given(tmp_path):
    bench = Bench(tmp_path / "new", 1, False, "cpu", [])
    (path,) = bench.data(Recipe("cavity", 9, family="paper"))
    assert len(list(samples(path))) == 3
