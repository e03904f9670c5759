import numpy as np
import pytest

from argent.errors import SolverError
from argent.metrics import errors_between
from argent.problems.cavity import lid, results, shapes, solver
from benchmarks import published

SQUARE = shapes.read("cavity:1,0,0")


@pytest.fixture(scope="module")
def square():
    numbers = (100, 400, 1000)
    return dict(zip(numbers, solver.solve(SQUARE, [{"Re": n} for n in numbers]), strict=True))


@pytest.fixture(scope="module")
def pocket():
    shape = shapes.from_sketch(shapes.EXAMPLES["Pocket"])
    return shape, next(solver.solve(shape, [{"Re": 300}]))


def test_extrema_are_within_half_a_percent_of_botella_and_peyret(square):
    assert published.extrema(square[1000]) == pytest.approx(published.EXTREMA, rel=0.005)


# Ghia's own grid error is near 0.01.
@pytest.mark.parametrize(("reynolds", "gap"), [(100, 0.012), (400, 0.012), (1000, 0.003)])
def test_centre_lines_match_the_published_ones(square, reynolds, gap):
    assert published.largest_gap(square[reynolds], reynolds) < gap


def test_the_vortex_is_where_botella_and_peyret_find_it(square):
    assert results.vortex_centre(SQUARE, square[1000]) == pytest.approx(published.VORTEX, abs=1e-3)


def test_lid_drag_integrates_the_shear():
    def flow(points):  # ∂u/∂y is 3x at the lid
        x, y = points.T
        return (x * np.exp(3 * y))[:, None]

    assert results.lid_drag(SQUARE, flow) == pytest.approx(1.5, rel=1e-3)


def test_walls_and_obstacles_hold_the_flow_and_the_lid_drives_it(pocket):
    shape, solution = pocket
    points, segments = shape.along(np.linspace(0, 1, 500, endpoint=False))
    expected = np.where(np.isin(segments, shape.regions["lid"]), lid.speed(points[:, 0]), 0)
    np.testing.assert_allclose(solution(points)[:, :2].T, [expected, 0 * expected], atol=2e-4)


def test_no_fluid_is_lost_past_an_obstacle(pocket):
    shape, solution = pocket
    points = np.column_stack([np.full(20_000, 0.3), np.linspace(-1.2, 0, 20_000)])
    u = solution(points[shape.contains(points)])[:, 0]
    assert abs(u.sum()) < 2e-3 * np.abs(u).sum()


def test_pressure_has_zero_mean_over_the_area(pocket):
    shape, solution = pocket
    pressure = solution(shape.sample(200_000, np.random.default_rng(0)))[:, 2]
    assert abs(pressure.mean()) < 0.01 * pressure.std()


def test_a_finer_mesh_changes_little(pocket):
    shape, solution = pocket
    (fine,) = solver.solve(shape, [{"Re": 300}], refinement=1.6)
    points = shape.sample(20_000, np.random.default_rng(0))
    assert (errors_between(solution(points), fine(points)).relative_l2 < (1e-3, 2e-3, 5e-3)).all()


def test_a_case_that_does_not_converge_is_an_error_and_not_a_field(monkeypatch):
    monkeypatch.setattr(solver.Flow, "_newton", lambda self, reynolds, tolerance: reynolds < 250)
    (outcome,) = solver.solve(SQUARE, [{"Re": 900}])
    assert isinstance(outcome, SolverError)
    assert "no steady flow was found beyond Re 2" in str(outcome)
