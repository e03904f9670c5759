import pytest

from argent.data.solution import Solution
from argent.errors import Cancelled, SolverError
from argent.problems.cavity import shapes
from argent.solver_process import SolverProcess

SHAPE, CASES = shapes.read("cavity:0.5,0.3,0.3").to_arrays(), [{"Re": 100.0}]


def test_a_crash_is_a_failed_case_and_the_next_one_is_solved():
    with SolverProcess("cavity") as solver:
        (crashed,) = solver.solve(SHAPE, CASES, lambda *_: solver._child.kill())
        assert isinstance(crashed, SolverError)
        assert "crashed" in str(crashed)
        assert isinstance(solver.solve(SHAPE, CASES)[0], Solution)


def test_cancelling_ends_the_child():
    children = []

    def cancel(*_):
        children.append(solver._child._process)
        solver.cancel()

    with SolverProcess("cavity") as solver, pytest.raises(Cancelled):
        solver.solve(SHAPE, CASES, cancel)
    assert children[0].poll() is not None


def test_a_solve_that_outlasts_its_limit_fails():
    with SolverProcess("cavity") as solver:
        assert "ran out of time" in str(solver.solve(SHAPE, CASES, time_limit=0.01)[0])


def test_an_interrupted_solve_does_not_answer_the_next_one():
    def interrupt(*_):
        raise KeyboardInterrupt

    deeper = shapes.read("cavity:0.8,0.3,0.3").to_arrays()
    with SolverProcess("cavity") as solver:
        with pytest.raises(KeyboardInterrupt):
            solver.solve(SHAPE, CASES, interrupt)
        (solution,) = solver.solve(deeper, CASES)
    assert solution.points[:, 1].min() == pytest.approx(-0.8)
