"""Fine-tune the shipped cavity model on 20 shapes of a family that it never saw.

    python -m benchmarks.fine_tuning FAMILY FOLDER CAVITY.h5 [OPTIONS OF FIT]

CAVITY.h5 is the data set in the model's card. Only the measuring reads it, and FOLDER's test
shapes.
"""

import argparse
from pathlib import Path

import numpy as np

from argent.arrays import Floats
from argent.card import percent, table
from benchmarks.commands import mean_errors, trainer

_SHAPES = {"train": 20, "test": 40}


def tray(rng: np.random.Generator) -> Floats:
    """Sloping ends and a rippled floor, 0.10 to 0.20 deep. No training shape is under 0.24."""
    depth, ripple, waves = rng.uniform(0.1, 0.2), rng.uniform(0, 0.4), rng.integers(2, 5)
    left, right = rng.uniform(0, 0.15, 2)
    along = np.linspace(0, 1, 49)
    x = left + (1 - left - right) * along
    y = -depth * (1 - ripple * np.sin(np.pi * waves * along) ** 2)
    return np.vstack([[0, 0], np.column_stack([x, y]), [1, 0]])


def chamber(rng: np.random.Generator) -> Floats:
    """A short neck over a room that reaches 0.8 to 1.2 past the lid. Training stops at 0.7."""
    neck, height = rng.uniform(0.1, 0.3), rng.uniform(0.6, 1.0)
    left, right = rng.uniform(0.8, 1.2, 2)
    x = [0, 0, -left, -left, 1 + right, 1 + right, 1, 1]
    floor = -neck - height
    return np.column_stack([x, [0, -neck, -neck, floor, floor, -neck, -neck, 0]])


def roofed(rng: np.random.Generator) -> Floats:
    """A box whose roof goes on beside the lid, within 2° to 8° of level. Training stops at 15°."""
    depth, (left, right) = rng.uniform(0.7, 1.1), rng.uniform(0.15, 0.4, 2)
    first, second = -np.tan(np.radians(rng.uniform(2, 8, 2))) * (left, right)
    x = [0, -left, -left, 1 + right, 1 + right, 1]
    return np.column_stack([x, [0, first, -depth, -depth, second, 0]])


FAMILIES = {"tray": tray, "chamber": chamber, "roofed": roofed}


def write_shapes(family: str, folder: Path, seed: int, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        points = FAMILIES[family](np.random.default_rng([seed, number]))
        np.savetxt(folder / f"{family}-{seed}-{number}.csv", points, delimiter=",")


def with_mean(errors: dict[str, float]) -> dict[str, float]:
    return errors | {"mean": float(np.mean(list(errors.values())))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("old", type=Path)
    parser.add_argument("options", nargs=argparse.REMAINDER)
    asked = parser.parse_args()
    data = {split: asked.folder / f"{asked.family}-{split}.h5" for split in _SHAPES}
    for seed, (split, count) in enumerate(_SHAPES.items()):
        shapes = data[split].with_suffix("")
        write_shapes(asked.family, shapes / split, seed, count)
        source = "--cases", count, "--seed", seed, "--geometries", shapes
        trainer("generate", "cavity", *source, "--out", data[split], "--resume")
    run = asked.folder / f"{asked.family}-run"
    options = "--init", "cavity", "--overwrite", *asked.options
    print(trainer("fit", data["train"], "--out", run, *options))
    rows = []
    for name, cases in (("new", data["test"]), ("old", asked.old)):
        before, after = (with_mean(mean_errors(model, cases)) for model in ("cavity", run))
        rows += [
            (name, field, percent(error), percent(after[field]), f"{after[field] / error:.2f}")
            for field, error in before.items()
        ]
    print(table(("Test cases", "Field", "Before", "After", "Ratio"), rows))


if __name__ == "__main__":
    main()
