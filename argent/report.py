"""A page of HTML that needs no other file, and in which no name or note is read as markup."""

import base64
import io
import math
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import partial
from html import escape
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from markdown_it import MarkdownIt

from argent import __version__
from argent.answer import Answer
from argent.arrays import Floats, Progress
from argent.atomic import replacing
from argent.card import card, percent
from argent.checkpoint import Checkpoint
from argent.comparison import compare, on_mesh_of
from argent.export import REPORT_MARK
from argent.geometry.outline import Outline
from argent.grid import Grid
from argent.picture import write_result
from argent.solid_picture import write_solid
from argent.structure import hot_spots
from argent.studies import charts, tables
from argent.studies.study import Study

_ROWS = 200  # of a study
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #202124; background: white;
       max-width: 1100px; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #dadce0; margin-top: 2em }
img { max-width: 100%; max-height: 760px }
figure { margin: 1em 0 } figcaption, .faint { color: #5f6368 }
table { border-collapse: collapse; margin: 0.8em 0; font-variant-numeric: tabular-nums }
th, td { padding: 2px 12px; border-bottom: 1px solid #e8eaed; text-align: left }
pre { white-space: pre-wrap }
.high, .medium, .low { color: white; padding: 2px 8px; border-radius: 4px; font-weight: bold }
.high { background: #1e7e34 } .medium { background: #a35f00 } .low { background: #c5221f }
"""


class Entry(NamedTuple):
    name: str
    answer: Answer
    truth: Answer | None = None
    #: A PNG of the app's view of it.
    view: bytes = b""


def write_report(
    path: Path,
    checkpoint: Checkpoint,
    entries: Sequence[Entry],
    studies: Sequence[Study] = (),
    progress: Progress = lambda share, text: None,
) -> None:
    title = escape(checkpoint.problem.title)
    makers: list[Callable[[], Iterable[str]]] = [partial(_design, entry) for entry in entries]
    makers += [partial(_study, study) for study in studies]
    parts = [
        REPORT_MARK,
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        '<meta http-equiv="Content-Security-Policy" '
        """content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">""",
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
        f'<p class="faint">ArGEnT Explorer {__version__}, {date.today()}. Figures are predictions '
        "of the model, unless they are marked as those of a reference.</p>",
        *(_overview(entries) if len(entries) > 1 else ()),
    ]
    for number, make in enumerate(makers):
        progress(number / len(makers), "")
        parts += make()
    # Without links, images and HTML, since a checkpoint may come from anyone.
    markdown = MarkdownIt("zero").enable(["heading", "table", "code", "backticks"])
    parts.append(markdown.render("#" + card(checkpoint).replace("\n## ", "\n### ")))
    with replacing(path) as draft:
        draft.write_text("\n".join(parts), encoding="utf-8")


def _overview(entries: Sequence[Entry]) -> Iterable[str]:
    quantities = entries[0].answer.problem.quantities
    rows = (
        [
            name,
            answer.caption,
            *(_figure(answer.quantities[q.name]) for q in quantities),
            answer.trust.level,
        ]
        for name, answer, *_ in entries
    )
    yield _table(["Design", "Inputs", *(q.title for q in quantities), "Trust"], rows)


def _design(entry: Entry) -> Iterable[str]:
    name, answer, truth, view = entry
    problem, trust = answer.problem, answer.trust
    yield f"<h2>{escape(name)}</h2>"
    level = f'<span class="{trust.level}">{trust.level.capitalize()} trust</span>'
    yield f"<p>{level} {escape(' '.join(trust.reasons))}</p>"
    yield _paragraph(answer.shape.notes)
    if view:
        yield _image(view, "The view in the app")
    yield _image(_png(partial(_draw, answer)), "The predicted fields")
    yield "<h3>Inputs</h3>" + _table(["Input", "Value"], _inputs(answer))

    solved = truth.quantities if truth else {}
    rows = [
        [
            quantity.title,
            _figure(answer.quantities[quantity.name]),
            " to ".join(map(_figure, answer.intervals.get(quantity.name, ()))),
            _figure(solved.get(quantity.name, math.nan)),
        ]
        for quantity in problem.quantities
    ]
    yield "<h3>Quantities</h3>" + _table(["Quantity", "Model", "90% interval", "Reference"], rows)
    if spots := hot_spots(answer)[:5]:
        rows = [[f"{s.stress:.4g}", ", ".join(map(_figure, s.point)), load] for load, s in spots]
        yield _table(["Hot spot [MPa]", f"At [{problem.length_unit}]", "Load"], rows)

    yield "<h3>Errors</h3>"
    if expected := answer.estimated_errors:
        rows = [[score, percent(error)] for score, error in expected.items()]
        yield _table(["Field", "Estimated relative L2 error"], rows)
    if truth:
        yield _paragraph(
            [f"The reference is {truth.source or 'the solver'}.", *truth.trust.reasons]
        )
        rows = [
            [field, percent(e["relative_l2"]), f"{e['mae']:.3g}", f"{e['maximum']:.3g}"]
            for field, e in compare(answer, truth).items()
        ]
        yield _table(["Field", "Relative L2 error", "MAE", "Maximum"], rows)
        yield _image(
            _png(partial(_draw, _true_errors(answer, truth))), "The error against the reference"
        )
    else:
        yield _paragraph(["This design has not been checked against a solver."])
        if estimated := answer.error_map():
            yield _image(_png(partial(_draw, estimated)), "The estimated error")


def _inputs(answer: Answer) -> Iterable[list[str]]:
    problem, values = answer.problem, answer.problem.with_aliases(answer.inputs)
    yield from ([group.capitalize(), option] for group, option in answer.presets.items())
    unused = problem.unused_inputs(answer.envelope)
    for item in (item for item in (*problem.inputs, *problem.aliases) if item.name not in unused):
        value = values[item.name]
        text = ", ".join(f"{each:.{3 if item.size > 1 else 7}g}" for each in np.ravel(value))
        yield [item.title, item.options[int(value)] if item.options else text]


def _true_errors(answer: Answer, truth: Answer) -> Answer:
    ours = on_mesh_of(truth, answer) if truth.source else answer

    def errors(points: Floats) -> Floats:
        first, second = ([*each.fields_of(each.targets(points)).values()] for each in (ours, truth))
        return np.asarray(np.abs(np.subtract(first, second)).T)

    return answer.with_errors(errors, "Error")


def _study(study: Study) -> Iterable[str]:
    yield f"<h2>{escape(study.title)}</h2>"
    yield _paragraph(study.outcome)
    if study.rows:
        yield _image(_png(partial(charts.write_png, study)), " ".join(study.plan.options))
        numbers = tables.telling(study, _ROWS)
        rows = (list(map(tables.shown, tables.cells(study, number))) for number in numbers)
        yield _table(list(map(study.label, tables.header(study))), rows)
        if len(numbers) < len(study.rows):
            yield _paragraph([f"These are {len(numbers)} of its designs. Its CSV has them all."])


def _draw(answer: Answer, file: IO[bytes]) -> None:
    if isinstance(shape := answer.shape, Outline):
        write_result(
            answer.at(Grid.over(shape.subject if answer.problem.sections else shape.bounds, 256)),
            file,
        )
    else:
        write_solid(answer.at(shape.lattice(100)), file)


def _png(draw: Callable[[IO[bytes]], None]) -> bytes:
    draw(file := io.BytesIO())
    return file.getvalue()


def _image(png: bytes, caption: str) -> str:
    source, text = f"data:image/png;base64,{base64.b64encode(png).decode()}", escape(caption)
    return f'<figure><img src="{source}" alt="{text}"><figcaption>{text}</figcaption></figure>'


def _paragraph(sentences: Sequence[str]) -> str:
    return f"<p>{escape(' '.join(sentences))}</p>" if sentences else ""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without the columns that are empty."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line)
        for number, line in enumerate(zip(*columns, strict=True))
        for tag in ["td" if number else "th"]
    )
    return (
        f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
        if columns
        else "<p>None.</p>"
    )


def _figure(value: float) -> str:
    return f"{value:.5g}" if math.isfinite(value) else ""
