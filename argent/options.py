"""What several of `argent`'s commands take."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from argent.errors import InputError

if TYPE_CHECKING:
    from argent.geometry.shape import Choices

Model = Annotated[str, Argument(help="A problem's name or a checkpoint.")]
Geometry = Annotated[str, Argument(help="An outline or solid file, or such as naca:2412.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Set an input.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an --out that is not a result.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Device = Annotated[str, Option(help="auto, cuda, cuda:N, mps or cpu.")]
Unit = Annotated[str | None, Option(help="A solid's unit of length: mm, cm, m or in.")]
Body = Annotated[str | None, Option(help="Of an assembly: 1, or 1,2 or all to fuse.")]
Supports = Annotated[list[str] | None, Option(metavar="X,Y,Z", help="A held hole or flat face.")]
Loaded = Annotated[list[str] | None, Option(metavar="X,Y,Z", help="A loaded hole or flat face.")]


def given_in(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or []]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {name!r}.")
    return {name.strip(): value for name, _, value in pairs}


def choices_in(unit: Unit, body: Body, support: Supports, load_on: Loaded) -> "Choices":
    from argent.geometry.shape import Choices  # `--help` does without the geometry libraries

    return Choices(unit, body, tuple(support or ()), tuple(load_on or ()))
