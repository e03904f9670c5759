"""The points of an airfoil's text file, in Selig's, Lednicer's, OpenVSP's or airfoiltools' form."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from argent.airfoils.columns import points_in, tidied
from argent.arrays import Complexes, Flags, Integers, to_points
from argent.errors import InputError
from argent.point_table import BROKEN_ROW, read_lines

MAX_POINTS, LEAST_POINTS = 20_000, 4
_NUMBER = r"""["'(\[]*[-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eEdD][-+]?\d+)?["')\]]*"""
_DATA = re.compile(rf"[\s,;|]*{_NUMBER}(?:[\s,;|]+{_NUMBER})+[\s,;|]*(?:[#!].*|[a-zA-Z .]*)")
_BROKEN = re.compile(r"""[\s,;|"']*(?:[-+]?\d*[.,．]\d+[\s,;|"']*\S*|nan\b.*)[\s,;|]*""", re.I)
_GAP = re.compile(rf"\s*{_NUMBER}[\s,;]+(?:\.{{3,}}|-{{2,}})\s*")  # as printed tables mark none
_HEADER = re.compile(r"(?=.*\bx\b)(?=.*\b[yz]\b)[^\d]*", re.I)
SURFACE_HEADER = re.compile(r"^(?=.*\bx(?:_?c)?\b)(?=.*\bc_?[pf](?:\b|_))\D*$", re.I)
_POLAR_HEADER = re.compile(r"\D*\bcl\b\D*\bcd\b\D*$", re.I)
_SYMMETRIC = re.compile(r"\s*1\s+sym flag", re.I)
_OTHER_LINE = re.compile(r"\W*(camber|chord|mean) ?line\W*", re.I)
_NEXT_ELEMENT = 999 + 999j  # as MSES parts them


class Listed(NamedTuple):
    points: Complexes
    lines: Integers

    def only(self, chosen: Integers | Flags | slice) -> "Listed":
        return Listed(self.points[chosen], self.lines[chosen])


def several_elements(count: int, where: str) -> InputError:
    return InputError(
        f"this is a multi-element airfoil, with {count} elements{where}. Only a single element can "
        "be predicted. Keep one in the file."
    )


def read_ring(path: Path) -> Complexes:
    """The points once round the section, from anywhere and in either direction."""
    text = list(map(tidied, read_lines(path)))
    points, lines = points_in(*_numbers_alone(text), MAX_POINTS)
    listed = _without_counts(Listed(points, lines))
    if any(map(_SYMMETRIC.match, text[: lines[0]])) and (listed.points.imag >= 0).all():
        listed = Listed(np.append(listed.points, listed.points.conj()), np.tile(listed.lines, 2))
    if len(np.unique(listed.points)) < LEAST_POINTS:
        raise InputError(f"a section needs {LEAST_POINTS} distinct points or more.")
    _check_single(listed)
    _check_strays(listed)
    return _in_order(listed)


def _numbers_alone(text: list[str]) -> tuple[list[str], bool]:
    """Names, flags, labels and prose become blank lines, so that the rest keep their numbers.

    A header that names x and y stays, and the flag tells whether there is one.
    """
    data = [
        n
        for n, line in enumerate(text)
        if any(form.fullmatch(line) for form in (_DATA, _BROKEN, BROKEN_ROW))
    ]
    if not data:
        raise InputError("no row holds the 2 numbers of a point.")
    # A line or two of numbers amid prose are part of that prose.
    prose = np.cumsum([bool(line.strip(' \t,;"')) for line in text])[data] - np.arange(len(data))
    runs = np.split(data, np.flatnonzero(np.diff(prose)) + 1)
    data = np.concatenate([run for run in runs if len(run) > 2] or runs).tolist()
    if any(map(_POLAR_HEADER.match, text[: data[0]])):
        raise InputError("this is a polar, and no shape.")
    if any(map(SURFACE_HEADER.search, text[: data[0]])):
        raise InputError(
            "this is a table of Cp or Cf, and no shape. The app lays it over its plot."
        )
    others = (n for n in range(data[0], len(text)) if _OTHER_LINE.fullmatch(text[n]))
    first, end = data[0], min(next(others, len(text)), data[-1] + 1)
    signed = any(re.search(r"(?<![eE])[-−][\d.,]", line) for line in text[first:end])
    kept = [""] * len(text)
    for n in range(first, end):
        label = not re.search(r"\d[.,]\d", text[n]) and re.search(r"[a-zA-Z]{2}|[xX]", text[n])
        if not (_GAP.fullmatch(text[n]) or (label and not _DATA.fullmatch(text[n]))):
            line = text[n].expandtabs()
            # Beside minus signs, brackets mark a value as approximate and not as negative.
            kept[n] = re.sub(r"\(([-+\d.]+)\)", r"\1", line) if signed else line
    if len(text[first].split()) in (4, 5) and len(text[data[-1]].split()) == 2:
        kept[first] = ""  # MSES's domain
    above = next((n for n in reversed(range(first)) if text[n].strip(" \t,;")), None)
    if above is not None and re.fullmatch(
        r"\D*thick\D*camber\D*|\D*camber\D*thick\D*", text[above], re.I
    ):
        raise InputError(f"line {above + 1} names thickness and camber. List the surfaces instead.")
    heading = "" if above is None or not _HEADER.fullmatch(text[above]) else text[above].lower()
    headed = sorted(re.findall(r"\b[xyz]\b", heading)) in (["x", "y"], ["x", "z"])
    if headed and above is not None:
        kept[above] = heading.replace("z", "y")
    return kept, headed


def _without_counts(listed: Listed) -> Listed:
    """Lednicer's first row counts the points of each surface."""
    counts, rest = to_points(listed.points[0]), listed.points[1:]
    if not len(rest) or (counts < 2).any() or (counts % 1).any():
        return listed
    if counts.sum() == len(rest) and np.abs(rest - listed.points[0]).min() > 1:
        return listed.only(slice(1, None))
    if np.abs(rest).max() < 1.5:
        raise InputError(
            f"line {listed.lines[0]} promises {counts[0]:g} + {counts[1]:g} points, but "
            f"{len(rest)} follow. Mend the counts, or delete that line."
        )
    return listed


def _check_single(listed: Listed) -> None:
    """An element ends where the points have come back, in small steps, to where it began."""
    points, starts = listed.points, [0]
    if len(marks := np.flatnonzero(points[:-1] == _NEXT_ELEMENT)):
        raise several_elements(
            len(marks) + 1, f". The second follows line {listed.lines[marks[0]]}"
        )
    while True:
        rest = points[starts[-1] :]
        away = np.abs(rest - rest[0])
        reach = np.maximum.accumulate(away)
        longest = np.maximum.accumulate(np.abs(np.diff(rest, prepend=rest[0])))
        home = (away < 0.05 * reach) & (longest < 0.4 * reach)
        after = np.flatnonzero(np.maximum.accumulate(home) & ~home)
        if not len(after) or len(rest) - after[0] < 2 * LEAST_POINTS:
            break
        starts.append(starts[-1] + int(after[0]))
    if len(starts) > 1:
        raise several_elements(len(starts), f". The second is near line {listed.lines[starts[1]]}")


def _check_strays(listed: Listed) -> None:
    middle = complex(*np.median(to_points(listed.points), axis=0))
    away = np.abs(listed.points - middle)
    if len(away) > 8 and away.max() > 5 * np.sort(away)[-3]:
        x, y = to_points(listed.points[away.argmax()])
        raise InputError(
            f"line {listed.lines[away.argmax()]}: the point ({x:g}, {y:g}) lies far from the "
            "others. It may be in other units. Mend or delete it."
        )


def _in_order(listed: Listed) -> Complexes:
    points = listed.points
    size, steps = np.abs(points - points[0]).max(), np.abs(np.diff(points))
    jump = int(steps.argmax()) + 1
    two_runs = listed.only(np.append(np.arange(jump)[::-1], np.arange(jump, len(points))))
    orders = [listed, two_runs] if steps.max() > 0.5 * size else [listed]
    moves = np.diff(points.real)
    back = int(np.count_nonzero(moves < -0.1 * size))
    # In a file of several elements, each surface starts again at its nose.
    if back >= 2 and (moves > 0).mean() > 0.85 and len(points) > 10 * back:
        raise several_elements((back + 1) // 2 + (back == 2), "")
    best = min(orders, key=lambda order: _perimeter(order.points))
    by_x = (moves >= 0).all() or (moves <= 0).all()
    if (by_x or _perimeter(best.points) > 5 * size) and (
        sides := _sorted_into_sides(points)
    ) is not None:
        return sides
    if _perimeter(best.points) > 5 * size:
        raise InputError(
            f"the points do not run round the section: see line {listed.lines[jump]}. List them "
            "from the trailing edge over the top to the nose, and back below."
        )
    # The last step may be a blunt edge, or a point that is not repeated. It is no stretch of wall.
    ring = best.points
    along = (ring[np.abs(ring - ring[0]).argmax()] - ring[0]) / size
    closing = abs(((ring[0] - ring[-1]) / along).real)
    beside = np.abs(ring[[1, -2]] - ring[[0, -1]])
    if closing > max(0.02 * size, 2 * beside.min()):
        raise InputError(
            f"the section is open between lines {best.lines[-1]} and {best.lines[0]}"
            ". The file may be cut off. If that side is straight, end with the first point again."
        )
    return best.points


def _perimeter(points: Complexes) -> float:
    return float(np.abs(points - np.roll(points, 1)).sum())


def _sorted_into_sides(points: Complexes) -> Complexes | None:
    """For points in no order: fit a smooth curve to each side, and move points to the nearer."""
    if len(points := np.unique(points)) < 16:
        return None
    x = (points.real - points[0].real) / np.ptp(points.real)
    y = points.imag / np.ptp(points.real)
    basis = np.vander(2 * np.sqrt(x) - 1, int(np.clip(len(x) // 5, 3, 10)))
    upper = y > np.polyval(np.polyfit(x, y, 4), x)
    for _ in range(20):
        fits = np.array([basis @ np.linalg.lstsq(basis[s], y[s])[0] for s in (upper, ~upper)])
        upper = y > fits.mean(axis=0)
    ring = np.append(points[upper][::-1], points[~upper])
    clear = np.abs(y - fits).min(axis=0).max() < 0.004
    for side in (upper, ~upper):  # each must have points all along, or there is one side alone
        clear &= np.diff(x[side], prepend=0, append=1).max() < 0.25
    return ring if clear and shapely.Polygon(to_points(ring)).is_valid else None


def write_selig(name: str, wall: Complexes, path: Path) -> None:
    rows = (f"{point.real:10.7f} {point.imag:10.7f}\n" for point in wall.round(7) + 0.0)
    path.write_text(f"{name}\n{''.join(rows)}", encoding="utf-8")
