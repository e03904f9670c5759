"""Tables that do not list one point to a row: both surfaces side by side, or three coordinates."""

import re

import numpy as np

from argent.arrays import Complexes, Integers
from argent.errors import InputError
from argent.point_table import number, rows_in

_UNIT = re.compile(r"(?<=\d) ?(?:mm|cm|in|%)(?![a-z])")
_GLUED = re.compile(r"(?<=\d)(?=-\d*\.\d)")  # a fixed-width minus sign that filled its gap


def tidied(line: str) -> str:
    """Without units after its numbers, and with Fortran's habits undone."""
    return _GLUED.sub(" ", _UNIT.sub("", re.sub(r"(?<=\d)[dD](?=[-+]?\d)", "e", line)))


def points_in(lines: list[str], headed: bool, limit: int) -> tuple[Complexes, Integers]:
    """The points, and the number of each one's line. A header that names x and y once decides."""
    sample = next(line for line in reversed(lines) if line)
    if ";" in sample:
        marks = ";"
    elif "." not in sample and " " in sample.strip():  # any commas are decimal ones
        marks = r"\s+"
    else:
        marks = r"[\s,|]+"
    width = sum(number(cell.strip(" \"'")) is not None for cell in re.split(marks, sample))
    if headed or width not in (3, 4):
        table, numbers = rows_in(lines, ("x", "y"), limit)
        return table @ (1, 1j), numbers
    table, numbers = rows_in(lines, "abcd"[:width], limit, range(width))
    steps = np.diff(table, axis=0)
    varied = table[:, steps.any(axis=0) & ~(steps == 1).all(axis=0)].T  # nor a row's number
    ranges = np.ptp(varied, axis=1)
    if len(varied) == 2:
        return varied[0] + 1j * varied[1], numbers
    if len(varied) in (3, 4) and abs(np.sign(np.diff(varied[0])).mean()) > 0.8:
        other_x = varied[2] if len(varied) == 4 else varied[0]
        if ranges[[1, -1]].max() < 0.5 * np.ptp(other_x):
            sides = (varied[0] + 1j * varied[1])[::-1], other_x + 1j * varied[-1]
            return np.concatenate(sides), np.append(numbers[::-1], numbers)
    raise InputError(
        f"line {numbers[0]} has {width} numbers, which are neither a point's coordinates nor both "
        "surfaces at one station. Name the columns x and y, in a line above them."
    )
