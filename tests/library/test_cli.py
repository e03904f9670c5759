import json

import h5py
import numpy as np
import pytest
import pyvista as pv
from matplotlib.image import imread

from argent.grid import Grid

SHAPE = "cavity:1,0.25,0.25"


def test_json_is_one_object_with_quantities_and_trust(run):
    facts = json.loads(
        run("argent", "predict", "cavity", SHAPE, "--set", "re=5000", "--json").stdout
    )
    assert set(facts["quantities"]) == {"vortex_x", "vortex_y", "lid_drag"}
    assert facts["trust"]["level"] == "low"
    assert "Re = 5000" in " ".join(facts["trust"]["reasons"])


def test_predict_and_solve_agree_at_listed_points_in_their_order(call, tmp_path):
    (tmp_path / "at.csv").write_text("Probes\ny;x\n-0,2;0,7\n5;5\n\n0;0,5\n")
    tables = []
    for command in ("predict", "solve"):
        out = tmp_path / f"{command}.csv"
        assert not call(
            "argent", command, "cavity", SHAPE, "--points", tmp_path / "at.csv", "--out", out
        )[1]
        assert out.read_text().startswith("x,y,u,v,p\n")
        tables.append(np.loadtxt(out, delimiter=",", skiprows=1))
    assert tables[1][:, :2].tolist() == [[0.7, -0.2], [5, 5], [0.5, 0]]
    assert np.isnan(tables[1][1, 2:]).all()
    assert tables[1][2, 2] == pytest.approx(1, abs=1e-4)
    np.testing.assert_allclose(*tables, atol=0.01)


def test_verify_gives_the_true_error(call):
    errors = json.loads(call("argent", "predict", "cavity", SHAPE, "--verify", "--json")[0])[
        "errors"
    ]
    assert all(0 < errors[name]["relative_l2"] < 0.02 for name in "uvp")
    assert errors["u"]["mae"] < errors["u"]["maximum"]


def test_every_format_holds_the_same_values(call, model, tmp_path):
    for suffix in ("csv", "h5", "vtu", "png", "dxf"):
        assert not call(
            "argent",
            "predict",
            "cavity",
            SHAPE,
            "--resolution",
            21,
            "--out",
            tmp_path / f"a.{suffix}",
        )[1]
    shape = model.read_geometry(SHAPE)
    result = model.predict(shape, {}, Grid.over(shape.bounds, 21))
    table, mesh = (
        np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1),
        pv.read(tmp_path / "a.vtu"),
    )
    with h5py.File(tmp_path / "a.h5") as file:
        stored = file["points"][()], file["fields/v"][()]
    for points, v in ((table[:, :2], table[:, 3]), (mesh.points[:, :2], mesh["v"]), stored):
        np.testing.assert_allclose(points, result.points, atol=1e-6)
        np.testing.assert_allclose(v, result.fields["v"], atol=1e-5)
    assert 0.9 * shape.polygon.area < mesh.area <= shape.polygon.area
    assert imread(tmp_path / "a.png").std() > 0.05
    assert model.read_geometry(tmp_path / "a.dxf").polygon.equals(shape.polygon)


def test_info_describes_problems_models_and_data_sets(call, data_set):
    assert "Re (100 to 1000" in call("argent", "info")[0]
    assert "## Errors" in call("argent", "info", "cavity")[0]
    counts = json.loads(call("argent", "info", data_set, "--json")[0])["counts"]
    assert sum(group["cases"] for group in counts) == 12


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["predict", "cavity", SHAPE, "--set", "Mach=2"], "no input named 'Mach'"),
        (["predict", "cavity", SHAPE, "--set", "Re"], "NAME=VALUE"),
        (["predict", "cavity", SHAPE, "--set", "Re=nan"], "NaN"),
        (["predict", "cavity", SHAPE, "--resolution", "5000"], "2 to 4096"),
        (["predict", "cavity", SHAPE, "--out", "a.xls"], "cannot be written"),
        (["predict", "cavity", SHAPE, "--device", "tpu"], "no device 'tpu'"),
        (["predict", "cavity", "missing.dxf"], "missing.dxf: there is no such file"),
        (["predict", "wing", SHAPE], "shipped models are: bracket, cavity"),
        (["solve", "wing", SHAPE], "no problem named 'wing'"),
    ],
)
def test_bad_input_ends_with_one_plain_message(call, words, cause):
    out, failure = call("argent", *words)
    assert not out
    assert cause in failure
    assert "\n" not in failure


def test_out_replaces_an_earlier_result_but_no_shape_or_data_set(call, data_set, tmp_path):
    (path := tmp_path / "shape.csv").write_text(outline := "0,0\n0,-1\n1,-1\n1,0\n")
    words = "argent", "predict", "cavity", SHAPE, "--resolution", 5, "--out"
    for precious in (path, data_set):
        assert "not an earlier result" in call(*words, precious)[1]
    assert path.read_text() == outline
    for more in ([path, "--overwrite"], [path], [tmp_path / "a.h5"], [tmp_path / "a.h5"]):
        assert not call(*words, *more)[1]


def test_listed_points_are_printed_when_there_is_no_out(run, tmp_path):
    (tmp_path / "at.csv").write_text("x,y\n0.5,0\n9,9\n")
    done = run("argent", "predict", "cavity", SHAPE, "--points", tmp_path / "at.csv", "--json")
    assert json.loads(done.stdout)["fields"]["u"] == [pytest.approx(1, abs=0.01), None]
    assert "1 of 2 points lie outside" in done.stderr


def test_out_replaces_its_own_vtu_but_not_another_program_s(call, tmp_path):
    pv.Plane().cast_to_unstructured_grid().save(path := tmp_path / "flow.vtu")
    theirs = path.read_bytes()
    words = "argent", "predict", "cavity", SHAPE, "--resolution", 5, "--out", path
    assert "not an earlier result" in call(*words)[1]
    assert path.read_bytes() == theirs
    assert not call(*words, "--overwrite")[1]
    assert not call(*words)[1]
