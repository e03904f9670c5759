"""A table with named columns, however a solver, a spreadsheet or a person saved it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from argent.arrays import Floats
from argent.errors import InputError
from argent.point_table import SEPARATORS, Marks, Row, number, split_rows

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TEXTS = (".csv", ".tsv", ".txt", ".dat")
_PEEK = 1 << 14  # bytes
_SAMPLE = 200  # rows that decide the separator and the header
_UNIT = re.compile(r"(.*?)[\s_]*(?:\[\s*([^\[\]]*?)\s*\]|\(\s*((?:[^()]|\([^()]*\))*?)\s*\))")
_COMPONENT = re.compile(r"(.+?)(?::([012])|(?<!\s)\[([ijk012])\])")
_REMARK = re.compile(r"//|%|#(?:\s|$)")


class Heading(NamedTuple):
    name: str
    unit: str

    @classmethod
    def of(cls, text: str) -> "Heading":
        """`Wall temp. (K)` is Wall_temp in K, and ParaView's `U:1` is U_y.

        A name keeps only letters, digits and _, so that it is plain text wherever it goes.
        """
        name, unit = text.strip(), ""
        if not _COMPONENT.fullmatch(name) and (found := _UNIT.fullmatch(name)) and found[1]:
            name, unit = found[1], found[2] or found[3] or ""
        if found := _COMPONENT.fullmatch(name):
            name = f"{found[1]}_{'xyzxyz'['012ijk'.index(found[2] or found[3])]}"
        return cls(re.sub(r"\W+", "_", name).strip("_"), plain_unit(unit))


def plain_unit(text: str) -> str:
    return re.sub(r"[^\w °%/^*·.()⁻-]", "", text).strip(" -")


@dataclass(frozen=True, eq=False)
class Sheet:
    """`columns` has the cells under each of `headings`, and `lines` each row's place."""

    headings: list[Heading]
    columns: list[Sequence[str]]
    lines: Sequence[int]
    separator: str

    def is_numeric(self, column: int) -> bool:
        filled = list(filter(None, self.columns[column][:_SAMPLE]))
        # A column of "5 mm" is meant as numbers too, and each of its cells is then a fault.
        numerals = (re.split(r"[ %°]", cell)[0] for cell in filled)
        return 2 * sum(number(cell) is not None for cell in numerals) >= max(len(filled), 1)

    def numbers(self, columns: Sequence[int]) -> Floats:
        """(row, column), with NaN for a cell that is no number."""
        marks, found = Marks(self.separator), []
        for cells in (self.columns[column] for column in columns):
            found.append([np.nan if (v := number(cell)) is None else v for cell in cells])
            for line, cell in zip(self.lines, cells, strict=True):
                marks.note(line, cell)
        marks.check()
        return np.array(found, dtype=float).reshape(len(columns), len(self.lines)).T

    def fault(self, row: int, column: int) -> str:
        cell, name = self.columns[column][row], self.headings[column].name
        return f"line {self.lines[row]}: {name} is " + (
            f"{cell!r}, which is no finite number." if cell else "empty."
        )


def read_sheet(path: Path, limit: int) -> Sheet:
    if path.suffix.lower() in WORKBOOKS:
        return _sheet(_workbook_rows(path), "\t", limit)
    return _text_sheet(path.read_bytes(), limit)


def peek_headings(path: Path) -> list[Heading]:
    """Those of a text table, from its start alone, or none if it is no table."""
    try:
        with path.open("rb") as file:
            return _text_sheet(file.read(_PEEK), _PEEK).headings
    except (InputError, OSError):
        return []


def _text_sheet(content: bytes, limit: int) -> Sheet:
    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=encodings)
    # Its own ranking is for prose, and takes a UTF-8 minus sign for three letters of cp1252.
    text = min(readings, key=lambda reading: encodings.index(reading.encoding), default="")
    lines = str(text).splitlines()
    try:
        separator = max(SEPARATORS, key=lambda s: _fitness(_text_rows(lines, s)))
        return _sheet(_text_rows(lines, separator), separator, limit)
    except csv.Error as error:
        raise InputError(f"this is not a table ({error}).") from error


def _workbook_rows(path: Path) -> Iterator[Row]:
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
            pages = {sheet.name: sheet.to_python(False) for sheet in sheets}
    except CalamineError as error:
        raise InputError("this is no spreadsheet, or it is damaged. Save it as CSV.") from error
    if len(filled := [name for name, page in pages.items() if page]) != 1:
        raise InputError(
            f"it has {len(filled)} sheets with cells. Save the one that is meant alone."
        )
    for line, values in enumerate(pages[filled[0]], start=1):
        cells = [f"{v:.15e}" if isinstance(v, float) and v % 1 else str(v) for v in values]
        if any(cells := [cell.strip().removesuffix(".0") for cell in cells]):
            yield line, cells


def _text_rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """Remarks are passed over, but for the last above the numbers, which may be the header."""
    begun = False
    for line, cells in split_rows(lines, 1, separator):
        if not (remark := _REMARK.match(cells[0])):
            begun = begun or _has_number(cells)
            yield line, cells
        elif not begun and not _has_number(cells):
            first = cells[0][remark.end() :].strip()
            yield line, [first] * (bool(first) or separator != " ") + cells[1:]


def _has_number(cells: Sequence[str]) -> bool:
    return any(number(cell) is not None for cell in cells)


def _filled(cells: Sequence[str]) -> frozenset[int]:
    return frozenset(index for index, cell in enumerate(cells) if cell)


def _fitness(rows: Iterable[Row]) -> tuple[bool, int, int]:
    """A separator is right if it finds a header, and rows of one width below it."""
    sample = [cells for _, cells in islice(rows, _SAMPLE)]
    widths = Counter(len(cells) for cells in sample if len(_filled(cells)) > 1)
    return (
        _names_row(sample) is not None,
        sum(map(_has_number, sample)),
        max(widths.values(), default=0),
    )


def _header(sample: Sequence[list[str]]) -> tuple[int, list[str]] | None:
    """The index of the row of names, and the cells of any row of units right below it."""
    if (start := _names_row(sample)) is None:
        return None
    below = sample[start + 1] if sample[start + 1 :] else []
    if not below or _has_number(below):
        return start, []
    bare = _are_bare_units(below) and any(map(_has_number, sample[start + 2 : start + 3]))
    return start, below if _are_units(below) or bare or not below[0] else []


def _names_row(sample: Sequence[list[str]]) -> int | None:
    """The last row of words that names every column but perhaps the first, above the values."""
    patterns = Counter(used for cells in sample if len(used := _filled(cells)) > 1)
    if not patterns:
        return None
    ((usual, _),) = patterns.most_common(1)
    wanted = usual - {min(usual)}
    above = list(takewhile(lambda c: not (_has_number(c) and wanted <= _filled(c)), sample))
    named = [
        index
        for index, cells in enumerate(above)
        if wanted <= _filled(cells) and not _are_units(cells)
    ]
    if len(above) == len(sample):  # with no number anywhere, the values are words too
        return next(iter(named), None)
    if len(named) > 1 and _are_bare_units(above[named[-1]]):
        named.pop()
    return next(reversed(named), None)


def _are_units(cells: Sequence[str]) -> bool:
    words = [cell for cell in cells if cell and cell != "-"]
    return cells[0].casefold() in ("unit", "units") or all(word[0] in "[(" for word in words)


def _are_bare_units(cells: Sequence[str]) -> bool:
    """Names would neither repeat nor be a dash."""
    words = list(filter(None, cells))
    return "-" in words or len(set(words)) < len(words)


def _sheet(rows: Iterator[Row], separator: str, limit: int) -> Sheet:
    table = list(islice(rows, limit + _SAMPLE))
    if next(rows, None):
        raise InputError(f"there are more than {limit:,} rows, which is the limit.")
    if (header := _header([cells for _, cells in table[:_SAMPLE]])) is None:
        raise InputError(
            "no row names the columns. Put a header above them. With decimal commas, separate the "
            "columns with semicolons."
        )
    start, units = header
    (first, titles), *body = table[start:]
    headings = list(map(Heading.of, titles))
    if units:
        for index, unit in enumerate(plain_unit(u.strip("[]()")) for u in units[: len(headings)]):
            headings[index] = headings[index]._replace(unit=unit or headings[index].unit)
        del body[0]
    while body and len(_filled(body[-1][1])) == 1 and " " in "".join(body[-1][1]):  # a footer
        body.pop()
    body = [(line, cells) for line, cells in body if cells != titles]
    if not body:
        raise InputError(f"there is no row below the header on line {first}.")
    for line, cells in body:
        if any(cells[len(titles) :]):
            raise InputError(
                f"line {line} has more cells than line {first} has names. If the commas are "
                "decimal commas, separate the columns with semicolons."
            )
    names = Counter(heading.name for heading in headings if heading.name)
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(f"line {first} names {twice[0]} twice. Rename one of the columns.")
    columns = [[c[n] if n < len(c) else "" for _, c in body] for n in range(len(titles))]
    kept = [n for n, cells in enumerate(columns) if headings[n].name or any(cells)]
    lines = [line for line, _ in body]
    return Sheet([headings[n] for n in kept], [columns[n] for n in kept], lines, separator)
