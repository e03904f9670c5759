"""Opening and exporting in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextEdit

import argent
from argent.shipped import locate


def test_a_dropped_outline_is_fitted_and_the_window_says_how(user, tmp_path):
    (path := tmp_path / "<b>groove.CSV").write_text("Groove\nx;y\n10;5\n10;-15,5\n50;-15,5\n50;5\n")
    np.testing.assert_allclose(user.drop(path).design.shape.bounds, [[0, -0.5125], [1, 0]])
    assert "scaled by 1/40" in user.setup.fitting.text.text()
    assert user.setup.fitting.isVisible()
    assert "<b>groove.CSV" in user.window.windowTitle()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bow.csv", b"0,0\n1,-1\n0,-1\n1,0", "crosses itself"),
        ("cut.safetensors", locate("cavity").read_bytes()[:9000], "cut off"),
        ("other.h5", b"hello", "not an ArGEnT data set"),
    ],
    ids=["outline", "checkpoint", "data set"],
)
def test_a_bad_file_is_a_message_and_the_design_stays(user, tmp_path, name, content, cause):
    design, model = user.session.design, user.session.model
    (tmp_path / name).write_bytes(content)
    assert user.drop(tmp_path / name).design is design
    assert user.session.model is model
    assert name in user.complaint
    assert cause in user.complaint


def test_any_checkpoint_opens_and_the_shipped_one_comes_back(user, trained):
    shipped = user.session.frame.answer.quantities
    frame = user.through_dialog("open", trained / "model.safetensors")
    assert frame.answer.quantities == argent.load(trained).encode(frame.design.shape).quantities
    assert user.window.models.currentText() == "short/model.safetensors"
    user.window.commands["card"].trigger()
    assert "--cases 12" in user.window.findChild(QTextEdit).toPlainText()
    user.choose(user.window.models, "cavity")
    assert user.wait().answer.quantities == shipped


def test_the_controls_are_built_from_the_checkpoints_own_problem(user, model, tmp_path):
    (reynolds,) = model.problem.inputs
    problem = replace(model.problem, inputs=(replace(reynolds, default=250.0),))
    replace(model.checkpoint, problem=problem).save(tmp_path / "other.safetensors")
    assert user.drop(tmp_path / "other.safetensors").answer.inputs == {"Re": 250}
    assert user.setup.inputs["Re"].box.value() == 250
    assert user.example("Square").design.name == "Square"


def test_a_data_sets_cases_are_listed_worst_first_and_open_with_their_reference(user, data_set):
    user.drop(data_set)
    rows, table = user.cases.rows.cases, user.cases.table
    errors = [row.errors.mean() for row in rows]
    assert len(errors) == 3
    assert errors == sorted(errors, reverse=True)
    cell = table.visualRect(table.model().index(0, 0))
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    frame = user.wait()
    assert frame.design.inputs == rows[0].inputs
    assert frame.errors["u"]["relative_l2"] == pytest.approx(rows[0].errors[0], rel=0.3)
    assert "error" in frame.panels


def test_exports_hold_what_the_window_shows(user, tmp_path):
    user.example("Triangle")
    user.choose(user.setup.resolution, 128)
    user.press("verify")
    frame = user.wait()
    for name in ("view1.5", "a.csv", "a.vtu", "a.h5", "a.dxf"):
        user.through_dialog("export", tmp_path / name)
    assert {path.name for path in tmp_path.iterdir()} == {
        "view1.5.png",
        "a.csv",
        "a.vtu",
        "a.h5",
        "a.dxf",
    }
    table = np.genfromtxt(tmp_path / "a.csv", delimiter=",", names=True)
    for column, answer in (("u", frame.answer), ("u_reference", frame.truth)):
        np.testing.assert_allclose(table[column], answer.at(frame.grid).fields["u"], atol=1e-6)
    np.testing.assert_allclose(table["u_error"], table["u"] - table["u_reference"], atol=1e-6)
    pixels = imread(tmp_path / "view1.5.png")[..., :3].reshape(-1, 3) * 255
    assert (np.abs(pixels - user.colour((0.52, -0.88))).max(axis=1) < 9).sum() > 10_000


def test_an_export_that_cannot_be_written_says_so(user, tmp_path):
    (tmp_path / "file").touch()
    user.session.export(tmp_path / "file" / "a.csv")
    user.wait()
    assert str(tmp_path / "file") in user.complaint
