"""The time from no data to a cavity model, by the trainer's own commands, and its error."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from argent.card import table
from benchmarks.commands import mean_errors, trainer


def minutes_of(*words: object) -> float:
    started = time.perf_counter()
    trainer(*words)
    return (time.perf_counter() - started) / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--minutes", type=float, default=1.0, help="of training")
    parser.add_argument("--data", type=Path, help="in place of generating it")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        data, run, solving = options.data or Path(folder, "data.h5"), Path(folder, "run"), 0.0
        if not options.data:
            family = "--family", "paper", "--cases", options.cases
            solving = minutes_of("generate", "cavity", *family, "--out", data)
        fitting = minutes_of("fit", data, "--out", run, "--minutes", options.minutes)
        errors = mean_errors(run, data)
    times = (f"{minutes:.1f} min" for minutes in (solving, fitting, solving + fitting))
    row = (*times, *(f"{error:.2%}" for error in errors.values()))
    print(table(("generate", "fit", "Both", *errors), [row]))


if __name__ == "__main__":
    main()
