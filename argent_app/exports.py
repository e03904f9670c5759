"""The jobs that write a design's fields, a report or a study."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from argent import report
from argent.answer import Answer
from argent.export import SHAPE_SUFFIXES, export
from argent.project import Kept
from argent.studies import Study, files
from argent.surrogate import Surrogate
from argent_app.workers import Ticket


def write_fields(
    predict: Callable[[], Answer], truth: Answer | None, resolution: int, path: Path, ticket: Ticket
) -> Iterator[Path]:
    """Export the whole shape. After Verify, the reference and the signed error go with it."""
    ticket.progress(0.0, f"Writing {path.name}")
    answer = predict()
    where = answer.shape.lattice(2 if path.suffix.lower() in SHAPE_SUFFIXES else resolution)
    derived = [field.name for field in answer.problem.derived if field.name not in answer.lacks]
    result = answer.at(where, lambda fraction: ticket.progress(fraction / 3), derived)
    if truth:
        fields = dict(result.fields)
        solution = truth.at(where, lambda fraction: ticket.progress((1 + fraction) / 3), derived)
        for name, values in solution.fields.items():
            fields[f"{name}_reference"] = values
            fields[f"{name}_error"] = np.subtract(fields[name], values)
        result = replace(result, fields=fields)
    export(result, path, lambda fraction: ticket.progress((2 + fraction) / 3))
    yield path


def write_report(
    model: Surrogate,
    designs: Sequence[Kept],
    studies: Sequence[Study],
    picture: Callable[[Path, Ticket], Iterator[Path]] | None,
    path: Path,
    ticket: Ticket,
) -> Iterator[Path]:
    """The first of `designs` is the one in view."""
    with TemporaryDirectory() as folder:
        view = next(picture(Path(folder, "view.png"), ticket)).read_bytes() if picture else b""
    entries: list[report.Entry] = []
    for kept in designs:
        ticket.progress(len(entries) / len(designs) / 2, f"Writing {path.name}")
        answer = model.encode(kept.design.shape, kept.design.given(model.problem))
        entries.append(
            report.Entry(kept.design.title, answer, kept.reference, b"" if entries else view)
        )
    report.write_report(
        path, model.checkpoint, entries, studies, lambda share, _: ticket.progress(0.5 + share / 2)
    )
    yield path


def write_study(
    model: Surrogate, shipped: bool, study: Study, path: Path, ticket: Ticket
) -> Iterator[Path]:
    ticket.progress(0.0, f"Writing {path.name}")
    files.write_study(study, model, path, shipped)
    yield path
