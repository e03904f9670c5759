"""The time from no data to a cavity model, by the trainer's own commands, and its error."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from argent.card import table


def trainer(*words: object) -> tuple[str, float]:
    """A command's output, and the minutes that it took."""
    command, started = [sys.executable, "-m", "trainer", *map(str, words)], time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return output, (time.perf_counter() - started) / 60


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
            _, solving = trainer("generate", "cavity", *family, "--out", data)
        _, fitting = trainer("fit", data, "--out", run, "--minutes", options.minutes)
        errors = json.loads(trainer("evaluate", run, data, "--json")[0])["errors"]["all"]["targets"]
    times = (f"{minutes:.1f} min" for minutes in (solving, fitting, solving + fitting))
    row = (*times, *(f"{error['mean']:.2%}" for error in errors.values()))
    print(table(("generate", "fit", "Both", *errors), [row]))


if __name__ == "__main__":
    main()
