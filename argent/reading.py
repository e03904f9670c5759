"""The checks that every user's file gets before and while it is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from argent.errors import InputError


@contextmanager
def reading(path: Path, megabytes: int) -> Iterator[None]:
    """Refuse a missing, empty or oversized file, and put its name before any later complaint."""
    try:
        if not path.is_file():
            raise InputError("this is a folder." if path.is_dir() else "there is no such file.")
        size = path.stat().st_size
        if size > megabytes * 1e6:
            raise InputError(f"the file has {size / 1e6:.1f} MB. The limit is {megabytes} MB.")
        if size == 0:
            raise InputError("the file is empty.")
        yield
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise
