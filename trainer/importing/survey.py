"""What an import found: its cases, their ranges, their outliers and their faults."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from argent.arrays import Floats, Inputs
from argent.card import table
from argent.data.case import SPLITS
from argent.errors import InputError
from argent.problems.description import Input, Problem, Variable
from trainer.importing.source import Entry, Reading

#: By how many times the span of the usual cases a value must lie beyond it, to be an outlier and
#: to be a fault, such as a run that diverged. The usual cases are the middle 80%.
_ODD, _WILD = 3.0, 300.0


@dataclass
class Record:
    """The little that stays in memory of a case."""

    name: str
    file: Path
    split: str
    inputs: Inputs
    nodes: int
    bounds: Floats
    #: Each target's least and greatest value, mean and variance, (4, target).
    statistics: Floats
    fingerprint: Floats
    shape_id: int = 0

    @classmethod
    def of(cls, name: str, entry: Entry, found: Reading, fingerprint: Floats) -> "Record":
        values = found.solution.values.astype(float).clip(-1e100, 1e100)
        statistics = np.array([f(values, axis=0) for f in (np.min, np.max, np.mean, np.var)])
        known = found.inputs, len(values), found.shape.bounds, statistics, fingerprint
        return cls(name, entry.file, entry.split or "", *known)


@dataclass
class Survey:
    problem: Problem
    records: list[Record]
    faults: list[tuple[Path, str]]

    def drop_wild(self) -> list[str]:
        """Make faults of the cases that would swamp all the others, and give their names."""
        wild = {record.name: (record.file, why) for record, why in self._beyond(_WILD, False)}
        self.faults += wild.values()
        self.records = [record for record in self.records if record.name not in wild]
        return list(wild)

    def _beyond(self, factor: float, inputs_too: bool = True) -> Iterator[tuple[Record, str]]:
        if len(records := self.records) < 5:
            return
        ranges = {
            name: np.array([record.statistics[:2, index] for record in records])
            for index, name in enumerate(self.problem.targets)
        }
        for index, axis in enumerate(self.problem.axes):
            ranges[f"the shape's {axis}"] = np.array([r.bounds[:, index] for r in records])
        for item in (item for item in self.problem.inputs if inputs_too and not item.options):
            ranges[item.name] = np.array([[np.mean(r.inputs[item.name])] * 2 for r in records])
        for name, ends in ranges.items():
            low = np.quantile(ends[:, 0], 0.1, method="higher")
            high = np.quantile(ends[:, 1], 0.9, method="lower")
            reach = factor * ((high - low) or abs(high) or np.inf)
            for record, (least, most) in zip(records, ends, strict=True):
                if least < low - reach or most > high + reach:
                    value = most if most > high + reach else least
                    usual = f"most cases lie within {low:.4g} to {high:.4g}"
                    yield record, f"{name} reaches {value:.4g}, where {usual}."

    def completed(self) -> Problem:
        """The draft, with the ranges of the cases that are not for testing."""
        assert self.problem.origin
        records = [record for record in self.records if record.split != "test"] or self.records
        least, most, means, variances = np.stack([r.statistics for r in records], axis=1)
        spreads = np.sqrt(variances.mean(axis=0) + means.var(axis=0))
        spans = zip(self.problem.targets, np.ptp([*least, *most], axis=0), strict=True)
        if flat := [name for name, span in spans if not span]:
            raise InputError(
                f"{', '.join(flat)} has one value everywhere. Choose the others with --field."
            )
        bounds = np.concatenate([record.bounds for record in records])
        low, high = (tuple(corner.tolist()) for corner in (bounds.min(axis=0), bounds.max(axis=0)))
        columns = least.min(axis=0), most.max(axis=0), means.mean(axis=0), spreads
        return replace(
            self.problem,
            inputs=tuple(
                _ranged(i, [r.inputs[i.name] for r in records]) for i in self.problem.inputs
            ),
            fields=tuple(map(_scaled, self.problem.fields, *(c.tolist() for c in columns))),
            origin=replace(
                self.problem.origin, low=low, high=high, spreads=tuple(spreads.tolist())
            ),
        )

    def digest(self) -> str:
        """Changes with the cases, so that a run cannot be resumed on others."""
        parts = (r.split.encode() + r.statistics.tobytes() for r in self.records)
        return hashlib.sha256(b"".join(parts)).hexdigest()[:12]

    def summary(self, notes: Sequence[str]) -> str:
        odd = [f"{record.file}: {why}" for record, why in self._beyond(_ODD)]
        lists = {
            "Notes": list(dict.fromkeys(notes)),
            "Outliers, which are kept unless you name them with --exclude": odd,
            "Faulty cases": sorted(f"{path}: {why}" for path, why in self.faults),
        }
        sections = [f"{title}:\n- " + "\n- ".join(lines) for title, lines in lists.items() if lines]
        return "\n\n".join([*(self._figures() if self.records else []), *sections]) + "\n"

    def _figures(self) -> list[str]:
        problem, records = self.problem, self.records
        counts, nodes = Counter(r.split for r in records), [r.nodes for r in records]
        units = {item.name: item.unit for item in problem.fields if problem.origin}

        def row(kind: str, name: str, unit: str, values: Sequence[object]) -> list[str]:
            ends = np.asarray(values, dtype=float)
            return [kind, name, unit, f"{ends.min():.5g}", f"{ends.max():.5g}"]

        rows = [
            row("Coordinate", axis, problem.length_unit, [r.bounds[:, n] for r in records])
            for n, axis in enumerate(problem.axes)
        ]
        rows += [
            ["Input", item.name, "", item.options[0], item.options[-1]]
            if item.options
            else row("Input", item.name, item.unit, [r.inputs[item.name] for r in records])
            for item in problem.inputs
        ]
        rows += [
            row("Field", name, units.get(name, ""), [r.statistics[:2, n] for r in records])
            for n, name in enumerate(problem.targets)
        ]
        return [
            f"{problem.name}: {len(records):,} cases in {problem.dimension}-D, of "
            f"{len({r.shape_id for r in records}):,} shapes, with {min(nodes):,} to {max(nodes):,} "
            f"nodes each. {', '.join(f'{counts[split]:,} {split}' for split in SPLITS)}.",
            table(("", "Name", "Unit", "From", "To"), rows),
        ]


def _ranged(item: Input, values: Sequence[object]) -> Input:
    numbers = np.sort(np.asarray(values, dtype=float))
    low, middle, high = numbers[[0, len(numbers) // 2, -1]].tolist()
    if item.options:
        return replace(item, default=middle)
    if low == high:
        reach = abs(low) or 1.0
        return replace(
            item, default=low, usual=(low - reach / 2, low + reach / 2), effect="untrained"
        )
    digits = 1 - int(np.floor(np.log10(high - low)))
    allowed = (low - 1000 * (high - low) if low < 0 else 0.0, high + 1000 * (high - low))
    default = min(max(round(middle, digits), low), high)
    return replace(item, default=default, usual=(low, high), allowed=allowed)


def _scaled(field: Variable, least: float, most: float, mean: float, spread: float) -> Variable:
    """A field of both signs gets colours that part at zero, and any other its own range."""
    signed = min(-least, most) > 0.05 * (most - least)
    digits = 2 - int(np.floor(np.log10(spread)))
    return replace(field, signed=signed, ranged=not signed, mean=round(mean, digits) + 0.0)
