"""Geometry-aware surrogate models, with the solvers that check them.

model = argent.load("cavity")
shape = model.read_geometry("pocket.dxf")
result = model.predict(shape, {"Re": 400}, points)
"""

from pathlib import Path
from typing import TYPE_CHECKING

from argent.errors import ArgentError, InputError, SolverError

if TYPE_CHECKING:
    from argent.surrogate import Surrogate

__version__ = "0.1.0"
__all__ = ["ArgentError", "InputError", "SolverError", "load"]


def load(model: str | Path, device: str = "auto") -> "Surrogate":
    """A problem's shipped model, or a checkpoint, on a GPU if there is one."""
    # Imported here, so that solver processes start without torch.
    from argent.checkpoint import Checkpoint
    from argent.devices import choose_device
    from argent.shipped import locate
    from argent.surrogate import Surrogate

    return Surrogate(Checkpoint.load(locate(model)), choose_device(device))
