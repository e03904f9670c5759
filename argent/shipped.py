"""Finding a model by its problem's name, its run's folder or its file."""

from importlib import resources
from pathlib import Path

from argent import problems
from argent.errors import InputError


def asset(*parts: str) -> Path:
    return Path(str(resources.files("argent_assets").joinpath(*parts)))


def locate(model: str | Path) -> Path:
    """A problem's name always means its shipped model. `./cavity` is a folder of that name."""
    if model in problems.names():
        return asset("models", f"{model}.safetensors")
    path = Path(model)
    if not path.exists():
        shipped = ", ".join(problems.names())
        raise InputError(f"{model}: there is no such file, and the shipped models are: {shipped}.")
    return path / "model.safetensors" if path.is_dir() else path
