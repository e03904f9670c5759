import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from argent import InputError
from argent.geometry.drawing import Drawing
from argent.geometry.placement import Placement
from argent.problems.cavity import families, features, lid, shapes
from argent.problems.cavity.coarse import solve_coarse
from argent.problems.cavity.fitting import fitted
from argent.problems.cavity.wedge import wedge_flow

seeds = st.integers(0, 10**6).map(np.random.default_rng)


def drawing(rings):
    return Drawing([np.vstack([ring, ring[:1]]) for ring in rings])


def test_cuts_that_meet_leave_a_triangle():
    assert shapes.read("cavity:1.5,0.25,0.5").rings[0].tolist() == [
        [0, 0],
        [0.25, -1.5],
        [0.5, -1.5],
        [1, 0],
    ]
    assert shapes.read("CAVITY:2,1,1").rings[0].tolist() == [[0, 0], [0.5, -1], [1, 0]]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("cavity:1,0", "three numbers"),
        ("cavity:1,x,0", "dL must be a number"),
        ("cavity:nan,0,0", "NaN"),
        ("cavity:-1,0,0", "D must be between"),
    ],
)
def test_bad_parameters_are_named(source, cause):
    with pytest.raises(InputError, match=cause):
        shapes.read(source)


@given(seeds, st.floats(-3, 3), st.floats(-1e3, 1e3), st.floats(-0.15, 0.15), st.booleans())
def test_size_place_tilt_and_direction_are_undone(rng, power, shift, tilt, backwards):
    original = families.drawn(rng)
    size = 10**power
    pose = Placement((shift * size, 2 * size), tilt, 1 / size)
    rings = [np.roll(pose.undo(r), 2, axis=0)[:: -1 if backwards else 1] for r in original.rings]
    found = fitted(drawing(rings))
    assert found.polygon.hausdorff_distance(original.polygon) < 1e-3
    assert found.placement.scale == pytest.approx(1 / size, rel=1e-6)
    assert "became the lid" in found.notes[0]


def test_a_shape_that_is_in_place_is_left_alone():
    found = fitted(drawing([np.array([[0, 0], [0.5, 0], [1, 0], [1.5, -1], [-0.5, -1]])]))
    assert found.notes == ()
    assert len(found.rings[0]) == 4


def test_a_shape_with_no_straight_edge_has_no_lid():
    angle = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    with pytest.raises(InputError, match="no edge can be the lid"):
        fitted(drawing([np.column_stack([np.cos(angle), np.sin(angle)])]))


@given(seeds)
def test_training_weights_undo_the_crowding(rng):
    shape = families.drawn(rng)
    points, weights = features.training_points(shape, 20_000, rng)
    assert shape.contains(points).all()
    assert weights @ points / len(points) == pytest.approx(
        shape.polygon.centroid.coords[0], abs=0.025
    )


@given(seeds, st.floats(100, 1000))
def test_the_coarse_solve_is_finite_on_any_drawn_shape(rng, reynolds):
    flow = solve_coarse(families.drawn(rng), reynolds)
    assert np.isfinite(flow.stream).all()
    assert np.isfinite(flow.pressure).all()


@given(st.floats(0.3, 2.9), st.sampled_from([-1, 1]))
def test_the_wedge_flow_moves_with_the_lid_and_rests_on_the_wall(angle, side):
    radius, bearing = torch.full((2,), 0.02), torch.tensor([0, angle])
    u, v, p = wedge_flow(radius, bearing, torch.tensor(angle), torch.tensor(side), 100.0)
    np.testing.assert_allclose([u, v], [[lid.speed(0.02), 0], [0, 0]], atol=1e-3)
    assert (p * side > 0).all()
