"""The bracket reader and solver against SimJEB's published maxima.

FOLDER holds the designs as ID.stl at any depth, and TABLE has a row for each, with `id` and
`max_{ver,hor,dia,tor}_magdisp`. The linear solve needs TetGen: pip install tetgen. With --data,
the quadratic solutions are those that a data set of these designs holds.
"""

import argparse
import csv
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from argent.arrays import Floats
from argent.card import table
from argent.data.dataset import DataSet
from argent.data.solution import Solution
from argent.errors import ArgentError
from argent.geometry.solid import Solid
from argent.problems.bracket import PROBLEM, meshing, shapes, solver
from argent.problems.bracket.stress import superposed

LOADS = {"ver": "vertical", "hor": "horizontal", "dia": "diagonal", "tor": "torsion"}
POISSON = 0.342


def maxima(solution: Solution) -> Floats:
    """SimJEB gives its loads in each file's axes, whatever the part's pose."""
    cases = (PROBLEM.checked_inputs({"load": name}) for name in LOADS.values())
    moves = (superposed(solution.values, case)[0] for case in cases)
    return np.array([np.linalg.norm(move, axis=1).max() for move in moves])


def linear(solid: Solid) -> Solution:
    """On SimJEB's own surface triangles, filled with cells of about their size."""
    import tetgen

    surface = tetgen.TetGen(solid.surface.vertices, solid.surface.faces.astype(np.int32))
    with TemporaryDirectory() as scratch, chdir(scratch):  # it dumps a surface that it refuses
        points, cells = surface.tetrahedralize(switches="pYq1.2a2Q")[:2]
    cells = cells[solid.surface.encloses(points[cells].mean(axis=1))]  # it fills hollows too
    used, cells = np.unique(cells, return_inverse=True)
    points, cells = points[used], cells.reshape(-1, 4)
    return solver.unit_loads(meshing.make_mesh(solid, points, cells), POISSON, order=1)


def quadratic(solid: Solid, refinement: float = 1.0) -> Solution:
    (solution,) = solver.solve(solid, [{"nu": POISSON}], refinement=refinement)
    assert isinstance(solution, Solution)
    return solution


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth design")
    solvers = {
        "linear": linear,
        "quadratic": quadratic,
        "fine": lambda solid: quadratic(solid, 1.4),
    }
    parser.add_argument("--solve", nargs="*", choices=solvers, default=["linear", "quadratic"])
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    data = DataSet(options.data) if options.data else None
    stored = {name.partition(" ")[2]: row for row, name in enumerate(data.names)} if data else {}
    with options.table.open(newline="") as file:
        designs = list(csv.DictReader(file))[:: options.every]

    read, ratios = 0, {name: list[Floats]() for name in options.solve}
    for design in designs:
        (path,) = options.folder.rglob(f"{design['id']}.stl")
        published = np.array([float(design[f"max_{load}_magdisp"]) for load in LOADS])
        try:
            solid = shapes.read(str(path))
        except ArgentError as error:
            print(str(error)[:160], flush=True)
            continue
        read += 1
        for name in options.solve:
            started = time.process_time()
            try:
                if data and name == "quadratic" and design["id"] in stored:
                    solution = data.case(stored[design["id"]]).solution
                else:
                    solution = solvers[name](solid)
                ratios[name].append(maxima(solution) / published)
            except (ArgentError, RuntimeError) as error:  # TetGen raises the latter
                print(design["id"], name, "failed:", error, flush=True)
            else:
                seconds = time.process_time() - started
                print(design["id"], name, ratios[name][-1].round(3), f"{seconds:.0f} s", flush=True)
    print(f"\nInterfaces found in {read} of {len(designs)} designs.\n")
    rows = [
        (
            name,
            str(len(found)),
            *(f"{q:.3f}" for q in np.quantile(found, (0.05, 0.5, 0.95))),
            str(close),
        )
        for name, found in ratios.items()
        if found
        for close in [(np.abs(np.subtract(found, 1)) < 0.1).all(axis=1).sum()]
    ]
    print(table(("Over SimJEB's", "Designs", "5%", "Median", "95%", "All four within 10%"), rows))


if __name__ == "__main__":
    main()
