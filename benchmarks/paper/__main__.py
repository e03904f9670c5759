"""Run one of the paper's studies, and write its table, and any figure, into a folder."""

import argparse
import sys
from pathlib import Path

from argent.errors import ArgentError
from benchmarks.paper import figures, tables
from benchmarks.paper.bench import Bench

STUDIES = {
    name: study
    for module in (tables, figures)
    for name, study in vars(module).items()
    if name.rstrip("0123456789") in ("table", "figure") and name[-1].isdigit()
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.paper", description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--out", type=Path, required=True, help="studies share what is in it")
    parser.add_argument("--data", type=Path, nargs="+", default=[], help="or else it is generated")
    parser.add_argument("--steps", type=int, help="for each model: 2000, or 100000 with --full")
    parser.add_argument("--full", action="store_true", help="the paper's networks and batches")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    steps = options.steps or (100_000 if options.full else 2000)
    bench = Bench(options.out, steps, options.full, options.device, options.data)
    study = STUDIES[options.study]
    size = "the paper's size" if options.full else "reduced size"
    try:
        text = f"{study.__doc__} Each model had {steps:,} steps, at {size}.\n\n{study(bench)}\n"
    except ArgentError as error:
        sys.exit(str(error))
    (options.out / f"{options.study}.md").write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
