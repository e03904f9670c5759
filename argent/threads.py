"""Keeping the numerical libraries to one thread, where our own threads share the work out."""

from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  (it brings a BLAS of its own, which must be there to be found)
import torch
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_thread(libraries: str | None = None) -> Any:
    """A context manager, which takes effect at once. OpenMP's limit holds for this thread alone."""
    torch.get_num_threads()  # torch sets up a thread's OpenMP on first use, so go after that
    return _controller().limit(limits=1, user_api=libraries)
