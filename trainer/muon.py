"""Muon (Jordan et al., 2024), with the updates of torch.optim.Muon and `match_rms_adamw`.

torch's own takes one matrix at a time, and always in bf16. On a processor that has to emulate bf16,
that is a third of a step's time. This one stacks matrices of like shape, and is told the precision.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_QUINTIC = (3.4445, -4.775, 2.0315)


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        self.dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        alike: dict[torch.Size, list[tuple[Tensor, Tensor]]] = defaultdict(list)
        for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
            if not (state := self.state[matrix]):
                state["momentum_buffer"] = torch.zeros_like(matrix)
            momentum = state["momentum_buffer"].lerp_(matrix.grad, 1 - _MOMENTUM)
            pair = matrix, matrix.grad.lerp(momentum, _MOMENTUM)
            wide = (pair[0].T, pair[1].T) if len(matrix) > matrix.shape[1] else pair
            alike[wide[0].shape].append(wide)
        for (_, columns), pairs in alike.items():
            matrices, updates = zip(*pairs, strict=True)
            steps = _orthogonalised(torch.stack(updates).to(self.dtype))
            for matrix, step in zip(matrices, steps, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(step, alpha=-0.2 * columns**0.5 * group["lr"])


def _orthogonalised(wide: Tensor) -> Tensor:
    """Five Newton–Schulz steps bring each singular value of (batch, rows, columns) close to 1."""
    a, b, c = _QUINTIC
    wide = wide / wide.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = wide @ wide.mT
        wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), wide, beta=a)
    return wide
