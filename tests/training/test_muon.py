import torch
from torch.testing import assert_close

from trainer.muon import Muon


def test_the_steps_are_those_of_torchs_muon():
    torch.manual_seed(0)
    shapes = [(16, 40), (40, 16), (24, 24), (24, 24)]
    first = [torch.randn(shape) for shape in shapes]
    ours, theirs = ([matrix.clone().requires_grad_() for matrix in first] for _ in range(2))
    optimisers = (
        Muon(ours, 0.1, torch.float32),
        torch.optim.Muon(theirs, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        for a, b in zip(ours, theirs, strict=True):
            a.grad, b.grad = (gradient := torch.randn_like(a)), gradient.clone()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 0.1
            optimiser.step()
    for start, a, b in zip(first, ours, theirs, strict=True):
        assert (a - start).std() > 0.03
        assert_close(a, b, atol=0.005, rtol=0)  # torch's rounds to bf16
