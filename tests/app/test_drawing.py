"""Drawing and editing in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from argent.geometry.sketch import extent

CLOSE = 0.006  # about a pixel


def test_dragging_a_point_previews_then_refines_and_is_one_undo_step(user):
    before = user.example("Square")
    user.hold((0, -1), (0.1, -0.9), (0.2, -0.8))
    assert user.wait().preview
    user.let_go((0.2, -0.8))
    frame = user.wait()
    assert not frame.preview
    assert user.nodes[0][1] == pytest.approx((0.2, -0.8), abs=CLOSE)
    assert frame.answer.quantities != before.answer.quantities
    user.keys("Ctrl+Z")
    assert user.wait().answer.quantities == pytest.approx(before.answer.quantities)
    user.keys("Ctrl+Shift+Z")
    assert user.wait().design is frame.design


def test_a_drag_that_crosses_the_walls_is_refused_and_escape_cancels(user):
    before = user.example("Square").design
    user.hold((0, -1), (0.3, -0.7), (1.2, -0.5))
    assert "crosses itself" in user.complaint
    assert user.nodes[0][1] == pytest.approx((0.3, -0.7), abs=CLOSE)
    user.keys("Esc")
    user.let_go((1.2, -0.5))
    assert user.wait().design is before


def test_the_lid_cannot_be_moved(user):
    before = user.example("Square").design
    user.drag((1, 0), (1.1, -0.1))
    assert "fixed" in user.complaint
    assert user.session.design is before


@pytest.mark.parametrize("direction", [1, -1])
def test_a_polygon_is_drawn_from_either_end_and_snaps(user, direction):
    user.press(user.setup.snap)
    user.press("polygon")
    for point in [(0.11, -0.61), (0.49, -0.99), (1.09, -0.71)][::direction]:
        user.click(point)
    user.click((0.7, -0.2))
    user.keys("Backspace", "Return")
    assert user.nodes == [[(0, 0), (0.1, -0.6), (0.5, -1.0), (1.1, -0.7), (1, 0)]]
    assert user.window.commands["select"].isChecked()
    user.keys("Ctrl+Z")
    assert user.wait().design.name == "Pocket"


def test_a_spline_is_smooth_but_for_shift_clicks(user):
    user.keys("S")
    user.click((0, -0.6))
    user.click((0.5, -1), Qt.KeyboardModifier.ShiftModifier)
    user.double_click((1, -0.6))
    design = user.wait().design
    assert [node.smooth for node in design.sketch.loops[0]] == [False, True, False, True, False]
    assert len(design.shape.rings[0]) > 20


def test_escape_or_undo_abandons_a_drawing(user):
    before = user.session.design
    for key in ("Esc", "Ctrl+Z"):
        user.keys("P")
        user.click((0.2, -0.7))
        assert user.session.design is not before
        user.keys(key)
        assert user.wait().design is before
        assert user.window.commands["select"].isChecked()


def test_points_are_added_rounded_and_deleted(user):
    user.example("Square")
    user.double_click((0.4, -1))
    assert user.nodes[0][2] == pytest.approx((0.4, -1), abs=CLOSE)
    user.double_click((1, -1))
    assert user.session.design.sketch.loops[0][3].smooth
    user.keys("Del")
    assert len(user.nodes[0]) == 4
    for point in ((0.4, -1), (0, -1)):
        user.click(point)
        user.keys("Del")
    assert len(user.nodes[0]) == 3
    assert "needs three points" in user.complaint


def test_obstacles_are_placed_moved_typed_and_deleted(user):
    user.example("Square")
    user.keys("C")
    user.drag((0.3, -0.5), (0.4, -0.5))
    user.keys("B")
    user.click((0.3, -0.6))
    assert "overlap" in user.complaint
    user.click((0.7, -0.7))
    user.keys("O")
    for point in ((0.1, -0.9), (0.3, -0.9), (0.2, -0.75), (0.1, -0.9)):
        user.click(point)
    assert [len(loop) for loop in user.nodes] == [4, 8, 4, 3]

    user.drag((0.3, -0.5), (0.5, -0.3))
    (x, y), size = extent(user.session.design.sketch.loops[1])
    assert (x, y, size) == pytest.approx((0.5, -0.3, 0.2), abs=2 * CLOSE)
    assert np.isnan(user.wait().answer.at([(0.5, -0.3)]).fields["u"])
    user.setup.tabs.setCurrentWidget(user.setup.points)
    user.type(user.setup.points.boxes[2], "0,25")
    assert extent(user.session.design.sketch.loops[1])[1] == pytest.approx(0.25)
    user.click((0.5, -0.3))
    user.keys("Del")
    assert [len(loop) for loop in user.nodes] == [4, 4, 3]


@pytest.mark.parametrize(
    ("text", "y", "complaint"),
    [
        ("-1.234567", -1.234567, ""),
        ("-0,5", -0.5, ""),
        ("nan", -1, "not a number"),
        ("2", -1, "lid"),
    ],
)
def test_coordinates_can_be_typed(user, text, y, complaint):
    user.example("Triangle")
    user.setup.tabs.setCurrentWidget(user.setup.points)
    table = user.setup.points.table
    table.edit(table.model().index(1, 1))
    user.type(table.findChild(QLineEdit), text)
    user.qtbot.wait(20)
    assert user.nodes[0][1] == (0.5, y)
    assert complaint in user.complaint


def test_the_family_sliders_make_the_papers_shapes(user):
    user.setup.tabs.setCurrentWidget(user.setup.family)
    dials = user.setup.family.dials
    user.type(dials["D"].box, "1.5")
    QTest.keyClick(dials["dL"].slider, Qt.Key.Key_PageUp)
    assert user.nodes == [[(0, 0), (0.1, -1.5), (1, -1.5), (1, 0)]]
    assert user.canvas.rect().contains(user.canvas.pixel_of((1, -1.5)).toPoint())


def test_a_drawing_stays_when_another_tool_is_chosen_but_not_when_its_points_are_taken_back(user):
    user.keys("P")
    user.click((0.5, -0.9))
    user.press("obstacle")
    for point in ((0.4, -0.2), (0.6, -0.2), (0.5, -0.4)):
        user.click(point)
    assert [len(loop) for loop in user.nodes] == [3, 3]
    user.keys("Backspace")
    assert [len(loop) for loop in user.nodes] == [3]


def test_undo_works_from_a_number_box_and_the_view_keeps_the_shape_in_sight(user):
    user.type(user.setup.inputs["Re"].box, "900")
    user.keys("Ctrl+Z")
    assert user.session.design.inputs == {"Re": 400}
    user.drag((0.5, -1.1), (0.5, -1.5))
    assert user.canvas.rect().contains(user.canvas.pixel_of((0.5, -1.5)).toPoint())
