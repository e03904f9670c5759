"""Which shapes and inputs a data set holds. Each follows from the seed and its own number alone."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from argent import problems
from argent.arrays import Inputs
from argent.errors import InputError
from argent.geometry.shape import Shape
from argent.problems.description import Problem


@dataclass(frozen=True)
class Recipe:
    """What `generate` was asked for."""

    problem: str
    cases: int
    seed: int = 0
    family: str | None = None
    geometries: str | None = None

    def command(self) -> str:
        """The command that makes the data set again, without the paths of whoever ran it."""
        source = (
            f" --family {self.family}"
            if self.family
            else " --geometries DIR" * bool(self.geometries)
        )
        options = f"--cases {self.cases} --seed {self.seed}{source}"
        return f"python -m trainer generate {self.problem} {options} --out DATA.h5"


@dataclass(frozen=True)
class Design:
    """One shape, and the inputs at which it is solved."""

    number: int
    family: str
    split: str
    shape: Shape
    inputs: list[Inputs]


class Designs:
    """The designs of a recipe, made on demand."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        definition = problems.definition(recipe.problem)
        if recipe.problem not in problems.trainable():
            raise InputError(f"{recipe.problem} has a solver, but no features to train on.")
        self.problem = definition.PROBLEM
        self.families = problems.shapes(recipe.problem).FAMILIES
        if recipe.family is not None and recipe.family not in self.families:
            known = ", ".join(self.families)
            raise InputError(f"{recipe.problem} has no family {recipe.family!r}. It has: {known}.")
        if recipe.family and recipe.geometries:
            raise InputError("give either --family or --geometries, not both.")
        found = _read_folder(recipe.problem, Path(recipe.geometries)) if recipe.geometries else {}
        self.files = [shape for _, shape in found.values()]
        self.notes = [f"{name}: {note}" for name, shape in found.values() for note in shape.notes]
        #: Changes when the folder's shapes do, so that a resumed run cannot mix two sets.
        self.fingerprint = hashlib.sha256(b"".join(found)).hexdigest()[:12] if found else None
        if recipe.cases < len(self.files):
            raise InputError(f"{len(self.files)} shapes need --cases {len(self.files)} or more.")
        self.per_shape = definition.CASES_PER_SHAPE
        self.count = len(self.files) or -(-recipe.cases // self.per_shape)

    def case_count(self, number: int) -> int:
        if self.files:
            return len(range(number, self.recipe.cases, self.count))
        return min(self.per_shape, self.recipe.cases - number * self.per_shape)

    def __getitem__(self, number: int) -> Design:
        rng = np.random.default_rng([self.recipe.seed, number])
        if self.files:
            family, shape = "files", self.files[number]
        else:
            shares = [share for _, share in self.families.values()]
            chosen = str(rng.choice(list(self.families), p=shares))
            family = self.recipe.family or chosen
            shape = self.families[family][0](rng)
        # Eight shapes in ten train. The others come early, so that a small set has every split.
        split = {1: "validation", 2: "test"}.get(number % 10, "train")
        inputs = _spread(self.problem, self.case_count(number), rng)
        return Design(number, family, split, shape, inputs)


def _spread(problem: Problem, count: int, rng: np.random.Generator) -> list[Inputs]:
    """A Latin hypercube over the usual ranges, in rising order of the first input."""
    cases: list[Inputs] = [{} for _ in range(count)]
    for index, item in enumerate(problem.inputs):
        strata = rng.permutation(count) if index else np.arange(count)
        for case, stratum in zip(cases, strata, strict=True):
            fraction = (stratum + rng.random(item.size)) / count
            case[item.name] = item.checked(np.interp(fraction, (0, 1), item.usual))
    return cases


def _read_folder(problem: str, folder: Path) -> dict[bytes, tuple[str, Shape]]:
    """Every shape in a folder, once: a copy under another name must not reach another split."""
    code = problems.shapes(problem)
    files = sorted(path for path in folder.iterdir() if path.suffix.lower() in code.SUFFIXES)
    if not files:
        raise InputError(f"{folder} holds no {', '.join(code.SUFFIXES)} file.")
    shapes: dict[bytes, tuple[str, Shape]] = {}
    for path in files:
        shape = code.read(str(path))
        vertices = shape.to_arrays()["vertices"].round(5) + 0.0
        shapes.setdefault(hashlib.sha256(vertices.tobytes()).digest(), (path.name, shape))
    return shapes
