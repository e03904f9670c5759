"""Race ArGEnT against its peers on a data set of cavities or of brackets.

    python -m venv PEERS && PEERS/bin/pip install -r benchmarks/race/requirements.txt
    PEERS/bin/python -m benchmarks.race --data DATA.h5 --out FOLDER [--minutes 2] [--cores 1]

All run in that one environment, one after the other. It needs Linux or macOS.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from argent import terminal
from argent.data.dataset import DataSet
from argent.errors import InputError
from benchmarks.race import report
from benchmarks.race.lap import race
from benchmarks.race.line_up import LINE_UP


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.race", None, __doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--minutes", type=float, default=2.0, help="of training, for each entrant")
    parser.add_argument("--cores", type=int, default=1)
    options = parser.parse_args()
    try:
        with DataSet(options.data) as data:
            problem = data.problem
            if problem.name not in LINE_UP or len(set(data.splits)) < 3:
                raise InputError(f"the race takes all three splits of: {', '.join(LINE_UP)}.")
    except InputError as error:
        sys.exit(str(error))
    results = {}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for entrant in LINE_UP[problem.name]:
            terminal.say(entrant.name)
            task = pool.submit(race, entrant, options.data, 60 * options.minutes, options.cores)
            results[entrant] = task.result()
    options.out.mkdir(parents=True, exist_ok=True)
    text = report.text(problem, results)
    (options.out / f"{problem.name}.md").write_text(text, encoding="utf-8")
    report.figure(problem, results).savefig(options.out / f"{problem.name}.png", dpi=100)
    print(text)


if __name__ == "__main__":
    main()
