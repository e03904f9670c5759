"""Writing a study to the kind of file that a name's suffix asks for."""

from pathlib import Path
from typing import TYPE_CHECKING

from argent.atomic import replacing
from argent.design import PROJECT_SUFFIX
from argent.errors import InputError
from argent.export import REPORT_MARK
from argent.studies import charts, tables
from argent.studies.study import Study

if TYPE_CHECKING:
    from argent.surrogate import Surrogate

#: How each kind begins, if an earlier one may be replaced unasked. A project may hold other work.
_STARTS = {".csv": "\ufeffdesign,", ".png": "", ".html": REPORT_MARK, PROJECT_SUFFIX: None}


def check_out(path: Path, overwrite: bool) -> None:
    if path.suffix.lower() not in _STARTS or path.is_dir():
        raise InputError(f"{path}: a study is written as one of {', '.join(_STARTS)}.")
    if path.exists() and not overwrite:
        start = _STARTS[path.suffix.lower()]
        with path.open("rb") as file:
            if start is None or not file.read(100).startswith(start.encode()):
                raise InputError(
                    f"{path} exists. Choose another --out, or replace it with --overwrite."
                )


def write_study(study: Study, model: "Surrogate", path: Path, shipped: bool = False) -> None:
    """A project holds the model too, unless it is a `shipped` one."""
    from argent.project import Kept, Work, write_project
    from argent.report import Entry, write_report

    check_out(path, overwrite=True)
    suffix, problem = path.suffix.lower(), study.problem
    if suffix in (".csv", ".png"):
        with replacing(path) as draft:
            (tables.write_csv if suffix == ".csv" else charts.write_png)(study, draft)
        return
    design = study.start if study.winner is None else study.design_of(study.rows[study.winner])
    if suffix == ".html":
        entry = Entry(
            f"The winner: {design.name}",
            model.encode(design.shape, design.given(problem)),
            study.truth,
        )
        write_report(path, model.checkpoint, [entry] * (study.winner is not None), [study])
    else:
        content = b"" if shipped else model.checkpoint.to_bytes()
        kept, view = Kept(design, study.truth), {"tab": "Studies"}
        work = Work(problem, kept, studies=[study], model=content, model_name="model", view=view)
        write_project([work], path)
